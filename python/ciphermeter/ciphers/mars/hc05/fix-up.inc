; MARS's fix-up of a multiplier, in constant time. It breaks up each run of ten or more equal bits.

        include "sbox.inc"

; How far from a round's first subkey the one lies that gives the fix-up's rotation count.
FIX_UP_COUNT_AT equ     VERSION == 1998 ? 16 : 0

; mask = the bits of `word` that lie inside such a run, apart from its two ends. Clobbers X and the rotor.
;
; In `ends`, the inside of such a run is eight or more zeros. So it covers the top of one byte and the bottom of the
; next, and it is enough to look at each pair of neighbouring bytes.
find_long_runs macro mask, word
.ends   equ     rotor
.above  equ     rotor + 4
.long   equ     rotor + 5
        clc
        for     i, 0, 3
        lda     word + i
        rola
        eor     word + i
        sta     .ends + i                       ; so far, the lowest bit of each run
        endfor
        sec
        ldx     #3
.tops   lda     .ends,x
        rora
        ora     .ends,x
        sta     .ends,x
        decx
        bpl     .tops

        clr     mask + 3
        ldx     #2
.pair   lda     .ends + 1,x
        nega
        ora     .ends + 1,x
        sta     .above                          ; all but the upper byte's trailing zeros
        and     .ends,x                         ; zero if the lower byte's leading zeros make those up to eight
        sub     #1
        clra
        sbc     #0
        sta     .long                           ; all ones if so
        and     .above
        eor     .long
        ora     mask + 1,x
        sta     mask + 1,x
        lda     .ends,x
        irp     distance, 1, 2, 4
        sta     .above
        rept    distance
        lsra
        endr
        ora     .above
        endr
        coma                                    ; the lower byte's leading zeros
        and     .long
        sta     mask,x
        decx
        bpl     .pair

        if      VERSION == 1998                 ; a run of zeros at the top includes bit 31
        lda     word + 3
        coma
        lsra
        and     mask + 3
        and     #$40
        lsla
        ora     mask + 3
        sta     mask + 3
        endif
        endm

; `multiplier` = the second subkey at subkeys + [pair], fixed up. Clobbers X, `spare` and the rotor.
fix_up  macro
        ldx     pair
        for     i, 0, 3
        lda     subkeys + 4 + i,x
        if      i == 0
        ora     #3
        endif
        sta     multiplier + i
        endfor
        find_long_runs spare, multiplier
        ldx     pair
        lda     subkeys + 4,x
        and     #3
        tax
        copy32  rotor, sbox_word(FIX_UP_PATTERNS)
        ldx     pair
        rotate_word rotor, rotor, indexed(subkeys + FIX_UP_COUNT_AT)
        for     i, 0, 3
        join_bytes i, and, and, cut(rotated(rotor), 2), spare
        eor     multiplier + i
        sta     multiplier + i
        endfor
        endm
