// GIFT-128. A subkey is {U, V}.
`define BLOCK_BITS 128
`define ROUNDS 40
`define SUBKEY_BITS 64
`define WALK_BITS 128

`include "rtl/cores.vh"
`include "rtl/sbox_layer.v"
`include "rtl/words.vh"
`include "rtl/plain/cipher_edge.v"
`include "rtl/plain/cipher_key_entry.v"
`include "rtl/walk/cipher_schedule.v"
`include "gift_layers.v"
`include "cipher_round.v"
`include "cipher_key_step.v"
