; The parts of MARS's key expansion that work on 15 or 16 words at once, as one long number.

; Repeats the word `mask` through `masks`, and pins the controls.
prepare_masks macro
        ld      hl,$01FF                        ; the bits that a rotation by nine brings round
        ld      (masks),hl
        ld      hl,0
        ld      (masks + 2),hl
        pin_controls
        forget_controls
        irp     length, 4, 8, 16, 32
        issue   COP_MOVE, masks + length, masks, length
        endr
        endm

; Four sweeps of T[i] = (T[i] + S[T[i - 1]]) <<< 9. Only the top nine bits of a sum are needed at once, so the Z80 just
; adds, and the coprocessor rotates all 15 sums after each sweep. Clobbers both banks and pins the controls.
stir_with_coprocessor macro
.unrolled equ   FAST ? RING_WORDS : 5
        pin_controls
        forget_controls
        write_length VECTOR
        write_halves CRAM_LOW, CRAM_HIGH
        exx
        ld      b,4
        point_at_entry ring_word(-1), b
        ld      d,high(ring)
        exx
        ld      a,SWEEPS
.sweep  ex      af,af'
        exx
        ld      e,low(ring)
.words  rept    .unrolled
        for     i, 0, 3
        ld      a,(de)
        if      i == 0
        add     a,(hl)
        else
        inc     h
        adc     a,(hl)
        endif
        ld      (de),a
        inc     e
        if      i == 2
        ld      c,a
        endif
        endfor
        rl      c
        rla
        ld      l,a
        choose_half_by_carry b
        endr
        if      .unrolled < RING_WORDS
        ld      a,e
        cp      low(ring + 4 * RING_WORDS)
        jp      nz,.words
        endif
        exx

        ; Shift the whole ring, and then take each word's low bits back from the word above.
        issue   COP_MOVE, shifted, ring - 1, VECTOR
        issue   COP_ADD, shifted, shifted, VECTOR
        issue   COP_MOVE, ring, shifted + 4, VECTOR
        issue   COP_XOR, ring, shifted, VECTOR
        issue   COP_AND, ring, masks, VECTOR
        issue   COP_XOR, ring, shifted, VECTOR
        ex      af,af'
        dec     a
        jp      nz,.sweep
        endm

; smeared = smeared `operation` (smeared << distance).
smear   macro   operation, distance
        issue   COP_MOVE, copy, smeared, VECTOR + 1
        rept    distance
        issue   COP_ADD, copy, copy, VECTOR + 1
        endr
        issue   operation, smeared, copy, VECTOR + 1
        endm

; Fixes up all 16 multipliers, in constant time: it breaks up each run of ten or more equal bits.
; The controls must be pinned. Clobbers both banks.
fix_key macro
        exx                                     ; each multiplier's pattern, and its two low bits
        ld      de,addends
.choose ld      a,(de)
        ld      h,d
        ld      l,e
        set     6,l
        assert  addends + $40 == multipliers && !(addends & $40), "a multiplier is found by setting bit 6"
        find_pattern (hl), c
        set     0,(hl)
        set     1,(hl)
        ld      l,a
        ld      h,high(patterns)
        ld      a,e
        add     a,low(masks + 3 - addends)
        ld      c,a
        ld      b,high(masks)
        rept    3
        ld      a,(hl)
        ld      (bc),a
        inc     l
        dec     c
        endr
        ld      a,(hl)
        and     ~3
        ld      (bc),a
        ld      a,e
        add     a,4
        ld      e,a
        cp      low(multipliers)
        jp      nz,.choose
        exx

        ; Bit n is now set if bits n and n - 1 differ. Bit 0 keeps a run within its word.
        issue   COP_MOVE, smeared, multipliers, VECTOR + 1
        issue   COP_ADD, smeared, smeared, VECTOR + 1
        issue   COP_XOR, smeared, multipliers, VECTOR + 1
        ld      l,low(smeared)
        for     i, 0, 16
        if      i
        ld      l,low(smeared + 4 * i)
        endif
        set     0,(hl)
        endfor
        ld      l,low(COP_SOURCE)
        irp     distance, 1, 2, 4, 1            ; clear if bit n ends ten equal bits
        smear   COP_OR, distance
        endr
        irp     distance, 1, 2, 4               ; clear if bit n - 8 lies inside ten equal bits
        smear   COP_AND, distance
        endr

        issue   COP_MOVE, copy, smeared + 1, VECTOR
        issue   COP_AND, copy, masks, VECTOR
        issue   COP_XOR, masks, copy, VECTOR
        issue   COP_XOR, multipliers, masks, VECTOR
        endm
