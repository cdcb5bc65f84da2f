// Simon with 32-bit words and four of them as the key.
`define WORD_BITS 32
`define ROUNDS 44
`define SEQUENCE 62'h3c2ce51207a635db
`include "family.vh"
