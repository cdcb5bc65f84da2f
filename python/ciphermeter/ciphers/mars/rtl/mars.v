// MARS with its final key schedule. A state is {D, C, B, A}. Decrypting reverses the words, which turns the
// mixing rounds into those of encryption and leaves the core rounds nearly so.
`define BLOCK_BITS 128
`define ROUNDS 32
`define SUBKEY_BITS 64
`define OUTER_BITS 256
`define LITTLE_ENDIAN 1

`include "rtl/cores.vh"
`include "rtl/adder.v"
`include "rtl/lookup.v"
`include "rtl/multiplier.v"
`include "rtl/rotator.v"
`include "rtl/shift_store.v"
`include "rtl/hold_register.v"
`include "rtl/subkey_reader.v"
`include "rtl/words.vh"
`include "mars_sbox.v"
`include "mars_mixing.v"
`include "mars_keyed_round.v"
`include "mars_key_spread.v"
`include "mars_key_stir.v"
`include "mars_key_fix.v"
`include "mars_keys_at_once.v"
`include "mars_keys_in_turn.v"
`include "cipher_round.v"
`include "cipher_edge.v"
`include "cipher_schedule.v"
