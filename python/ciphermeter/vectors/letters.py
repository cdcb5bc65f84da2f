"""Lists of `k:`, `p:` and `c:` lines."""

from collections.abc import Iterator

from ciphermeter.vectors.case import Case
from ciphermeter.vectors.text import VectorText, records


def recognises(text: VectorText) -> bool:
    return text.has("k *[:=]") and text.has("[pc] *[:=]")


def read(text: VectorText) -> Iterator[Case]:
    for line, _, (key, plaintext, ciphertext) in records(text, ("k", "p", "c")):
        yield Case(key, plaintext, ciphertext, text.place(line))
