; y = S(x), on one byte of each of four words. The programs were found by tools/accumulator_search.
; x0 to x3 are B, D, C and E; all six registers are clobbered. `use n` is expanded with y[n] in A, and must
; keep those registers. It may change A if n is 0 or 2.

sbox0 macro use
        ld      a,e
        xor     b
        ld      l,a
        and     d
        xor     e
        xor     c
        ld      h,a
        xor     l
        and     c
        xor     h
        xor     d
        use     2
        ld      a,e
        or      b
        xor     c
        xor     d
        use     3
        and     h
        xor     l
        cpl
        xor     c
        use     1
        xor     h
        use     0
        endm

sbox1 macro use
        ld      a,d
        cpl
        xor     b
        ld      l,a
        or      b
        xor     c
        ld      b,a
        xor     e
        ld      c,a
        use     2
        ld      a,l
        or      e
        xor     b
        xor     d
        ld      d,a
        or      b
        xor     c
        xor     l
        use     1
        xor     d
        use     3
        and     d
        xor     b
        use     0
        endm

sbox2 macro use
        ld      a,c
        or      b
        xor     e
        xor     d
        ld      l,a
        xor     b
        use     0
        ld      a,e
        or      b
        cpl
        xor     d
        ld      e,a
        or      l
        cpl
        xor     c
        xor     d
        xor     b
        ld      b,a
        use     1
        or      e
        xor     l
        use     3
        xor     b
        xor     e
        use     2
        endm

sbox3 macro use
        ld      a,e
        xor     d
        or      b
        xor     d
        ld      l,a
        ld      a,c
        xor     b
        and     l
        xor     e
        xor     c
        xor     d
        ld      d,a
        use     3
        or      l
        xor     b
        ld      e,a
        or      b
        xor     d
        xor     l
        xor     c
        ld      b,a
        use     2
        ld      a,b
        xor     e
        use     1
        and     e
        xor     l
        use     0
        endm

sbox4 macro use
        ld      a,e
        cpl
        or      b
        xor     c
        ld      c,a
        cpl
        or      d
        xor     b
        ld      b,a
        xor     e
        use     3
        and     d
        xor     c
        ld      l,a
        use     0
        ld      a,b
        or      e
        and     c
        xor     e
        xor     d
        use     1
        or      l
        xor     b
        xor     c
        use     2
        endm

sbox5 macro use
        ld      a,d
        or      b
        cpl
        xor     c
        ld      c,a
        xor     b
        and     e
        xor     d
        ld      d,a
        xor     c
        use     1
        or      e
        xor     d
        xor     b
        ld      l,a
        use     0
        ld      a,d
        and     b
        or      c
        xor     e
        use     3
        cpl
        or      l
        xor     d
        use     2
        endm

sbox6 macro use
        ld      a,e
        and     b
        xor     c
        ld      c,a
        cpl
        xor     d
        use     1
        xor     e
        xor     b
        ld      b,a
        or      d
        xor     e
        ld      d,a
        and     c
        xor     b
        ld      b,a
        use     0
        ld      a,b
        and     d
        xor     d
        xor     c
        use     3
        and     b
        xor     d
        use     2
        endm

sbox7 macro use
        ld      a,d
        and     b
        xor     c
        ld      l,a
        and     c
        xor     d
        xor     b
        ld      d,a
        or      c
        and     e
        xor     l
        cpl
        use     0
        ld      a,e
        xor     c
        and     b
        xor     d
        use     3
        xor     c
        or      l
        xor     e
        xor     b
        use     1
        xor     l
        and     e
        xor     d
        use     2
        endm
