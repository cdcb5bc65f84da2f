// Rijndael with 128-bit blocks. Byte 0 of a state, the top of column 0, is the most significant.
// SBOX_STYLE 0 builds the S-box from its table, and 1 from arithmetic in a tower of fields.
`define BLOCK_BITS 128
`define ROUNDS (KEY_BITS / 32 + 6)
`define SUBKEYS (`ROUNDS + 1)
`define SUBKEY_BITS 128
`define WALK_BITS KEY_BITS

// Twice the byte of x that starts at bit `low`, in the field.
`define DOUBLED(x, low) ({x[(low)+6:(low)], 1'b0} ^ 8'h1b & {8{x[(low)+7]}})

`include "rtl/cores.vh"
`include "rtl/sbox_layer.v"
`include "rtl/words.vh"
`include "rtl/plain/cipher_edge.v"
`include "rtl/plain/cipher_key_entry.v"
`include "rtl/walk/cipher_schedule.v"
`include "rijndael_tower_sbox.v"
`include "rijndael_unaffine.v"
`include "rijndael_sboxes.v"
`include "rijndael_mix.v"
`include "rijndael_compact_mix.v"
`include "rijndael_key_words.v"
`include "cipher_round.v"
`include "cipher_key_step.v"
