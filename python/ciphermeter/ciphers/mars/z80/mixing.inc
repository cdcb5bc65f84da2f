; MARS's two layers of unkeyed mixing, with the whitening. Decryption keeps the four words in reverse order, and both
; layers then serve it as they stand.
;
; A round changes three words by the bytes of a fourth, its source. Here each word is fetched once instead, just before
; it is the source, and takes its changes from the three rounds before. Their sources are still in `block`, as their own
; rotation waits too. Visit n fetches the source of round n, and the last four visits finish the layer.

place           function n = block + 4 * (DECRYPT ? ~n & 3 : n & 3)
in_layer        function round = round >= 0 && round < 8

; Combines the word with the entry of S-box half 0 or 1 for a byte of a round's source, if there is such a round.
take    macro   operation, half, round, byte
        if      in_layer(round)
        ld      hl,(place(round) + byte)
        if      FAST
        operation\_entry half
        else
        call    operation\_s\half
        endif
        endif
        endm

entry_operation macro operation, first, rest
operation\_entry macro half
        ld      h,half ? S1 : S0
        with_entry first, rest
        endm
        endm

        entry_operation add, add, adc
        entry_operation sub, sub, sbc
        entry_operation xor, xor, xor

; Combines the word with the one at an address.
combine macro   operation, address
        if      FAST
        operation\32 address
        else
        ld      hl,+(address)
        call    operation\_word
        endif
        endm

mixing_routines macro
        if      !FAST
        irp     operation, add, sub, xor
        for     half, 0, 1
operation\_s\half
        operation\_entry half
        ret
        endfor
operation\_word
        operation\32
        ret
        endr
        endif
        endm

; Adds the first four subkeys, or the last four to decrypt, and mixes. Clobbers `held` and the first bank.
mix_forwards macro
        for     n, 0, 11
        load32  place(n)
        if      n < 4
        combine add, subkey(DECRYPT ? 39 - n : n)
        else
        rotate32 8
        if      n % 4 == 0
        combine add, held
        elif    n % 4 == 1
        combine add, place(n + 1)
        endif
        endif
        take    xor, 1, n - 3, 3
        if      n == 3 || n == 7
        store32 held
        endif
        take    add, 0, n - 2, 2
        take    xor, 0, n - 1, 0
        take    add, 1, n - 1, 1
        store32 place(n)
        endfor
        endm

; The start of visit n of the backward layer.
begin_backward_visit macro n
        load32  place(n)
        if      n >= 4
        rotate32 -8
        endif
        take    sub, 1, n - 3, 2
        take    xor, 0, n - 3, 1
        take    sub, 0, n - 2, 3
        endm

; Mixes, and subtracts the other four subkeys. Clobbers `held` and the first bank.
mix_backwards macro
        for     n, 1, 11
        if      n == 3 || n == 7                ; this source needs the next word, as it is before this round
        begin_backward_visit n + 1
        store32 held
        endif
        if      n == 4 || n == 8
        load32  held
        else
        begin_backward_visit n
        endif
        take    xor, 1, n - 1, 0
        if      n == 2 || n == 6
        subtract_turned place(n - 1)
        elif    n == 3 || n == 7
        combine sub, held
        elif    n >= 8
        combine sub, subkey(DECRYPT ? 11 - n : 28 + n)
        endif
        store32 place(n)
        endfor
        endm

; Subtracts the word at an address, rotated right by a byte.
subtract_turned macro address
        ld      hl,address + 1
        ld      a,c
        sub     (hl)
        ld      c,a
        irp     register, b, e, d
        ifidn   register, d
        ld      l,low(address)
        else
        inc     l
        endif
        ld      a,register
        sbc     a,(hl)
        ld      register,a
        endr
        endm
