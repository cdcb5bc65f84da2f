//! Assembly text to image, symbols and line map.

pub mod backend;
pub mod dialect;
pub mod token;
pub mod z80;
