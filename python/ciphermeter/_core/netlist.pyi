"""Types of the Rust module `netlist`."""
