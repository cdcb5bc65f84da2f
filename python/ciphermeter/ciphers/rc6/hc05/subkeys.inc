; The parts of RC6's key schedule that work on all the subkeys in RAM. The schedule's running words x and y need no
; variables: they are the subkey and the key word that were written last.

SUBKEY_BYTES    equ     4 * SUBKEYS
KEY_WORDS       equ     KEY_BITS / 32
MIXING_STEPS    equ     3 * SUBKEYS
FIRST_X         equ     (P32 << 3 | P32 >> 29) & $FFFFFFFF

; Subkey i = P32 + i * Q32. Clobbers X.
fill_subkeys macro
        copy32  subkeys, constant(P32)
        ldx     #subkeys
.next   add32   indexed(4), indexed(0), constant(Q32)
        txa
        add     #4
        tax
        cpx     #low(subkeys + SUBKEY_BYTES - 4)
        bne     .next
        endm

; The word at `rotor` = x + y, and `pointer` and X move on from x to the next subkey.
begin_step macro y
        ldx     pointer
        add32   rotor, indexed(0), y
        txa
        step_in_ring subkeys, SUBKEY_BYTES, 4
        tax
        endm

; The subkey at X becomes the new x, and the word at `rotor` the new x + y.
mix_subkey macro y
        stx     pointer
        add_rotate32 rotor, 3, rotor, indexed(0)
        for     i, 0, 3
        lda     rotor + i
        sta     i,x
        add_byte y, i
        sta     rotor + i
        endfor
        endm
