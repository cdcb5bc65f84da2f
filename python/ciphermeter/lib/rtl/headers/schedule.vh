// The header of cipher_schedule. An unrolled schedule takes one cycle, and the others as many as they need.
/* verilator lint_off UNUSED */  // no schedule needs all of this
#(
    parameter KEY_BITS     = 128,
    parameter SBOX_STYLE   = 0,
    parameter ARCHITECTURE = `UNROLLED,
    parameter COUNT        = `SUBKEYS    // all subkeys, or if iterative those of this cycle's rounds
) (
    input                           clk_i,
    input                           rst_i,
    input  [          KEY_BITS-1:0] key_i,
    input                           key_valid_i,
    output                          busy_o,
    output [COUNT*`SUBKEY_BITS-1:0] subkeys_o,       // the first is the least significant
    output [       `OUTER_BITS-1:0] outer_o,

    // Only an iterative core drives or heeds these.
    input                           start_i,         // a block starts
    input                           running_i,       // rounds are being done
    input                           decrypt_i,
    input  [                   6:0] round_i,
    input                           next_decrypt_i,  // the same two for the next cycle
    input  [                   6:0] next_round_i,
    output                          rehearse_o       // asks for an encryption whose answer is dropped
);
/* verilator lint_on UNUSED */
