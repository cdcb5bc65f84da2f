; Multiplication from a table of squares, in constant flow.
; With h = (x + y) / 2, rounded down, x * y is h^2 - (h - y)^2, plus y if the sum was odd.

        ifndef  Z80_MULTIPLY_INCLUDED
Z80_MULTIPLY_INCLUDED equ 1

        include "z80/pages.inc"
        include "z80/words.inc"

square_low      function n = n * n
square_high     function n = n * n >> 8
signed_square_high function n = square_high(n < 128 ? n : 256 - n)

; Emits two pages, with the low bytes at `squares`. A third, if `signed`, saves multiply_bytes an absolute value.
square_tables macro signed
SIGNED_SQUARES equ signed
        page_table square_high
squares page_table square_low
        if      signed
        page_table signed_square_high
        endif
        endm

; DE = A * C. H must be high(squares), and is kept, as is C. Clobbers A, B and L.
multiply_bytes macro
        add     a,c
        rra
        ld      l,a
        sbc     a,a
        and     c
        add     a,(hl)
        ld      e,a
        dec     h
        ld      a,(hl)
        adc     a,0
        ld      d,a
        inc     h
        ld      a,l
        sub     c
        ld      l,a
        if      !SIGNED_SQUARES
        sbc     a,a
        ld      b,a
        xor     l
        sub     b
        ld      l,a
        endif
        ld      a,e
        sub     (hl)
        ld      e,a
        ld      a,d
        if      SIGNED_SQUARES
        inc     h
        sbc     a,(hl)
        dec     h
        else
        dec     h
        sbc     a,(hl)
        inc     h
        endif
        ld      d,a
        endm

; B += the low byte of A * C. H must be high(squares). Clobbers A and L.
add_low_product macro
        add     a,c
        rra
        ld      l,a
        sbc     a,a
        and     c
        add     a,(hl)
        add     a,b
        ld      b,a
        ld      a,l
        sub     c
        ld      l,a
        ld      a,b
        sub     (hl)
        ld      b,a
        endm

; The word DEBC = the low word of the product of those at addresses x and y. Clobbers A, HL, IX and IY.
; `product` expands or calls multiply_bytes, and `low_product` add_low_product.
multiply32 macro x, y, product=multiply_bytes, low_product=add_low_product
        ld      h,high(squares)
        ld      ix,0                            ; sums the products that start at byte 2
        ld      iy,0                            ; and those that start at byte 1
        for     j, 2, 0, -1
        ld      a,(y + j)
        ld      c,a
        for     i, 2 - j, 0, -1
        ld      a,(x + i)
        product
        if      i + j == 2
        add     ix,de
        elif    j == 1
        add     iy,de
        elif    i == 1
        add     iy,de
        push    af                              ; the carry into byte 3
        endif
        endfor
        endfor

        pop     af
        ld      a,0
        rla
        ld      b,a
        for     j, 0, 3
        if      j
        ld      a,(y + j)
        ld      c,a
        endif
        ld      a,(x + 3 - j)
        low_product
        endfor

        push    iy
        pop     hl
        ld      c,e
        ld      e,h
        ld      a,d
        ld      d,b
        add     a,l
        ld      b,a
        push    ix
        pop     hl
        adc     hl,de
        ex      de,hl
        endm

        endif
