; RC6 on the coprocessor, with the schedule's three passes side by side. It uses the second bank and consumes the key.
;
; A state is a queue of the key words, oldest first, and then the last subkey. A step writes the new key word over that
; subkey, and the new subkey after it. One move then shifts all the states down a word, so no address ever changes.

        include "z80/commands.inc"
        include "passes.inc"

        org     CRAM_HIGH
states  ds      3 * STATE_BYTES
spare   ds      4                               ; the last state's new subkey; free between steps
block   ds      16
work    ds      8                               ; a product; its low word is also the block's fifth
eight   ds      4
power   ds      4                               ; with the zeros on either side, its first byte makes any power of two
        if      DECRYPT
        ds      1                               ; ends 2^29
        else
counts  ds      2                               ; of the round's rotations
        endif

state           function n = states + n * STATE_BYTES
newest          function n = state(n) + KEY_BYTES - 4
subkey          function n = state(n) + KEY_BYTES
new_subkey      function n = state(n + 1)
key             equ     state(2) + 4            ; clear of the steps of states 0 and 1
input_of        function n = n == 2 ? work : new_subkey(n + 1)
golden          equ     block                   ; Q32, during the first two sweeps

; Makes written(power) the power of two for count A. B' must be on the tables.
choose_power macro
        exx
        and     31
        ld      c,a
        ld      a,(bc)
        ld      (power),a
        set     5,c
        ld      a,(bc)
        exx
        ld      (hl),a
        endm

; subkey = (subkey + newest + input) <<< 3, and the new key word is (oldest + subkey + newest) <<< (subkey + newest).
step    macro   n, input
        issue   COP_ADD, subkey(n), input
        issue   COP_ADD, subkey(n), newest(n)
        issue   COP_MUL, subkey(n), eight
        issue   COP_ADD, new_subkey(n), subkey(n)
        issue   COP_MOVE, work, newest(n)
        issue   COP_ADD, work, new_subkey(n)
        ld      a,(work)
        issue   COP_ADD, work, state(n)         ; only the source changes, so A is kept
        rotate_work subkey(n)
        endm

; to = work <<< A.
rotate_work macro to
        choose_power
        issue   COP_MUL, work, written(power)
        if      to != work
        issue   COP_MOVE, to, work
        endif
        issue   COP_ADD, to, work + 4
        endm

; Undoes a step, but leaves its input in the subkey.
step_back macro n
        issue   COP_MOVE, work, subkey(n)
        ld      a,(new_subkey(n))
        ld      l,low(newest(n))
        add     a,(hl)
        ld      l,low(COP_SOURCE)
        neg
        rotate_work state(n)
        issue   COP_SUB, state(n), newest(n)
        issue   COP_SUB, state(n), new_subkey(n)
        issue   COP_MOVE, work, new_subkey(n)
        issue   COP_MUL, work, power + 1
        issue   COP_MOVE, subkey(n), work
        issue   COP_ADD, subkey(n), work + 4
        issue   COP_SUB, subkey(n), newest(n)
        endm

; The third sweep has its input in DE' and HL'. Adds `change` to it, and copies it to `to`.
move_input macro change, to
        exx
        ld      bc,change & $FFFF
        add     hl,bc
        ld      (to),hl
        ex      de,hl
        ld      bc,change >> 16 & $FFFF
        adc     hl,bc
        ld      (to + 2),hl
        ex      de,hl
        ld      b,high(power_tables)
        exx
        endm

; Sets Z if the third sweep's input is that of step i.
at_step macro   i
        exx
        ld      a,l
        exx
        cp      low(plain_subkey(i))
        endm

; Loads that input for step i. Clobbers BC, DE and HL.
load_input macro i
        ld      b,high(power_tables)
        ld      hl,plain_subkey(i) & $FFFF
        ld      de,plain_subkey(i) >> 16
        endm

call_steps macro routine
        settle_controls CRAM_HIGH
        call    routine
        forget_controls CRAM_HIGH, 4
        endm

; Copies the key to state n and takes the first step, for which its subkey and its newest word count as zero.
open_state macro n
        ld      a,(n + 1) * STATE_BYTES
        ex      af,af'
        issue   COP_MOVE, state(n), key, KEY_BYTES
        ld      ix,(newest(n))
        ld      iy,(newest(n) + 2)
        issue   COP_SUB, newest(n), newest(n), 8
        call_steps steps_from_\n
        ld      (newest(n) - 4),ix
        ld      (newest(n) - 2),iy
        endm

; work = f(word) = (word * (2 * word + 1)) <<< 5.
quadratic macro word
        issue   COP_MOVE, work, word
        issue   COP_ADD, work, word
        ld      l,low(work)
        inc     (hl)
        ld      l,low(power)
        ld      (hl),32
        ld      l,low(COP_SOURCE)
        issue   COP_MUL, work, word
        issue_rotation work, power
        endm

