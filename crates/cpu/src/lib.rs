//! CPU simulators, their accounting, the profiler and the timing proof.
