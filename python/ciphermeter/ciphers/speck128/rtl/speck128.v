// Speck with 64-bit words and two of them as the key.
`define WORD_BITS 64
`define ROUNDS 32
`include "../../speck64/rtl/family.vh"
