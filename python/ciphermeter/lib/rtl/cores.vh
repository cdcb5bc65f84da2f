// The three architectures. A cipher states its shape in macros, includes this file, and then supplies the
// modules cipher_round, cipher_edge and cipher_schedule. docs/circuits.md describes the contract.
//
// BLOCK_BITS, ROUNDS and SUBKEY_BITS (a round's share of the key) are required. Any may depend on KEY_BITS.

// ROUNDS, or ROUNDS + 1 if the exit takes a subkey too. Decryption takes them last first.
`ifndef SUBKEYS
`define SUBKEYS `ROUNDS
`endif

// The key material that belongs to no one round, such as whitening keys.
`ifndef OUTER_BITS
`define OUTER_BITS 1
`endif

// 1 hands keys and blocks to the cipher with byte 0 as the least significant.
`ifndef LITTLE_ENDIAN
`define LITTLE_ENDIAN 0
`endif

// 1 unrolls one chain of rounds for both directions, where 0 builds a chain for each.
`ifndef SHARED_ROUNDS
`define SHARED_ROUNDS 0
`endif

// Values of the parameter DIRECTION.
`define ENCRYPT 0
`define DECRYPT 1
`define BOTH 2

// Values of the parameter ARCHITECTURE.
`define UNROLLED 0
`define ITERATIVE 1
`define PIPELINED 2

`include "rtl/unrolled_core.v"
`include "rtl/iterative_core.v"
`include "rtl/pipelined_core.v"
