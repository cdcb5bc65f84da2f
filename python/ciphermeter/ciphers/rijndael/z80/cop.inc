; AddRoundKey on the coprocessor. The keys lie in the low half of its RAM, and the state in the high half.

        include "z80/coprocessor.inc"

; Prepares `add_key` for `length` bytes at a time, and runs the first. Clobbers HL.
add_first_key macro state, round_key, length=16
        cop     COP_XOR, length, state, round_key
cop_target set  state
cop_source set  round_key
        endm

; In straight-line code: state ^= round_key. Writes only the control bytes that change. Clobbers A.
add_key macro   state, round_key
        if      state != cop_target
        ld      a,low(state)
        ld      (COP_TARGET),a
cop_target set  state
        endif
        if      round_key != cop_source
        ld      a,low(round_key)
        ld      (COP_SOURCE),a
cop_source set  round_key
        endif
        cop_start
        endm
