"""Botan's `.vec` files: `[Algorithm]`, then records of `Key`, `In` and `Out`."""

from collections.abc import Iterator

from ciphermeter.vectors.case import Case
from ciphermeter.vectors.text import VectorText, records


def recognises(text: VectorText) -> bool:
    return text.has(r"In *=") and text.has(r"Out *=")


def read(text: VectorText) -> Iterator[Case]:
    if not text.has("Key *=") or text.has("Nonce *="):
        raise text.error(
            1, "this is one of Botan's files for hashes or modes; only those for block ciphers are read"
        )
    for line, algorithm, (key, plaintext, ciphertext) in records(text, ("key", "in", "out")):
        yield Case(key, plaintext, ciphertext, text.place(line), algorithm=algorithm)
