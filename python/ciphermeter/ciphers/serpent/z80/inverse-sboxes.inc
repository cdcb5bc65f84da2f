; y = the inverse of S(x), on one byte of each of four words. The programs were found by tools/accumulator_search.
; x0 to x3 are B, D, C and E; all six registers are clobbered. `use n` is expanded with y[n] in A, and must
; keep those registers and A.

inverse_sbox0 macro use
        ld      a,d
        or      b
        cpl
        xor     c
        ld      c,a
        xor     e
        use     2
        ld      a,d
        xor     b
        ld      d,a
        or      e
        xor     c
        cpl
        xor     b
        ld      b,a
        or      c
        xor     d
        xor     e
        use     3
        xor     b
        use     0
        or      b
        xor     c
        use     1
        endm

inverse_sbox1 macro use
        ld      a,e
        xor     d
        ld      l,a
        and     e
        xor     b
        ld      b,a
        or      l
        xor     c
        xor     d
        ld      d,a
        ld      a,b
        xor     c
        use     3
        or      d
        xor     b
        xor     l
        use     1
        xor     d
        cpl
        use     0
        or      d
        xor     b
        use     2
        endm

inverse_sbox2 macro use
        ld      a,e
        xor     c
        xor     d
        ld      c,a
        and     e
        xor     d
        ld      d,a
        or      c
        xor     e
        xor     b
        ld      e,a
        use     0
        and     d
        xor     d
        xor     c
        use     1
        xor     d
        cpl
        xor     b
        use     2
        and     e
        xor     d
        cpl
        use     3
        endm

inverse_sbox3 macro use
        ld      a,c
        xor     d
        ld      l,a
        and     d
        xor     b
        ld      b,a
        or      e
        xor     l
        ld      d,a
        use     0
        or      l
        xor     b
        xor     e
        xor     c
        use     2
        or      b
        xor     b
        xor     e
        ld      c,a
        or      d
        xor     b
        use     1
        or      d
        xor     c
        use     3
        endm

inverse_sbox4 macro use
        ld      a,b
        cpl
        ld      b,a
        or      d
        xor     e
        xor     c
        ld      c,a
        or      e
        xor     b
        xor     d
        ld      l,a
        use     3
        or      b
        or      e
        xor     c
        use     1
        or      b
        xor     l
        xor     e
        use     0
        and     l
        xor     c
        xor     d
        use     2
        endm

inverse_sbox5 macro use
        ld      a,e
        and     b
        xor     c
        xor     d
        ld      c,a
        and     d
        xor     e
        ld      l,a
        xor     d
        xor     b
        ld      h,a
        use     0
        and     d
        and     b
        xor     c
        cpl
        use     3
        and     b
        xor     l
        use     1
        or      h
        xor     c
        xor     e
        use     2
        endm

inverse_sbox6 macro use
        ld      a,c
        or      b
        xor     e
        xor     b
        ld      e,a
        cpl
        xor     d
        use     1
        xor     c
        xor     d
        xor     b
        ld      c,a
        and     e
        xor     b
        ld      b,a
        or      d
        xor     c
        ld      c,a
        use     3
        xor     b
        xor     d
        use     0
        and     c
        xor     e
        use     2
        endm

inverse_sbox7 macro use
        ld      a,d
        or      b
        and     e
        xor     c
        ld      l,a
        or      b
        xor     d
        or      e
        xor     l
        xor     b
        use     2
        xor     l
        xor     e
        or      c
        cpl
        xor     e
        xor     d
        xor     b
        use     1
        or      e
        xor     l
        xor     d
        use     0
        and     d
        and     b
        xor     l
        use     3
        endm
