; What all of Crypton's firmware shares: the bit permutation, and where the round keys come from.
;
; The state is never transposed. Odd rounds work on the columns of `block` and even ones on its rows; call either a
; line. The masks and S-boxes of a line only turn with its number and the round's type, so every line goes through
; the same steps once its bytes are taken from the right place on.
;
; The schedule keeps two matrices. Each row of a round key is one of their rows, turned, with a constant added to all
; four bytes. To decrypt, the schedule passes those rows through pi, and the same rounds then serve.

        include "../constants.inc"
        include "hc05/memory.inc"
        include "hc05/tables.inc"

KEY_BYTES       equ     KEY_BITS / 8

; Byte k of a line as it lies in `block`, and the one that is input k of pi. Rounds count from 1.
cell            function round, line, k = block + (round & 1 ? 4 * (k & 3) + line : 4 * line + (k & 3))
input_cell      function round, line, k = cell(round, line, k - line - (~round & 1))

; How far a row of the specification's key n has turned since key 0 or 1, and what has been added to its bytes.
step_turns      function n, row = (n + 1 >> 1 ^ row) & 1 ? 0 : 1 + (n + row / 2) % 3
turns_since     function n, row = n < 2 ? 0 : turns_since(n - 2, row) + step_turns(n - 2, row)
added_since     function n, row = n < 2 ? 0 : added_since(n - 2, row) ^ (step_turns(n - 2, row) ? 0 : 1 << n / 2 - 1)

; Byte i of a row of the key of `round` is byte i + key_turn of the kept row, XOR key_constant.
key_turn        function round, row = (DECRYPT ? turns_since(ROUNDS - round, row) + row + (~round & 1) : -turns_since(round, row)) & 3
key_constant    function round, row = added_since(DECRYPT ? ROUNDS - round : round, row)

; Kept row n is row n % 4 of matrix n / 4. It comes from the key bytes n, n + 8 and so on, and a column of P or Q.
root_byte       function n, k = (n < 4 ? P_ROWS[k & 3] : Q_ROWS[k & 3]) >> 8 * (n & 3) & $FF
schedule_turn   function n = n + n / 4 & 3      ; output i of pi is byte i - schedule_turn of that row

substitute_0    function n = S0[n]
substitute_1    function n = S1[n]
sbox            function k = k & 1 ? s1 : s0

; A ^= a constant, if it is not zero.
add_constant macro value
        if      value
        eor     #value
        endif
        endm

; Pi on one line a0, a1, a2, a3. With t their XOR, bit pair n of output i is that of t ^ a(n - i), so pi only
; chooses between bytes, and outputs two apart share most of the choice.
;
; It starts from running XORs, which cost no more than to fetch the bytes: a0 in `first`, a0 ^ a2 in `second`,
; a0 ^ a2 ^ a1 in `third`, and t in A. The steps go in the order PI_TERMS, 0, 2, 1, 3, each leaving that output in A.
; What is XORed into A after PI_TERMS reaches all four outputs; after 0 it reaches 2, and after 1 it reaches 3.
; Clobbers those three variables and `total`; keeps X.
PI_TERMS        equ     -1
PI_ORDER        array   0, 2, 1, 3

pi      macro   step
        if      step == PI_TERMS
        sta     total
        eor     first
        eor     third
        sta     first                           ; a0 ^ a3
        and     #$33
        eor     third
        elif    step == 0
        sta     third                           ; t ^ a0 in the even pairs, t ^ a3 in the odd
        lda     total
        and     #$CC
        eor     second
        sta     second                          ; output 0 ^ output 2
        and     #$3C
        eor     third
        elif    step == 2
        eor     second
        elif    step == 1
        lda     second
        eor     total
        and     #$F0
        eor     third
        eor     first
        else
        eor     second
        eor     total
        endif
        endm

; Keeps the running XOR of the first n + 1 inputs of pi, which come in the order PI_ORDER. The last stays in A.
keep_running macro n
        if      n < 3
        sta     n == 0 ? first : n == 1 ? second : third
        endif
        endm

; Readies pi for a word operand.
gather  macro   word
        for     n, 0, 3
        if      n == 0
        on_byte lda, word, 0
        else
        on_byte eor, word, PI_ORDER[n]
        endif
        keep_running n
        endfor
        endm

; Readies pi with the S-boxes of a line: of all its inputs, or the first `count`. Clobbers X.
gamma   macro   round, line, count=4
        for     n, 0, count - 1
        ldx     input_cell(round, line, PI_ORDER[n])
        if      n == 0
        lda     sbox(0),x
        else
        eor     sbox(PI_ORDER[n]),x
        endif
        if      n < count - 1
        keep_running n
        endif
        endfor
        endm
