// Speck with 32-bit words and four of them as the key.
`define WORD_BITS 32
`define ROUNDS 27
`include "family.vh"
