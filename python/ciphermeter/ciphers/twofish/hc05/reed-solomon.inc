; The key of g's S-boxes. Each word is the RS matrix times eight key bytes, which is their remainder by the code's
; polynomial x^4 + (2 + 1/2) x^3 + 2 x^2 + (2 + 1/2) x + 1.

RS_SCRATCH_BYTES equ    13

; A = 2A or A/2, by a shift and the choice that its carry makes from two bytes at an even address. Clobbers X.
shift_and_reduce macro shift, choice
        shift
        ldx     #choice / 2
        rolx
        eor     ,x
        endm

; Makes `sbox_key` of `key`. `scratch` is RS_SCRATCH_BYTES in page zero.
reed_solomon macro scratch
.doubling equ   scratch + 1 & ~1
.halving equ    .doubling + 2
.rest   equ     .halving + 2
.twice  equ     .rest + 4
.both   equ     .twice + 1                      ; 2 + 1/2 times the top byte
.steps  equ     .both + 1
.place  equ     .steps + 1                      ; of the key word that was last taken
        clr     .doubling
        clr     .halving
        lda     #low(RS_MODULUS)
        sta     .doubling + 1
        lda     #RS_MODULUS >> 1
        sta     .halving + 1
        ldx     #KEY_BYTES
.word   clra
        for     i, 0, 3
        sta     .rest + i
        endfor
.take   xor32   .rest, .rest, indexed(key - 4)
        txa
        sub     #4
        sta     .place
        lda     #4
        sta     .steps
.step   lda     .rest + 3
        shift_and_reduce lsla, .doubling
        sta     .twice
        lda     .rest + 3
        shift_and_reduce lsra, .halving
        eor     .twice
        sta     .both
        ldx     .rest + 3
        for     i, 3, 1, -1
        if      i < 3
        lda     i == 2 ? .twice : .both
        endif
        eor     .rest + i - 1
        sta     .rest + i
        endfor
        stx     .rest
        dec     .steps
        bne     .step
        ldx     .place
        brset   2, .place, .take
        lsrx
        copy32  indexed(sbox_key), .rest
        lslx
        bne     .word
        endm
