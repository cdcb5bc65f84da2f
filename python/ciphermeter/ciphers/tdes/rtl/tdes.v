// Triple DES with two or three keys.
`define ROUNDS 48
`define KEYS (KEY_BITS / 64)
`include "../../des/rtl/family.vh"
