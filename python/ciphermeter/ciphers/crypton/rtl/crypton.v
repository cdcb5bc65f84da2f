// Crypton as submitted in 1998. A state is four rows of four bytes, with row 0 and column 0 as the least
// significant. Decrypting is the encryption procedure, with each subkey put through phi.
`define BLOCK_BITS 128
`define ROUNDS 12
`define SUBKEYS 13
`define SUBKEY_BITS 128
`define WALK_BITS 256
`define LITTLE_ENDIAN 1
`define SHARED_ROUNDS 1

`include "rtl/cores.vh"
`include "rtl/word_xor.v"
`include "rtl/words.vh"
`include "rtl/walk/cipher_schedule.v"
`include "crypton_sbox.v"
`include "crypton_gamma.v"
`include "crypton_pi.v"
`include "crypton_tau.v"
`include "crypton_phi.v"
`include "cipher_round.v"
`include "cipher_edge.v"
`include "cipher_key_entry.v"
`include "cipher_key_step.v"
