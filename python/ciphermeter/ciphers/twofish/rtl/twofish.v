// Twofish. A state is {D, C, B, A}. The outer key is the words of g, then the eight whitening keys.
`define BLOCK_BITS 128
`define ROUNDS 16
`define SUBKEY_BITS 64
`define OUTER_BITS (KEY_BITS / 2 + 256)
`define LITTLE_ENDIAN 1
`define SHARED_ROUNDS 1

`include "rtl/cores.vh"
`include "rtl/adder.v"
`include "rtl/adder3.v"
`include "rtl/lookup.v"
`include "rtl/setup_counter.v"
`include "rtl/shift_store.v"
`include "rtl/hold_register.v"
`include "rtl/words.vh"
`include "twofish_compact_q.v"
`include "twofish_q.v"
`include "twofish_mds.v"
`include "twofish_h.v"
`include "twofish_rs.v"
`include "twofish_feistel.v"
`include "twofish_subkeys.v"
`include "cipher_round.v"
`include "cipher_edge.v"
`include "cipher_schedule.v"
