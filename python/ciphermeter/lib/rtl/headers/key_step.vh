// The header of cipher_key_step. From the walk's state before a round it gives that round's subkey and the
// state after it. When decrypting it takes the state after the round, and gives the one before.
/* verilator lint_off UNUSED */  // no cipher needs all of this
`include "rtl/headers/place.vh"
(
    input                     decrypt_i,
    input  [             6:0] round_i,
    input  [  `WALK_BITS-1:0] walk_i,
    output [  `WALK_BITS-1:0] walk_o,
    output [`SUBKEY_BITS-1:0] subkey_o
);
`include "rtl/headers/numbers.vh"
/* verilator lint_on UNUSED */
