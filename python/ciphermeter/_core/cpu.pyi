"""Types of the Rust module `cpu`."""
