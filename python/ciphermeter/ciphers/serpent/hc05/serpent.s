; Serpent with code of its own for each round's two S-boxes, so that the subkey is never stored: a byte of each word
; passes through the schedule's box and the round's box in one go. The window is a ring and does not move.
;
; UNROLL           1 writes out the four byte slices of each round, 0 loops over them.
; STORED_SUBKEYS   8 makes the first eight subkeys in the schedule, 0 none.
; REWIND           1 runs the recurrence back after each block, 0 restores the window from a copy.

        include "../constants.inc"
        include "hc05/memory.inc"
        include "inverse-sboxes.inc"
        include "key-sboxes.inc"
        include "linear.inc"
        include "sboxes.inc"

        assert  STORED_SUBKEYS == 0 || STORED_SUBKEYS == 8 && !REWIND, "STORED_SUBKEYS is 0, or 8 without REWIND"

        org     RAM_START
key                                             ; the schedule consumes it
window  rmb     32                              ; the last eight words of the key recurrence
block   rmb     16
index   rmb     1                               ; the number of the first of its newest four
slice   rmb     4                               ; a byte of each word, between the two S-boxes
gate    rmb     4
spare   equ     slice
        if      !REWIND
first_window rmb 32
        endif
        if      STORED_SUBKEYS
subkeys rmb     16 * STORED_SUBKEYS
        endif

; Subkey j comes from half j mod 2 of the window, through this box.
prekey          function n = window + 4 * (n & 7)
key_box         function j = 3 - j & 7

; The stored subkeys, and the newest subkey whose words are in the window when a block starts.
FIRST_STORED    equ     DECRYPT ? 33 - STORED_SUBKEYS : 0
START           equ     !DECRYPT ? STORED_SUBKEYS : STORED_SUBKEYS ? FIRST_STORED : 32
stored          function j = subkeys + 16 * (j - FIRST_STORED)

; Expands `step j, offset, ix` for each byte slice. `ix` follows an address: it is nothing, or ",x" in a loop.
for_slices macro step, j, unroll=UNROLL
        if      unroll
        for     offset, 0, 3
        step    j, offset, {}
        endfor
        else
        ldx     #4
.next   step    j, -1, {,x}
        decx
        loop_unless_zero .next
        endif
        endm

; Expands box n of a family on one slice. Each side is given as an address and the distance between its words.
apply_box macro family, n, from, from_step, from_ix, to, to_step, to_ix
        for     box, n, n
        family\box {from from_ix}, {from + from_step from_ix}, {from + 2 * from_step from_ix},
                {from + 3 * from_step from_ix}, {to to_ix}, {to + to_step to_ix}, {to + 2 * to_step to_ix},
                {to + 3 * to_step to_ix}
        endfor
        endm

; to = mixed XOR a slice of subkey j, made from the window.
mix_subkey macro j, offset, ix, to, to_step, to_ix, mixed, mixed_step, mixed_ix
.words  set     prekey(4 * j) + offset
        for     box, key_box(j), key_box(j)
        key_sbox\box {.words ix}, {.words + 4 ix}, {.words + 8 ix}, {.words + 12 ix},
                {to to_ix}, {to + to_step to_ix}, {to + 2 * to_step to_ix}, {to + 3 * to_step to_ix},
                {mixed mixed_ix}, {mixed + mixed_step mixed_ix}, {mixed + 2 * mixed_step mixed_ix},
                {mixed + 3 * mixed_step mixed_ix}
        endfor
        endm

; The steps for for_slices.

store_subkey macro j, offset, ix
        apply_box sbox, key_box(j), prekey(4 * j) + offset, 4, {ix}, stored(j) + offset, 4, {ix}
        endm

whiten  macro   j, offset, ix
        mix_subkey j, offset, {ix}, block + offset, 4, {ix}, block + offset, 4, {ix}
        endm

round   macro   j, offset, ix
        if      DECRYPT
        apply_box inverse_sbox, j & 7, block + offset, 4, {ix}, slice, 1, {}
        mix_subkey j, offset, {ix}, block + offset, 4, {ix}, slice, 1, {}
        else
        mix_subkey j, offset, {ix}, slice, 1, {}, block + offset, 4, {ix}
        apply_box sbox, j & 7, slice, 1, {}, block + offset, 4, {ix}
        endif
        endm

stored_round macro j, offset, ix
        if      DECRYPT
        apply_box inverse_sbox, j & 7, block + offset, 4, {ix}, slice, 1, {}
        endif
        for     word, 0, 3
        lda     stored(j) + 4 * word + offset ix
        if      DECRYPT
        eor     slice + word
        sta     block + 4 * word + offset ix
        else
        eor     block + 4 * word + offset ix
        sta     slice + word
        endif
        endfor
        if      !DECRYPT
        apply_box sbox, j & 7, slice, 1, {}, block + offset, 4, {ix}
        endif
        endm

