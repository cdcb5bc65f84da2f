// RC6. A state is {D, C, B, A}. While decrypting it is kept one word further round, so that the words that
// go into the multipliers are in the same places in both directions.
`define BLOCK_BITS 128
`define ROUNDS 20
`define SUBKEY_BITS 64
`define OUTER_BITS 128
`define LITTLE_ENDIAN 1

`include "rtl/cores.vh"
`include "rtl/adder.v"
`include "rtl/adder3.v"
`include "rtl/rotator.v"
`include "rtl/setup_counter.v"
`include "rtl/shift_store.v"
`include "rtl/hold_register.v"
`include "rtl/subkey_reader.v"
`include "rtl/words.vh"
`include "rc6_quadratic.v"
`include "rc6_half_round.v"
`include "rc6_key_mix.v"
`include "cipher_round.v"
`include "cipher_edge.v"
`include "cipher_schedule.v"