; to ^= from. The coprocessor would need them in different halves, which costs more.
xor_word macro  to, from
        ld      l,low(to)
        for     i, 0, 3
        ld      a,(from + i)
        xor     (hl)
        ld      (hl),a
        if      i < 3
        inc     l
        endif
        endfor
        ld      l,low(COP_SOURCE)
        endm

; Adds the next subkey to a word of the block, or subtracts it to decrypt.
mix_subkey macro word
        call_steps DECRYPT ? steps_back : steps_from_2
        issue   DECRYPT ? COP_SUB : COP_ADD, word, subkey(0)
        endm

        org     ROM_START
        assert  low(ROM_START) == 0, "the ROM must start at a multiple of 256"
power_tables
        for     count, 0, 31
        db      1 << (count & 7)
        endfor
        for     count, 0, 31
        db      low(power) - (count >> 3)
        endfor

; Runs the first two sweeps and opens the third; to decrypt, it finishes that too. Clobbers all registers.
schedule
        ld      hl,8
        ld      (eight),hl
        ld      l,h
        ld      (eight + 2),hl
        ld      (power),hl
        ld      (power + 2),hl
        if      DECRYPT
        ld      a,32
        ld      (power + 4),a
        endif
        ld      hl,Q32 & $FFFF
        ld      (golden),hl
        ld      hl,Q32 >> 16
        ld      (golden + 2),hl
        load_input -1
        irp     input, input_of(0), input_of(1)
        ld      (input),hl
        ld      (input + 2),de
        endr
        exx
        pin_controls
        forget_controls
        for     n, 0, 2
        open_state n
        if      n < 2 || DECRYPT
.next   call    steps_from_\n
        if      n < 2
        ld      a,(input_of(n))
        cp      low(plain_subkey(SUBKEYS - 1))
        else
        at_step SUBKEYS - 1
        endif
        jp      nz,.next
        endif
        endfor
        ret

; Encrypts or decrypts `block`. The first subkey that it needs is ready. Clobbers all registers.
run     load_input DECRYPT ? SUBKEYS : 0
        if      !DECRYPT
        ld      a,3 * STATE_BYTES
        ex      af,af'
        endif
        exx
        pin_controls
        forget_controls CRAM_HIGH, 4
        if      !DECRYPT
        issue   COP_ADD, block + 4, subkey(0)
        mix_subkey block + 12
        forget_controls CRAM_HIGH, 4
.round  for     half, 0, 1
        quadratic block + 8 * half + 4
        ld      a,(work)
        ld      (counts + half),a
        xor_word block + 8 * half, work
        endfor
        issue   COP_MOVE, work, block + 8
        ld      a,(counts)
        rotate_work block + 8
        issue   COP_MOVE, work, block
        ld      a,(counts + 1)
        rotate_work work
        issue   COP_MOVE, block, block + 4, 16
        mix_subkey block + 12
        mix_subkey block + 4
        at_step SUBKEYS - 3
        jp      nz,.round
        mix_subkey block
        mix_subkey block + 8

        else
        issue   COP_SUB, block + 8, subkey(0)
        mix_subkey block
        forget_controls CRAM_HIGH, 4
.round  mix_subkey block + 4
        mix_subkey block + 12
        issue   COP_MOVE, block + 4, block, 16
        issue   COP_MOVE, block, work
        quadratic block + 4
        issue   COP_MOVE, spare, work
        issue   COP_MOVE, work, block + 8
        ld      a,(spare)
        neg
        rotate_work block + 8
        quadratic block + 12
        xor_word block + 8, work
        ld      a,(work)
        neg
        ex      af,af'
        issue   COP_MOVE, work, block
        ex      af,af'
        rotate_work block
        xor_word block, spare
        at_step 3
        jp      nz,.round
        mix_subkey block + 12
        mix_subkey block + 4
        endif
        ret

; steps_from_n takes one step in each of the states n to 0, whose length in bytes is in A'. These routines need the
; controls pinned and settled, and leave them so.
        for     n, 0, 1
steps_from_\n
        forget_controls CRAM_HIGH, 4
        issue   COP_ADD, input_of(n), golden
        jp      step_of_\n
        endfor
steps_from_2
        forget_controls CRAM_HIGH, 4
        move_input Q32, input_of(2)
        for     n, 2, 0, -1
step_of_\n                                      ; reached after an addition, as its first command expects
        step    n, input_of(n)
        endfor
        ex      af,af'
        ld      (COP_LENGTH),a
        ex      af,af'
        issue   COP_MOVE, states, states + 4
        ld      a,4
        ld      (COP_LENGTH),a
        ret

        if      DECRYPT
; Undoes steps_from_2.
steps_back
        forget_controls CRAM_HIGH, 4
        issue   COP_MOVE, states + 4, states, 3 * STATE_BYTES
        for     n, 0, 2
        step_back n
        if      n == 2
        move_input -Q32, input_of(n)
        endif
        issue   COP_SUB, subkey(n), input_of(n)
        endfor
        ret
        endif
