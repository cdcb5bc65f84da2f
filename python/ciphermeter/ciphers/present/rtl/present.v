// PRESENT with a key of 80 or 128 bits.
`define BLOCK_BITS 64
`define ROUNDS 31
`define SUBKEYS 32
`define SUBKEY_BITS 64
`define WALK_BITS KEY_BITS
`define SBOX 64'hc56b_90ad_3ef8_4712

`include "rtl/cores.vh"
`include "rtl/sbox_layer.v"
`include "rtl/words.vh"
`include "rtl/plain/cipher_edge.v"
`include "rtl/plain/cipher_key_entry.v"
`include "rtl/walk/cipher_schedule.v"
`include "present_layers.v"
`include "cipher_round.v"
`include "cipher_key_step.v"
