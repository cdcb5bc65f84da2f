// Serpent, in its bitsliced description. A state is {X3, X2, X1, X0}.
`define BLOCK_BITS 128
`define ROUNDS 32
`define SUBKEYS 33
`define SUBKEY_BITS 128
`define WALK_BITS 256
`define LITTLE_ENDIAN 1

`include "rtl/cores.vh"
`include "rtl/lookup.v"
`include "rtl/words.vh"
`include "rtl/plain/cipher_edge.v"
`include "rtl/walk/cipher_schedule.v"
`include "serpent_sboxes.v"
`include "serpent_linear.v"
`include "serpent_prekeys.v"
`include "cipher_round.v"
`include "cipher_key_entry.v"
`include "cipher_key_step.v"
