; Multiplication of 32-bit words. See words.inc for the operands. MUL takes the same time for all data.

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

        endif
