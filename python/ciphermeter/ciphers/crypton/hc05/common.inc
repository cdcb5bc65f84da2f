; What all of Crypton's firmware shares: the lines of the state, and where the round keys come from.
;
; The state is never transposed. Odd rounds work on the columns of `block` and even ones on its rows; call either a
; line. The masks and S-boxes of a line only turn with its number and the round's type, so every line goes through
; the same steps once its bytes are taken from the right place on.
;
; With t the XOR of a line a0, a1, a2, a3, bit pair n of pi's output i is that of t ^ a(n - i). So pi only chooses
; between bytes, and outputs two apart share most of the choice.
;
; The schedule keeps two matrices. Each row of a round key is one of their rows, turned, with a constant added to all
; four bytes. To decrypt, the schedule passes those rows through pi, and the same rounds then serve.

        include "../constants.inc"
        include "hc05/memory.inc"
        include "hc05/tables.inc"

KEY_BYTES       equ     KEY_BITS / 8

; Byte k of a line as it lies in `block`, and the one that is input k of pi. Rounds count from 1.
type            function round = ~round & 1
cell            function round, line, k = block + (round & 1 ? 4 * (k & 3) + line : 4 * line + (k & 3))
input_cell      function round, line, k = cell(round, line, k - line - type(round))

; How far a row of the specification's key n has turned since key 0 or 1, and what has been added to its bytes.
step_turns      function n, row = (n + 1 >> 1 ^ row) & 1 ? 0 : 1 + (n + row / 2) % 3
turns_since     function n, row = n < 2 ? 0 : turns_since(n - 2, row) + step_turns(n - 2, row)
added_since     function n, row = n < 2 ? 0 : added_since(n - 2, row) ^ (step_turns(n - 2, row) ? 0 : 1 << n / 2 - 1)

; Byte i of a row of the key of `round` is byte i + key_turn of the kept row, XOR key_constant.
key_number      function round = DECRYPT ? ROUNDS - round : round
row_turns       function round, row = turns_since(key_number(round), row)
key_turn        function round, row = (DECRYPT ? row + type(round) + row_turns(round, row) : -row_turns(round, row)) & 3
key_constant    function round, row = added_since(key_number(round), row)

; Kept row n is row n % 4 of matrix n / 4. It comes from pi of the key bytes n, n + 8 and so on: output i, with
; `root` added and through S-box i, is byte i - schedule_turn of the row.
schedule_turn   function n = n + n / 4 & 3
root            function n, i = root_row(n / 4, i - schedule_turn(n) & 3) >> 8 * (n & 3) & $FF
root_row        function matrix, row = matrix ? Q_ROWS[row] : P_ROWS[row]

substitute_0    function n = S0[n]
substitute_1    function n = S1[n]
sbox            function k = k & 1 ? s1 : s0

; A ^= a constant, if it is not zero.
add_constant macro value
        if      value
        eor     #value
        endif
        endm
