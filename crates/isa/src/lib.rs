//! Opcode tables: the one source of encodings and timings for assembler, decoder and simulator.

pub mod hc05;
pub mod z80;
