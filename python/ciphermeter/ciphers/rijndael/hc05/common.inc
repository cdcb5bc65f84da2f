; What all of Rijndael's firmware shares: names for the bytes of the state and the key, and the tables.

        include "../constants.inc"
        include "hc05/memory.inc"
        include "hc05/tables.inc"

KEY_BYTES       equ     KEY_BITS / 8
KEY_WORDS       equ     KEY_BITS / 32
LAST_WORD       equ     4 * ROUNDS + 3          ; of the expanded key
KEY_STEPS       equ     LAST_WORD / KEY_WORDS   ; each makes KEY_WORDS new words

; A word of the schedule is the XOR of two earlier ones. Only at the start of a run does the S-box come in.
RUN_WORDS       equ     KEY_WORDS == 8 ? 4 : KEY_WORDS

; The offset of a byte of the state, and the column to which ShiftRows, or its inverse, moves it.
cell            function row, column = 4 * (column & 3) + (row & 3)
shifted         function row, column = (DECRYPT ? column + row : column - row) & 3

substitute      function n = SBOX[n]
unsubstitute    function n = INVERSE_SBOX[n]
substitute_2    function n = double(SBOX[n])
substitute_3    function n = double(SBOX[n]) ^ SBOX[n]

; The first half of InvMixColumns, in place. The inverse matrix needs only three doublings: with t = a0 ^ a1 ^ a2 ^ a3,
; h = a0 ^ a2 ^ 2t and g = a0 ^ a1 ^ 2h, the results are o0 = a0 ^ t ^ 2g, o1 = o0 ^ g, o2 = o0 ^ h and o3 = o2 ^ g ^ t.
; Leaves a0, g, h and t in the column, and g in A. `twice` is a macro that doubles A.
unmixing_terms macro column, twice
        lda     column
        eor     column + 1
        eor     column + 2
        eor     column + 3
        sta     column + 3
        for     row, 2, 1, -1
        twice
        eor     column
        eor     column + row
        sta     column + row
        endfor
        endm

; A = 2A, by the table `doubles`. Clobbers X.
look_up_double macro
        tax
        lda     doubles,x
        endm
