//! Liberty files, and the flattening, buffering, timing and simulation of netlists.
