; y = S(x), on one byte of each of four words. The programs were found by tools/accumulator_search.
; x0 to x3 are B, D, C and E; all six registers are clobbered. `use n` is expanded with y[n] in A, and must
; keep those registers. It may change A.

key_sbox0 macro use
        ld      a,e
        or      b
        xor     c
        xor     d
        ld      l,a
        use     3
        ld      a,e
        xor     b
        and     d
        xor     e
        xor     c
        ld      d,a
        cpl
        or      l
        xor     e
        xor     c
        xor     b
        ld      b,a
        use     0
        ld      a,b
        or      d
        xor     l
        cpl
        xor     c
        use     2
        ld      a,b
        xor     d
        use     1
        endm

key_sbox1 macro use
        ld      a,d
        cpl
        xor     b
        ld      l,a
        or      b
        xor     c
        ld      b,a
        xor     e
        use     2
        ld      a,l
        or      e
        xor     b
        xor     d
        ld      d,a
        and     b
        xor     l
        xor     e
        ld      c,a
        use     3
        ld      a,c
        xor     d
        use     1
        ld      a,c
        and     d
        xor     b
        use     0
        endm

key_sbox2 macro use
        ld      a,c
        and     b
        xor     e
        ld      l,a
        and     d
        xor     c
        xor     d
        xor     b
        ld      h,a
        cpl
        use     3
        ld      a,l
        xor     c
        xor     d
        use     0
        ld      a,e
        or      b
        xor     d
        ld      b,a
        and     h
        xor     l
        use     2
        ld      a,b
        or      h
        xor     l
        use     1
        endm

key_sbox3 macro use
        ld      a,e
        or      d
        xor     c
        ld      c,a
        xor     e
        and     d
        xor     b
        ld      l,a
        and     b
        xor     c
        xor     d
        ld      h,a
        use     2
        ld      a,c
        or      e
        xor     d
        or      b
        xor     c
        use     1
        ld      a,h
        and     c
        and     e
        xor     l
        ld      b,a
        use     0
        ld      a,b
        and     h
        xor     c
        xor     e
        use     3
        endm

key_sbox4 macro use
        ld      a,e
        and     b
        xor     c
        xor     d
        ld      l,a
        xor     e
        or      d
        xor     e
        xor     b
        ld      b,a
        use     3
        ld      a,b
        or      e
        or      c
        xor     l
        use     1
        ld      a,d
        cpl
        or      b
        xor     l
        xor     e
        ld      c,a
        use     0
        ld      a,c
        and     l
        xor     b
        xor     d
        use     2
        endm

key_sbox5 macro use
        ld      a,e
        xor     d
        xor     b
        ld      l,a
        cpl
        or      b
        xor     c
        ld      c,a
        or      l
        xor     d
        and     b
        xor     c
        use     3
        ld      a,l
        and     e
        xor     b
        and     c
        xor     l
        cpl
        use     2
        ld      a,c
        or      e
        xor     l
        use     1
        ld      a,e
        and     d
        xor     c
        use     0
        endm

key_sbox6 macro use
        ld      a,e
        and     b
        cpl
        xor     c
        ld      c,a
        xor     d
        ld      l,a
        use     1
        ld      a,e
        xor     b
        and     l
        xor     d
        xor     b
        ld      d,a
        and     c
        xor     l
        xor     e
        xor     b
        ld      b,a
        use     2
        ld      a,b
        xor     d
        use     0
        ld      a,d
        and     b
        xor     c
        cpl
        use     3
        endm

key_sbox7 macro use
        ld      a,c
        xor     d
        xor     b
        ld      l,a
        and     d
        xor     e
        ld      d,a
        or      l
        xor     b
        or      c
        xor     d
        cpl
        use     0
        ld      a,d
        xor     c
        and     b
        xor     l
        use     3
        ld      a,e
        xor     b
        and     d
        xor     l
        use     2
        ld      a,l
        and     e
        xor     c
        and     b
        xor     d
        xor     c
        use     1
        endm
