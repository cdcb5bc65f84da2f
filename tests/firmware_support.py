"""Figures of the built-in firmware, the papers' rows that they are held to, and chosen keys as vectors."""

import functools

import ciphermeter as cm
from ciphermeter import papers

KEATING = {row["row"]: row for row in papers.table("keating")}
SANO = {row["cipher"]: row for row in papers.table("sano")}


@functools.cache
def figures(cipher, target, implementation, operation, key_bits, **options):
    """The figures of a row that is correct and proved, with `total` for the schedule and one block."""
    selection = {"implementations": implementation, "operations": operation, "key_bits": key_bits}
    (row,) = cm.measure(cipher, targets=target, options=options, workers=1, **selection)
    assert row.status == "ok", row.reason
    assert row.timing in ("constant-flow", "balanced")
    return {**row.figures, "total": row.figures["cycles_schedule"] + row.figures["cycles_block"]}


def z80_figures(cipher, target, implementation, operation="encrypt", key_bits=None, **options):
    """On Sano's chip, and at his key size unless another is given."""
    key_bits = key_bits or SANO[cipher]["key_bits"]
    ours = figures(cipher, target, implementation, operation, key_bits, part="t6n55", **options)
    assert ours["timing"] == "constant-flow"
    return ours


def write_vectors(folder, cipher, cases):
    """Write a vector file for pairs of key and block, with the answers of the cipher's C."""
    reference, path = cm.cipher(cipher), folder / "chosen.txt"
    path.write_text("".join(f"{k.hex()} {b.hex()} {reference.encrypt(k, b).hex()}\n" for k, b in cases))
    return path
