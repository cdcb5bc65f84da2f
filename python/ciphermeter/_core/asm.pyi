"""Types of the Rust module `asm`."""
