"""The byte orders in which vector files are found."""

from collections.abc import Callable
from dataclasses import replace

from ciphermeter.vectors.case import Case


def _words(value: bytes) -> list[bytes]:
    return [value[start : start + 4] for start in range(0, len(value), 4)]


ORDERS: dict[str, Callable[[bytes], bytes]] = {
    "plain": lambda value: value,
    "reversed": lambda value: value[::-1],
    "swapped-bytes": lambda value: b"".join(word[::-1] for word in _words(value)),
    "swapped-words": lambda value: b"".join(_words(value)[::-1]),
}

DESCRIPTIONS = {
    "plain": "in plain order",
    "reversed": "with all bytes reversed",
    "swapped-bytes": "with the bytes of each 32-bit word reversed",
    "swapped-words": "with the 32-bit words in reverse order",
}


def reordered(case: Case, order: str, block_bytes: int) -> Case:
    """Convert the key as a whole and the texts block by block. Each order is its own inverse."""
    convert = ORDERS[order]

    def by_block(text: bytes) -> bytes:
        return b"".join(
            convert(text[start : start + block_bytes]) for start in range(0, len(text), block_bytes)
        )

    plaintext, ciphertext = by_block(case.plaintext), by_block(case.ciphertext)
    return replace(
        case, key=convert(case.key), iv=convert(case.iv), plaintext=plaintext, ciphertext=ciphertext
    )
