; Serpent's key recurrence, forwards and backwards, on a ring of its last eight words.

        include "../constants.inc"
        include "hc05/rotate.inc"

prekey  function n = window + 4 * (n & 7)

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
