"""LibTomCrypt's `cipher_tv.txt`, a list of outputs: each is the next input and, repeated, the next key."""

import re
from collections.abc import Iterator

from ciphermeter.vectors.case import Case
from ciphermeter.vectors.text import Field, VectorText


def recognises(text: VectorText) -> bool:
    return text.has("Cipher: ") and text.has(r"Key Size: \d+ bytes")


def read(text: VectorText) -> Iterator[Case]:
    algorithm, key, plaintext = "", b"", b""
    for number, line in text.lines():
        if found := re.fullmatch("Cipher: (.*)", line, re.IGNORECASE):
            algorithm = found[1]
        elif found := re.fullmatch(r"Key Size: (\d{1,3}) bytes", line, re.IGNORECASE):
            key, plaintext = _counting(int(found[1])), b""
        elif key and (found := re.fullmatch(r"\d+: (.*)", line)):
            ciphertext = text.hex(Field(number, "output", found[1]))
            plaintext = plaintext or _counting(len(ciphertext))
            yield Case(key, plaintext, ciphertext, text.place(number), algorithm=algorithm)
            key, plaintext = (ciphertext * len(key))[: len(key)], ciphertext


def _counting(length: int) -> bytes:
    return bytes(index % 256 for index in range(length))
