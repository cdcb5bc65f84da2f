"""Crypto++'s `.txt` test files. Its `.dat` files are plain triples, which `plain.py` reads."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ciphermeter.vectors.case import Case, Mode
from ciphermeter.vectors.nist import MONTE_CARLO_STEPS
from ciphermeter.vectors.text import Field, VectorText

MONTE_CARLO_RECORDS = 400
MAX_VALUE_BYTES = 1 << 20


def recognises(text: VectorText) -> bool:
    return text.has("AlgorithmType *:")


def read(text: VectorText) -> Iterator[Case]:
    fields: dict[str, Field] = {}
    for field in VectorText(text.file, text.text.replace("\\\n", "\n")).fields():
        if field.name != "test":
            fields[field.name] = field
        else:
            yield _case(text, field, fields)


def _case(text: VectorText, test: Field, fields: dict[str, Field]) -> Case:
    def value(name: str) -> bytes:
        if name not in fields:
            raise text.error(test.line, f"no '{name}' comes before this test")
        return _bytes(text, fields[name])

    algorithm, _, mode = (fields["name"].value if "name" in fields else "/ECB").partition("/")
    case = Case(b"", b"", b"", text.place(test.line), algorithm=algorithm)
    if mode not in ("ECB", "CBC"):
        return replace(case, unusable=f"it is for {mode or 'no known'} mode; ECB and CBC are checked")
    if test.value not in ("Encrypt", "EncryptionMCT", "DecryptionMCT") or (
        mode == "CBC" and "MCT" in test.value
    ):
        return replace(case, unusable=f"Crypto++'s test '{test.value}' in {mode} mode is not supported")
    case = replace(case, key=value("key"), plaintext=value("plaintext"), ciphertext=value("ciphertext"))
    if test.value == "Encrypt":
        return replace(case, mode=Mode.CBC, iv=value("iv")) if mode == "CBC" else case
    chain = replace(case, mode=Mode.ECB_CHAIN, steps=MONTE_CARLO_STEPS, rekeyings=MONTE_CARLO_RECORDS)
    return replace(chain, direction="encrypt" if test.value == "EncryptionMCT" else "decrypt")


def _bytes(text: VectorText, field: Field) -> bytes:
    """Read hex or quoted text, repeated N times after a prefix `rN`."""
    repeats, value = 1, field.value
    if found := re.match(r"r(\d{1,9}) +(.*)", value):
        repeats, value = int(found[1]), found[2]
    quoted = re.fullmatch('"(.*)"', value)
    data = quoted[1].encode() if quoted else text.hex(replace(field, value=value))
    if len(data) * repeats > MAX_VALUE_BYTES:
        raise text.error(field.line, f"{field.name} has more than {MAX_VALUE_BYTES:,} bytes")
    return data * repeats
