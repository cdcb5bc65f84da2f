; y = the inverse of S(x), on one byte of each of four words. The programs were found by tools/accumulator_search.
; Word 0 holds the least significant bits. No y may be an x. They clobber A, C and the bytes from `gate` on.

inverse_sbox0 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x2
        and     x0
        eor     x1
        sta     gate+0
        ora     x0
        coma
        eor     x2
        sta     gate+1
        eor     x3
        sta     y2
        and     gate+1
        ora     gate+0
        eor     x3
        eor     x0
        sta     y0
        ora     x3
        coma
        ora     y2
        eor     gate+0
        sta     y3
        ora     y0
        eor     gate+1
        sta     y1
        endm

inverse_sbox1 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x3
        eor     x1
        sta     gate+0
        and     x3
        eor     x2
        eor     x0
        sta     y3
        coma
        eor     x2
        sta     gate+1
        ora     gate+0
        eor     x3
        eor     x2
        sta     gate+2
        and     y3
        eor     gate+1
        eor     gate+0
        sta     y0
        eor     gate+2
        sta     y1
        and     gate+2
        eor     gate+1
        sta     y2
        endm

inverse_sbox2 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x3
        coma
        sta     gate+0
        eor     x2
        eor     x1
        sta     gate+1
        ora     gate+0
        eor     x1
        sta     gate+2
        and     gate+1
        eor     gate+0
        eor     x0
        sta     y0
        ora     gate+2
        eor     gate+1
        sta     y1
        eor     gate+2
        eor     x0
        sta     y2
        and     y0
        eor     gate+2
        sta     y3
        endm

inverse_sbox3 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x3
        ora     x1
        eor     x2
        sta     gate+0
        and     x2
        eor     x1
        eor     x0
        sta     gate+1
        eor     x2
        ora     x3
        eor     x2
        eor     x1
        sta     y0
        ora     gate+0
        eor     gate+1
        eor     x3
        sta     y2
        and     gate+1
        eor     gate+0
        sta     y1
        eor     y0
        and     y2
        eor     gate+1
        sta     y3
        endm

inverse_sbox4 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x0
        coma
        sta     gate+0
        ora     x1
        eor     x3
        eor     x2
        sta     gate+1
        ora     x3
        eor     gate+0
        eor     x1
        sta     y3
        ora     gate+0
        ora     x3
        eor     gate+1
        sta     y1
        ora     gate+0
        eor     y3
        eor     x3
        sta     y0
        and     y3
        eor     gate+1
        eor     x1
        sta     y2
        endm

inverse_sbox5 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x3
        and     x0
        eor     x2
        eor     x1
        sta     gate+0
        and     x1
        eor     x3
        sta     gate+1
        eor     x1
        eor     x0
        sta     y0
        and     x1
        and     x0
        eor     gate+0
        coma
        sta     y3
        and     x0
        eor     gate+1
        sta     y1
        ora     y0
        eor     gate+0
        eor     x3
        sta     y2
        endm

inverse_sbox6 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x2
        ora     x1
        eor     x0
        sta     gate+0
        and     x2
        eor     x3
        sta     gate+1
        coma
        eor     x1
        sta     y1
        and     gate+0
        ora     gate+1
        eor     gate+0
        coma
        eor     x2
        sta     y3
        and     x1
        ora     y1
        eor     gate+0
        sta     y0
        and     y3
        eor     gate+1
        sta     y2
        endm

inverse_sbox7 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x3
        ora     x0
        eor     x2
        sta     gate+0
        ora     x3
        eor     x0
        sta     gate+1
        ora     x1
        eor     gate+0
        coma
        sta     y0
        and     x3
        ora     gate+1
        eor     y0
        eor     x1
        sta     y1
        coma
        ora     gate+1
        eor     gate+0
        eor     x3
        eor     x1
        sta     y2
        ora     y1
        eor     y1
        eor     gate+1
        sta     y3
        endm
