//! The 68HC05 opcode table.
