; RC6 with all subkeys in RAM, and tables for the rotations and for f. The schedule needs interrupts off, since SP
; walks the subkeys and the key words.

        include "../constants.inc"
        include "z80/pages.inc"
        include "z80/rotate.inc"
        include "popped.inc"

KEY_WORDS       equ     KEY_BITS / 32

        org     RAM_START
rotor   ds      8
block   ds      16
mixed   ds      8                               ; f of two of the block's words
key     ds      KEY_BITS / 8                    ; the schedule consumes it
subkeys ds      4 * SUBKEYS
saved_sp equ    mixed

subkey  function i = subkeys + 4 * (i % SUBKEYS)
word    function j = key + 4 * (j % KEY_WORDS)

; Moves SP, unless it is there already.
seek    macro   address
        if      address != sp_at
        ld      sp,address
        endif
sp_at   set     address
        endm

; add_popped, for the word at `address`.
add_from macro  address
        seek    address
        add_popped
sp_at   set     address + 4
        endm

; Step n of the schedule. The last key word comes and goes in DEHL.
mix     macro   n
        if      n == 0
        ld      de,rol32(P32, 3) & $FFFF
        ld      hl,rol32(P32, 3) >> 16
        else
        add_from subkey(n - 1)
        ex      de,hl
        if      n < SUBKEYS
        ld      bc,P32 + n * Q32 & $FFFF
        add     hl,bc
        ex      de,hl
        ld      bc,P32 + n * Q32 >> 16 & $FFFF
        adc     hl,bc
        else
        add_from subkey(n)
        endif
        rotate_by_three
        endif
        seek    subkey(n) + 4
        push    hl
        push    de
sp_at   set     subkey(n)

        if      n < 3 * SUBKEYS - 1
        if      n
        ex      de,hl
        add_from word(n - 1)
        endif
        ld      a,e
        ex      de,hl
        add_from word(n)
        ld      sp,rotor + 8
        rept    2
        push    hl
        push    de
        endr
        point_into_rotor
        ld      sp,hl
        pop     bc
        pop     de
        shift_by_table
        ld      h,b
        ld      l,c
        ld      sp,word(n) + 4
        push    de
        push    hl
sp_at   set     word(n)
        endif
        endm

; With s(x) = 2 * x^2, 4 * x * y is s(x + y) - s(x) - s(y). So z * (2 * z + 1) is a term for each byte of z, and one
; for each of four sums of two bytes.
twice_square    function x = 2 * x * x
own_term0       function x = x + twice_square(x) * (1 - $01010100)
own_term1       function x = x + twice_square(x) * (-1 + $100 - $10000)
own_term2       function x = x - twice_square(x) * $101
own_term3       function x = x - twice_square(x)

; Adds the entry at HL to the word, from byte `first` up. Its pages are `distance` apart.
add_term macro  first, distance=1
.byte   set     0
        irp     register, c, b, e, d
        if      .byte >= first
        ld      a,register
        if      .byte == first
        add     a,(hl)
        else
        rept    distance
        inc     h
        endr
        adc     a,(hl)
        endif
        ld      register,a
        endif
.byte   set     .byte + 1
        endr
        endm

; The word = f(z) = (z * (2 * z + 1)) <<< 5. Clobbers HL.
quadratic macro z
        ld      hl,(z)
        ld      a,h
        ld      h,high(own_terms0)
        ld      c,(hl)
        irp     register, b, e, d
        inc     h
        ld      register,(hl)
        endr
        inc     h
        ld      l,a
        add_term 1
        ld      a,(z + 2)
        inc     h
        ld      l,a
        add_term 2
        ld      a,(z + 3)
        inc     h
        ld      l,a
        add_term 3

        ld      hl,(z)
        sum_entry h
        add_term 1, 2
        ld      a,(z + 2)
        ld      hl,(z)
        sum_entry a
        add_term 2, 2
        ld      hl,(z + 1)                      ; these two count only modulo 256
        ld      a,l
        add     a,h
        ld      l,a
        ld      h,high(sum_terms)
        add_term 3
        ld      a,(z + 3)
        ld      hl,z
        add     a,(hl)
        ld      l,a
        ld      h,high(sum_terms)
        add_term 3
        rotate32 5
        endm

; HL = the entry in sum_terms for L plus a register.
sum_entry macro register
        ifdif   register, a
        ld      a,register
        endif
        add     a,l
        ld      l,a
        ld      h,high(sum_terms) / 2
        rl      h
        endm

; Emits `planes` bytes of each entry, a plane at a time.
term_table macro entry, planes, count=256
        for     plane, 0, planes - 1
        for     n, 0, count - 1
        db      entry(n) >> 8 * plane & $FF
        endfor
        endfor
        endm

        org     ROM_START
        assert  $ % 512 == 0, "sum_terms must start at an even page"
sum_terms term_table twice_square, 3, 512
        for     i, 0, 3
own_terms\i term_table own_term\i, 4 - i
        endfor
        rotation_tables

; Expands `key` into the subkeys. Interrupts must be off. Clobbers AF, BC, DE and HL.
schedule
        ld      (saved_sp),sp
sp_at   set     -1
        for     n, 0, 3 * SUBKEYS - 1
        mix     n
        endfor
        ld      sp,(saved_sp)
        ret

place   function round, j = block + 4 * (round + j & 3)

; Adds a subkey to a word of the block, or subtracts it to decrypt.
whiten  macro   j, i
        load32  subkey(i)
        if      DECRYPT
        sub32_to place(0, j)
        else
        add32_to place(0, j)
        endif
        endm

; Encrypts or decrypts `block`. Clobbers AF, BC, DE and HL.
run
        if      !DECRYPT
        whiten  1, 0
        whiten  3, 1
        for     round, 0, ROUNDS - 1
        quadratic place(round, 3)
        store32 mixed
        quadratic place(round, 1)
        ld      a,c
        ld      (mixed + 4),a
        xor32   place(round, 0)
        ld      a,(mixed)
        rotate_by_table
        add32   subkey(2 * round + 2)
        store32 place(round, 0)
        load32  mixed
        xor32   place(round, 2)
        ld      a,(mixed + 4)
        rotate_by_table
        add32   subkey(2 * round + 3)
        store32 place(round, 2)
        endfor
        whiten  0, SUBKEYS - 2
        whiten  2, SUBKEYS - 1

        else
        whiten  0, SUBKEYS - 2
        whiten  2, SUBKEYS - 1
        for     round, ROUNDS - 1, 0, -1
        for     half, 0, 1
        quadratic place(round, 2 * half + 1)
        store32 mixed + 4 * half
        endfor
        for     half, 0, 1
        load32  place(round, 2 * half)
        sub32   subkey(2 * round + 2 + half)
        ld      a,(mixed + 4 - 4 * half)
        neg
        rotate_by_table
        xor32   mixed + 4 * half
        store32 place(round, 2 * half)
        endfor
        endfor
        whiten  1, 0
        whiten  3, 1
        endif
        ret
