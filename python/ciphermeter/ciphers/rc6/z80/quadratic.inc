; RC6's function f for compact.s, from a page and a quarter of squares.

; The word = f(z) = (z * (2 * z + 1)) <<< 5, for the z at HL. Keeps H. Clobbers A' and IX.
; With bytes z0 to z3, z^2 is z0^2 + 2^16 * z1^2 + 2^9 * (z0 * z1 + 2^8 * z0 * z2 + 2^16 * (z0 * z3 + z1 * z2)).
quadratic
        push    hl
        pop     ix
        ld      b,(ix + 1)
        ld      a,(ix + 2)
        call    product
        ld      a,e
        ex      af,af'
        ld      b,(ix + 0)
        ld      a,(ix + 3)
        call    product
        push    de
        ld      a,(ix + 2)
        call    product
        pop     hl
        ex      af,af'
        add     a,l
        add     a,d
        ld      d,a
        push    de
        ld      a,(ix + 1)
        call    product
        pop     hl
        ld      a,e
        ld      e,d
        ld      d,0
        add     hl,de
        add     a,a
        adc     hl,hl
        ex      de,hl                           ; DE and A are the top three bytes, so far without the two squares

        ld      l,(ix + 1)
        call    square
        ld      l,c
        ld      h,b
        add     hl,de
        ex      de,hl
        ld      l,(ix + 0)
        call    square
        add     a,b
        ld      b,a
        ld      hl,0
        adc     hl,de
        sla     c
        rl      b
        adc     hl,hl
        ex      de,hl
        push    ix
        pop     hl
        call    add_word

        ld      a,d
        ld      l,5
.shift  rla
        irp     register, c, b, e, d
        rl      register
        endr
        dec     l
        jr      nz,.shift
        ret

; DE = A * B, as h^2 - (h - B)^2 for h = (A + B) / 2, plus B if that was rounded down. Keeps BC. Clobbers A and HL.
product push    bc
        add     a,b
        rra
        ld      l,a
        sbc     a,a
        and     b
        ld      e,a
        ld      d,0
        ld      a,l
        sub     b
        ld      c,a
        sbc     a,a
        ld      b,a
        xor     c
        sub     b
        call    square
        ex      de,hl
        add     hl,bc
        ex      de,hl
        ld      l,a
        call    square
        ex      de,hl
        and     a
        sbc     hl,bc
        ex      de,hl
        pop     bc
        ret

; BC = L^2. Clobbers HL.
square  ld      h,high(squares)
        ld      b,(hl)
        push    af
        ld      a,l
        add     a,a
        add     a,a
        sbc     a,a
        ld      c,a
        xor     l
        sub     c
        and     127
        ld      l,a
        pop     af
        inc     h
        ld      c,(hl)
        ret
