//! CPU simulators, their accounting, the profiler and the timing proof.
//!
//! A CPU is one module that implements [`cpu::Cpu`], and one line in [`registry`].

pub mod avr;
pub mod cortex_m0;
pub mod cpu;
pub mod hc05;
pub mod machine;
pub mod memory;
pub mod profile;
pub mod proof;
pub mod registry;
pub mod script;
pub mod value;
pub mod z80;
