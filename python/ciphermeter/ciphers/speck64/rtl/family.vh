// What all sizes of Speck have in common. A state is {x, y}.
`define BLOCK_BITS (2 * `WORD_BITS)
`define SUBKEY_BITS `WORD_BITS
`define WALK_BITS KEY_BITS
`define LITTLE_ENDIAN 1

`include "rtl/cores.vh"
`include "rtl/adder.v"
`include "rtl/words.vh"
`include "rtl/plain/cipher_edge.v"
`include "rtl/plain/cipher_key_entry.v"
`include "rtl/walk/cipher_schedule.v"
`include "speck_mix.v"
`include "cipher_round.v"
`include "cipher_key_step.v"
