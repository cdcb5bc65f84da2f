"""The NESSIE project's files."""

import re
from collections.abc import Iterator

from ciphermeter.vectors.case import Case, Mode
from ciphermeter.vectors.text import Field, VectorText, complete


def recognises(text: VectorText) -> bool:
    return text.has(r"Set +\d+, *vector#")


def read(text: VectorText) -> Iterator[Case]:
    record: list[Field] = []
    for field in text.fields():
        if field.name == "hash":
            raise text.error(
                field.line, "this file holds hashes of whole messages, not single steps or blocks"
            )
        if field.name == "key" and record:
            yield from _cases(text, record)
            record = []
        if field.name in ("key", "plain", "cipher") or field.name.startswith("iterated"):
            record.append(field)
    if record:
        yield from _cases(text, record)


def _cases(text: VectorText, fields: list[Field]) -> Iterator[Case]:
    values = {field.name: text.hex(field) for field in fields}
    if len(values) < len(fields):
        raise text.error(fields[0].line, "the record after this one has no 'key'")
    key, plaintext, ciphertext = complete(text, fields[0].line, values, ("key", "plain", "cipher"))
    yield Case(key, plaintext, ciphertext, text.place(fields[0].line))
    for field in fields:
        if found := re.fullmatch(r"iterated +([1-9]\d{0,6}) +times", field.name):
            last, place = values[field.name], text.place(field.line)
            yield Case(key, plaintext, last, place, Mode.ECB_CHAIN, steps=int(found[1]), direction="encrypt")
