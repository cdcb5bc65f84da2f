; Multiplication and division of 32-bit words, modulo 2^32. See words.inc for the operands.
; MUL takes the same time for all data.

        ifndef  MULTIPLY_INCLUDED
MULTIPLY_INCLUDED equ 1

        include "hc05/words.inc"

; X:A = byte i of p times byte j of q.
multiply_bytes macro p, i, q, j
        on_byte lda, q, j
        on_byte ldx, p, i
        mul
        endm

; The same, where q may be indexed by the byte at `pointer`. MUL needs X, so if i is 0 such a byte is fetched, and is
; kept in `digit` for the rest of its row where that pays.
multiply_in_row macro p, i, q, j, pointer, digit
        if      q & WORD_INDEXED && (i == 0 || j > 1)
        ldx     pointer
        on_byte lda, q, j
        if      j <= 1
        sta     digit
        endif
        elif    q & WORD_INDEXED
        lda     digit
        else
        on_byte lda, q, j
        endif
        on_byte ldx, p, i
        mul
        endm

; to = p * q mod 2^32. `to` overlaps neither. q may be a constant, or indexed: its index is then read from the byte at
; `pointer`, and the byte at `digit` is clobbered. Clobbers X.
multiply32 macro to, p, q, pointer=0, digit=0
        for     j, 0, 3
        for     i, 0, 3 - j
.place  set     i + j
        multiply_in_row p, i, q, j, pointer, digit
        if      .place > 0
        add     byte_of(to, .place)
        endif
        sta     byte_of(to, .place)
        if      .place == 0
        stx     byte_of(to, 1)
        elif    .place < 3
        txa
        if      j == 0
        adc     #0
        else
        adc     byte_of(to, .place + 1)
        endif
        sta     byte_of(to, .place + 1)
        if      j == 1 && i == 0                ; the only sum whose carry outlives its two bytes
        lda     #0
        adc     byte_of(to, 3)
        sta     byte_of(to, 3)
        endif
        endif
        endfor
        endfor
        endm

; word = word / (divisor OR 1) mod 2^32, a byte of the quotient at a time. Both lie in page zero. Clobbers the
; divisor, the two bytes at `spare`, and X.
divide32 macro  word, divisor, spare
.inverse equ    spare
.digit  equ     spare + 1
        for     i, 0, 3                         ; negate it, so that its multiples can be added
        on_byte com, divisor, i
        endfor
        bset    0,byte_of(divisor, 0)
        on_byte lda, divisor, 0
        lsla
        on_byte add, divisor, 0
        eor     #2                              ; 3d XOR 2 is the inverse of d in five bits
        sta     .inverse
        on_byte ldx, divisor, 0
        mul
        sub     #2
        ldx     .inverse
        mul                                     ; a step of Newton's gives all eight, and undoes the negation
        sta     .inverse
        for     place, 0, 3
        multiply_bytes .inverse, 0, word, place
        if      place < 3
        sta     .digit
        for     j, 0, 3 - place
        multiply_bytes .digit, 0, divisor, j
        on_byte add, word, place + j
        if      j > 0
        on_byte sta, word, place + j
        endif
        for     i, place + j + 1, 3
        if      i == place + j + 1
        txa
        else
        lda     #0
        endif
        on_byte adc, word, i
        on_byte sta, word, i
        endfor
        endfor
        lda     .digit
        endif
        on_byte sta, word, place
        endfor
        endm

        endif
