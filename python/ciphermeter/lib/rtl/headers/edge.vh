// The header of cipher_edge: what a block meets before its first round or, with EXIT set, after its last.
/* verilator lint_off UNUSED */  // no cipher needs all of this
#(
    parameter KEY_BITS  = 128,
    parameter DIRECTION = `BOTH,
    parameter EXIT      = 0
) (
    input                     decrypt_i,
    input  [`SUBKEY_BITS-1:0] subkey_i,   // at the exit only: the one that the rounds left over
    input  [ `OUTER_BITS-1:0] outer_i,
    input  [ `BLOCK_BITS-1:0] state_i,
    output [ `BLOCK_BITS-1:0] state_o
);
  wire decrypt = DIRECTION == `BOTH ? decrypt_i : DIRECTION == `DECRYPT;
  wire at_ciphertext = decrypt != (EXIT != 0);
/* verilator lint_on UNUSED */
