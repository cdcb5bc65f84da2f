// What DES and Triple DES have in common. ROUNDS and KEYS tell them apart.
`define BLOCK_BITS 64
`define SUBKEY_BITS 48
`define WALK_BITS (56 * `KEYS)
`define CYCLIC_WALK 1
`define SHARED_ROUNDS 1

`include "rtl/cores.vh"
`include "rtl/lookup.v"
`include "rtl/word_xor.v"
`include "rtl/words.vh"
`include "rtl/walk/cipher_schedule.v"
`include "des_select.v"
`include "des_feistel.v"
`include "cipher_round.v"
`include "cipher_edge.v"
`include "cipher_key_entry.v"
`include "cipher_key_step.v"
