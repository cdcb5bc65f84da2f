"""Types of the Rust module `dwarf`. Damaged debug information raises `ValueError`."""

from collections.abc import Mapping, Sequence

def lines(
    sections: Mapping[str, bytes], little_endian: bool, ends_from_zero: Sequence[int]
) -> list[tuple[int, int, str, int, list[tuple[str, str, int, int]]]]:
    """Give each line's first address, its end, its file and number, and the inlined calls that led to it."""
