// E2. The initial and final transformations count as rounds here, so that an iterative core needs their
// multipliers only once. Their subkeys are k13 and k16. The outer key is {k14, k15, 1 / k14, 1 / k15}.
`define BLOCK_BITS 128
`define ROUNDS 14
`define SUBKEY_BITS 128
`define OUTER_BITS 512
`define SHARED_ROUNDS 1

`include "rtl/cores.vh"
`include "rtl/hold_register.v"
`include "rtl/lookup.v"
`include "rtl/multiplier.v"
`include "rtl/setup_counter.v"
`include "rtl/shift_store.v"
`include "rtl/subkey_reader.v"
`include "rtl/words.vh"
`include "rtl/plain/cipher_edge.v"
`include "e2_sboxes.v"
`include "e2_linear.v"
`include "e2_feistel.v"
`include "e2_transform.v"
`include "e2_key_stir.v"
`include "e2_inverse_step.v"
`include "cipher_round.v"
`include "cipher_schedule.v"
