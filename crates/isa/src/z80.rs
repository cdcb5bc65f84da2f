//! The Z80 opcode table.
