// What all sizes of Simon have in common. A state is {x, y}. SEQUENCE is z, with its first bit as bit 0.
`define BLOCK_BITS (2 * `WORD_BITS)
`define SUBKEY_BITS `WORD_BITS
`define WALK_BITS KEY_BITS
`define LITTLE_ENDIAN 1
`define SHARED_ROUNDS 1

`include "rtl/cores.vh"
`include "rtl/words.vh"
`include "rtl/plain/cipher_key_entry.v"
`include "rtl/walk/cipher_schedule.v"
`include "simon_feistel.v"
`include "simon_key_word.v"
`include "cipher_round.v"
`include "cipher_edge.v"
`include "cipher_key_step.v"
