; y = S(x) XOR m, on one byte of each of four words. The programs were found by tools/accumulator_search.
; Word 0 holds the least significant bits. No y may be an x. They clobber A, C and the bytes from `gate` on.

key_sbox0 macro x0, x1, x2, x3, y0, y1, y2, y3, m0, m1, m2, m3
        lda     x3
        ora     x0
        eor     x2
        eor     x1
        sta     gate+0
        eor     m3
        sta     y3
        lda     x3
        eor     x0
        and     x1
        eor     x3
        eor     x2
        sta     gate+1
        coma
        ora     gate+0
        eor     x3
        eor     x2
        eor     x0
        sta     gate+2
        eor     m0
        sta     y0
        lda     gate+2
        eor     gate+1
        eor     m1
        sta     y1
        lda     gate+2
        ora     gate+1
        eor     gate+0
        coma
        eor     x2
        eor     m2
        sta     y2
        endm

key_sbox1 macro x0, x1, x2, x3, y0, y1, y2, y3, m0, m1, m2, m3
        lda     x1
        coma
        eor     x0
        sta     gate+0
        ora     x0
        eor     x2
        sta     gate+1
        eor     x3
        eor     m2
        sta     y2
        lda     gate+0
        ora     x3
        eor     gate+1
        eor     x1
        sta     gate+2
        and     gate+1
        eor     gate+0
        eor     x3
        sta     gate+3
        eor     gate+2
        eor     m1
        sta     y1
        lda     gate+3
        and     gate+2
        eor     gate+1
        eor     m0
        sta     y0
        lda     gate+3
        eor     m3
        sta     y3
        endm

key_sbox2 macro x0, x1, x2, x3, y0, y1, y2, y3, m0, m1, m2, m3
        lda     x2
        and     x0
        eor     x3
        sta     gate+0
        and     x1
        eor     x2
        eor     x1
        eor     x0
        sta     gate+1
        coma
        eor     m3
        sta     y3
        lda     x3
        ora     x0
        eor     x1
        sta     gate+2
        ora     gate+1
        eor     gate+0
        eor     m1
        sta     y1
        lda     gate+2
        and     gate+1
        eor     gate+0
        eor     m2
        sta     y2
        lda     gate+0
        eor     x2
        eor     x1
        eor     m0
        sta     y0
        endm

key_sbox3 macro x0, x1, x2, x3, y0, y1, y2, y3, m0, m1, m2, m3
        lda     x1
        and     x0
        ora     x2
        eor     x3
        sta     gate+0
        and     x2
        ora     x0
        eor     x2
        sta     gate+1
        eor     gate+0
        eor     x1
        eor     m3
        sta     y3
        lda     x3
        and     x0
        ora     x1
        eor     gate+1
        eor     m1
        sta     y1
        lda     x3
        and     x1
        ora     x0
        eor     gate+0
        eor     m2
        sta     y2
        lda     x3
        ora     x1
        eor     gate+1
        and     gate+0
        eor     x1
        eor     x0
        eor     m0
        sta     y0
        endm

key_sbox4 macro x0, x1, x2, x3, y0, y1, y2, y3, m0, m1, m2, m3
        lda     x3
        and     x0
        eor     x2
        eor     x1
        sta     gate+0
        eor     x3
        ora     x1
        eor     x3
        eor     x0
        sta     gate+1
        eor     m3
        sta     y3
        lda     x1
        coma
        ora     gate+1
        eor     gate+0
        eor     x3
        sta     gate+2
        eor     m0
        sta     y0
        lda     gate+1
        ora     x3
        ora     x2
        eor     gate+0
        eor     m1
        sta     y1
        lda     gate+2
        and     gate+0
        eor     gate+1
        eor     x1
        eor     m2
        sta     y2
        endm

key_sbox5 macro x0, x1, x2, x3, y0, y1, y2, y3, m0, m1, m2, m3
        lda     x3
        eor     x1
        eor     x0
        sta     gate+0
        coma
        ora     x0
        eor     x2
        sta     gate+1
        ora     x3
        eor     gate+0
        eor     m1
        sta     y1
        lda     x3
        and     x1
        eor     gate+1
        eor     m0
        sta     y0
        lda     gate+0
        and     x3
        eor     x0
        and     gate+1
        eor     gate+0
        coma
        eor     m2
        sta     y2
        lda     gate+1
        ora     gate+0
        eor     x1
        and     x0
        eor     gate+1
        eor     m3
        sta     y3
        endm

key_sbox6 macro x0, x1, x2, x3, y0, y1, y2, y3, m0, m1, m2, m3
        lda     x3
        and     x0
        eor     x2
        sta     gate+0
        eor     x3
        eor     x0
        ora     x1
        eor     x0
        sta     gate+1
        ora     gate+0
        coma
        eor     x3
        eor     x1
        eor     x0
        sta     gate+2
        eor     m2
        sta     y2
        lda     gate+2
        ora     gate+0
        eor     gate+1
        eor     m0
        sta     y0
        lda     gate+0
        coma
        eor     x1
        eor     m1
        sta     y1
        lda     gate+2
        and     gate+1
        eor     gate+0
        eor     m3
        sta     y3
        endm

key_sbox7 macro x0, x1, x2, x3, y0, y1, y2, y3, m0, m1, m2, m3
        lda     x2
        eor     x1
        eor     x0
        sta     gate+0
        and     x1
        eor     x3
        sta     gate+1
        ora     gate+0
        eor     x0
        ora     x2
        eor     gate+1
        coma
        eor     m0
        sta     y0
        lda     gate+1
        eor     x2
        and     x0
        eor     gate+0
        eor     m3
        sta     y3
        lda     x3
        eor     x0
        and     gate+1
        eor     gate+0
        eor     m2
        sta     y2
        lda     gate+0
        and     x3
        eor     x2
        and     x0
        eor     gate+1
        eor     x2
        eor     m1
        sta     y1
        endm
