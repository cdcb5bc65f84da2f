"""The files of the 1998 AES submissions, and Gladman's, which have the same fields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath

from ciphermeter.vectors.case import Case, Mode
from ciphermeter.vectors.text import Field, VectorText, complete, mode_named

MONTE_CARLO_STEPS = 10_000

_OTHER_NAMES = {"plaintext": "pt", "plain": "pt", "ciphertext": "ct", "cipher": "ct"}


def recognises(text: VectorText) -> bool:
    return text.has("KEY *[=:]") and text.has("(PT|CT|plain|cipher)(text)? *[=:]")


def read(text: VectorText) -> Iterator[Case]:
    """A field keeps its value until it is given again, so the work lies in telling where a record ends."""
    fields = [replace(field, name=_OTHER_NAMES.get(field.name, field.name)) for field in text.fields()]
    first_key = next((field.line for field in fields if field.name == "key"), 1)
    header = " ".join(text.text.split("\n")[: first_key - 1])
    name = PurePath(text.file).name
    is_chain = re.search(r"monte carlo|_[ed]_m\b", f"{header} {name}", re.IGNORECASE) is not None
    mode = mode_named(header, name)
    block_size = next((field.value for field in fields if field.name == "blocksize"), "")
    block_bits = int(block_size) if re.fullmatch("[0-9]{1,4}", block_size) else None

    values: dict[str, bytes] = {}
    for record in _records(fields):
        new = {field.name: text.hex(field) for field in record.fields}
        given = list(new)
        repeats_a_result = len(new) == 1 and new.items() <= values.items()
        values |= new
        states_common_fields = record.before_numbered or not {"pt", "ct"} & set(given)
        if not record.numbered and (states_common_fields or repeats_a_result):
            continue
        if len(given) < 2 or given[-1] not in ("pt", "ct"):
            raise text.error(record.line, "this record is not complete")
        key, plaintext, ciphertext = complete(text, record.line, values, ("key", "pt", "ct"))
        case = Case(key, plaintext, ciphertext, text.place(record.line), block_bits=block_bits)
        is_cbc = mode == "CBC" or (not mode and "iv" in values)
        if is_cbc:
            case = replace(case, mode=Mode.CBC, iv=complete(text, record.line, values, ("iv",))[0])
        if mode not in ("", "ECB", "CBC"):
            case = replace(case, unusable=f"it is for {mode} mode; ECB and CBC are checked")
        yield _as_chain(case, decrypting=given[-1] == "pt") if is_chain else case


@dataclass
class _Record:
    line: int
    numbered: bool
    fields: list[Field]
    before_numbered: bool = False


def _records(fields: list[Field]) -> list[_Record]:
    """Cut at each `I=`, `TEST=` or `KEYSIZE=`, at a field given twice, and once both texts are there."""
    records = [_Record(1, False, [])]
    for field in fields:
        given = {known.name for known in records[-1].fields}
        if field.name in ("i", "test", "count") and field.value[:1].isdigit():
            records[-1].before_numbered = not {"pt", "ct"} <= given
            records.append(_Record(field.line, True, []))
        elif field.name == "keysize":
            records.append(_Record(field.line, False, []))
        elif field.name in ("key", "iv", "pt", "ct"):
            if field.name in given or {"pt", "ct"} <= given:
                records.append(_Record(field.line, False, []))
            records[-1].fields.append(field)
    return [record for record in records if record.fields or record.numbered]


def _as_chain(case: Case, decrypting: bool) -> Case:
    cbc_rule = Mode.CBC_DECRYPT_CHAIN_1998 if decrypting else Mode.CBC_ENCRYPT_CHAIN
    rule = cbc_rule if case.mode is Mode.CBC else Mode.ECB_CHAIN
    return replace(case, mode=rule, steps=MONTE_CARLO_STEPS, direction="decrypt" if decrypting else "encrypt")