; to = (w8 ^ w5 ^ w3 ^ w1 ^ PHI ^ (index + n)) <<< 11, where w8 is the word eight places back. Clobbers X.
next_prekey macro to, n, w8, w5, w3, w1
        rotate32 to, 11, w8, w5, w3, w1, constant(PHI ^ n), low_byte(index)
        endm

; Turns such a word back into w8. Clobbers X.
previous_prekey macro word, n, w5, w3, w1
        rotate32 turned(word, -1), -11, word
        rotate32 word, 0, turned(word, -1), w5, w3, w1, constant(PHI ^ n), low_byte(index)
        endm

; Fills the window above a short key: a one, then zeros. Clobbers X.
pad_key macro
        if      KEY_BITS < 256
        ldx     #32 - KEY_BITS / 8
.clear  clr     window + KEY_BITS / 8 - 1,x
        decx
        bne     .clear
        inc     window + KEY_BITS / 8
        endif
        endm

; Puts the words of subkey j into the window, in place of those of j - 2. Only the parity of j matters.
next_prekeys macro j
        lda     index
        add     #4
        sta     index
        for     n, 4 * j, 4 * j + 3
        next_prekey prekey(n), n & 3, prekey(n), prekey(n - 5), prekey(n - 3), prekey(n - 1)
        endfor
        endm

; Undoes that.
previous_prekeys macro j
        for     n, 4 * j + 3, 4 * j, -1
        previous_prekey prekey(n), n & 3, prekey(n - 5), prekey(n - 3), prekey(n - 1)
        endfor
        lda     index
        sub     #4
        sta     index
        endm

advance_to      function j = j & 1 ? advance_to_odd : advance_to_even
retreat_from    function j = j & 1 ? retreat_from_odd : retreat_from_even

; Moves the window by an even number of subkeys, from the newest being `from` to its being `to`.
move_window macro from, to
.next   jsr     to > from ? advance_to(from + 1) : retreat_from(from)
        jsr     to > from ? advance_to(from) : retreat_from(from - 1)
        lda     index
        cmp     #4 * to
        bne     .next
        endm

        org     ROM_START

; Brings the window from the key to where a block starts, and makes the stored subkeys.
schedule
        pad_key
        lda     #-4
        sta     index
        if      !DECRYPT
        for     j, 0, START
        jsr     advance_to(j)
        if      j < STORED_SUBKEYS
        for_slices store_subkey, j, 0
        endif
        endfor
        elif    START & 1
        move_window -1, START
        else
        jsr     advance_to(0)
        move_window 0, START
        endif
        if      !REWIND
        copy_bytes first_window, window, 32
        endif
        if      DECRYPT
        for     j, FIRST_STORED, 32
        if      j > START
        jsr     advance_to(j)
        endif
        for_slices store_subkey, j, 0
        endfor
        endif
        rts

; Encrypts or decrypts `block`.
run
        if      !REWIND
        copy_bytes window, first_window, 32
        endif
        lda     #4 * START
        sta     index

        if      !DECRYPT
        for     j, 0, STORED_SUBKEYS - 1
        for_slices stored_round, j
        jsr     linear_layer
        endfor
.eight_rounds
        for     j, 0, 7
        for_slices round, j
        jsr     advance_to(j + 1)
        if      j == 7
        brset   7,index,.last                   ; the last round has a second subkey and no linear map
        endif
        jsr     linear_layer
        endfor
        jmp     .eight_rounds
.last   for_slices whiten, 32
        if      REWIND
        move_window 32, 0
        endif
        rts

        else
        if      STORED_SUBKEYS
        for     word, 0, 12, 4
        xor32   block + word, block + word, stored(32) + word
        endfor
        for     j, 31, FIRST_STORED, -1
        for_slices stored_round, j, 0
        jsr     linear_layer
        endfor
        jmp     .eighth_round
        else
        for_slices whiten, 32
        endif
.eight_rounds
        for     j, 7, 1, -1
        for_slices round, j
        jsr     linear_layer
        jsr     retreat_from(j + 1)
        endfor
.eighth_round
        for_slices round, 0
        lda     index
        cmp     #4
        beq     .done
        jsr     linear_layer
        jsr     retreat_from(1)
        jmp     .eight_rounds
.done
        if      REWIND
        jsr     advance_to(2)
        move_window 2, 32
        endif
        rts
        endif

linear_layer
        if      DECRYPT
        inverse_linear_map
        else
        linear_map
        endif
        rts

advance_to_even
        next_prekeys 0
        rts
advance_to_odd
        next_prekeys 1
        rts

        if      DECRYPT || REWIND
retreat_from_even
        previous_prekeys 0
        rts
retreat_from_odd
        previous_prekeys 1
        rts
        endif
