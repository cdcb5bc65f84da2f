; y = S(x), on one byte of each of four words. The programs were found by tools/accumulator_search.
; Word 0 holds the least significant bits. No y may be an x. They clobber A, C and the bytes from `gate` on.

sbox0 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x3
        eor     x0
        sta     gate+0
        ora     x0
        eor     x2
        eor     x1
        sta     y3
        coma
        eor     x2
        sta     gate+1
        and     gate+0
        eor     x3
        eor     x2
        sta     gate+2
        ora     y3
        eor     gate+1
        eor     gate+0
        sta     y0
        eor     gate+2
        sta     y1
        ora     gate+2
        eor     gate+1
        sta     y2
        endm

sbox1 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x1
        coma
        eor     x0
        sta     gate+0
        ora     x0
        eor     x2
        sta     gate+1
        eor     x3
        sta     y2
        lda     gate+0
        ora     x3
        eor     gate+1
        eor     x1
        sta     gate+2
        ora     gate+1
        eor     y2
        eor     gate+0
        sta     y1
        eor     gate+2
        sta     y3
        and     gate+2
        eor     gate+1
        sta     y0
        endm

sbox2 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x2
        and     x0
        coma
        eor     x3
        sta     gate+0
        coma
        eor     x2
        eor     x1
        sta     y0
        and     gate+0
        eor     x1
        sta     gate+1
        ora     gate+0
        eor     y0
        eor     x0
        sta     y3
        ora     gate+1
        eor     gate+0
        sta     y2
        ora     y3
        eor     y3
        eor     gate+1
        sta     y1
        endm

sbox3 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x3
        eor     x1
        ora     x0
        eor     x1
        sta     gate+0
        lda     x2
        eor     x0
        and     gate+0
        eor     x3
        eor     x2
        eor     x1
        sta     y3
        ora     gate+0
        eor     x0
        sta     gate+1
        ora     x0
        eor     y3
        eor     gate+0
        eor     x2
        sta     y2
        eor     gate+1
        sta     y1
        and     gate+1
        eor     gate+0
        sta     y0
        endm

sbox4 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x3
        coma
        ora     x0
        eor     x2
        sta     gate+0
        and     x1
        coma
        eor     x0
        sta     gate+1
        eor     gate+0
        eor     x3
        sta     y3
        and     x1
        eor     gate+0
        sta     y0
        and     gate+1
        ora     y3
        eor     gate+1
        eor     x1
        sta     y1
        ora     y0
        eor     gate+1
        sta     y2
        endm

sbox5 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x1
        ora     x0
        coma
        eor     x2
        sta     gate+0
        eor     x0
        and     x3
        eor     x1
        sta     gate+1
        eor     gate+0
        sta     y1
        ora     x3
        eor     gate+1
        eor     x0
        sta     y0
        and     gate+1
        ora     gate+0
        eor     x3
        sta     y3
        coma
        ora     y0
        eor     gate+1
        sta     y2
        endm

sbox6 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x3
        and     x0
        eor     x2
        sta     gate+0
        coma
        eor     x1
        sta     y1
        lda     x3
        eor     x0
        and     y1
        eor     x1
        eor     x0
        sta     gate+1
        and     gate+0
        eor     y1
        eor     x3
        eor     x0
        sta     y0
        eor     gate+1
        sta     y2
        and     gate+1
        eor     gate+0
        sta     y3
        endm

sbox7 macro x0, x1, x2, x3, y0, y1, y2, y3
        lda     x2
        ora     x1
        eor     x3
        eor     x1
        sta     gate+0
        and     x0
        eor     x2
        eor     x1
        eor     x0
        sta     y3
        and     x0
        ora     gate+0
        eor     x1
        eor     x0
        sta     y1
        ora     gate+0
        coma
        eor     x0
        sta     gate+1
        ora     y3
        eor     gate+0
        sta     y0
        ora     y3
        eor     gate+1
        sta     y2
        endm
