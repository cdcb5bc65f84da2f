; How DES lies in bytes, for any 8-bit CPU. Bits and boxes count from 0 here, and bit 0 of a half is its top.
;
; A half is held rotated left by SKEW bits, which the source defines. With -1 or 3, every other S-box finds its inputs
; whole, in the top six bits of a byte. The box after it straddles two bytes, and its index is the low four bits of the
; one joined to the top two of the next. No bit has to be shifted: the tables and the subkeys use the same positions.

        include "constants.inc"

WHOLE_MASK      equ     %11111100
STRADDLING_MASK equ     %11001111

rotate_byte     function value, count = (value << (count & 7) | value >> 8 - (count & 7)) & $FF

; The position of a box's first input in its index. The others follow downward, and wrap round.
first_position  function box = 7 - (4 * box - 1 - SKEW & 7)
is_whole        function box = first_position(box) == 7
whole_box       function byte = 2 * byte + (SKEW + 1) / 4
straddling_box  function byte = whole_box(byte) + 1 & 7

; Which input of a box, 0 to 5, stands at a position of its index. The two positions left over give 6 and 7.
input_at        function box, position = first_position(box) - position & 7
position_of     function box, input = first_position(box) - input & 7

; The S-box for six input bits, and for an index.
substitute      function box, six = SBOXES[64 * box + (six & 32) + 16 * (six & 1) + (six >> 1 & 15)]
look_up         function box, index = substitute(box, rotate_byte(index, 7 - first_position(box)) >> 2)

; The S-box output, 0 to 31, that P brings to a position of a byte.
output_at       function byte, position = P[8 * byte + SKEW + 7 - position & 31] - 1

; Bit n of C and D, 0 to 55, was this one before they were rotated by `shift`.
before_shift    function n, shift = n / 28 * 28 + (n + shift) % 28
total_shift     function round = round < 0 ? 0 : SHIFTS[round] + total_shift(round - 1)

; The bit of C and D that an input of a box takes.
chosen_bit      function box, input = PC2[6 * box + input] - 1

; IP turns columns of bits into bytes, and the halves take the columns in turn, the right half first. This is the byte
; of the block that gives a position of every column. Rotating it left by `block_turn` first makes the skew.
block_byte      function position = position - SKEW & 7
block_turn      function position = 2 * (7 - position + SKEW >> 3)

; A permutation's `weights` hold, in byte i, where bit i of the input goes.
weigh           function weights, n = n == 0 ? 0 : (n & 1) * (weights & $FF) | weigh(weights >> 8, n >> 1)
WEIGHTS set     0
