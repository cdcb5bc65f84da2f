// Simon with 64-bit words and two of them as the key.
`define WORD_BITS 64
`define ROUNDS 68
`define SEQUENCE 62'h3369f885192c0ef5
`include "../../simon64/rtl/family.vh"
