// The header of cipher_round, which does one round or undoes it.
/* verilator lint_off UNUSED */  // no cipher needs all of this
`include "rtl/headers/place.vh"
(
    input                     decrypt_i,
    input  [             6:0] round_i,
    input  [`SUBKEY_BITS-1:0] subkey_i,
    input  [ `OUTER_BITS-1:0] outer_i,
    input  [ `BLOCK_BITS-1:0] state_i,
    output [ `BLOCK_BITS-1:0] state_o
);
`include "rtl/headers/numbers.vh"
/* verilator lint_on UNUSED */
