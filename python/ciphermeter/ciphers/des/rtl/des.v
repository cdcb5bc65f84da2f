// DES. Triple DES is the same rounds and key steps, three times over.
`define ROUNDS 16
`define KEYS 1
`include "family.vh"
