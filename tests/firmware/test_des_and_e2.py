"""DES on the 68HC05, and DES, Triple DES and E2 on the Z80: their budgets, and what random inputs miss."""

import itertools
import random
import shutil

import pytest

import ciphermeter as cm
from ciphermeter import papers
from support import ROOT

CIPHERS = ROOT / "python/ciphermeter/ciphers"
KEATING = {row["cipher"]: row for row in papers.table("keating")}
SANO = {row["cipher"]: row for row in papers.table("sano")}
MASK = 0xFFFFFFFF


def figures(cipher, target, implementation, operation="encrypt", key_bits=None, **options):
    (row,) = cm.measure(
        cipher,
        targets=target,
        implementations=implementation,
        operations=operation,
        key_bits=key_bits or SANO[cipher]["key_bits"],
        options=options,
        workers=1,
    )
    assert row.status == "ok", row.reason
    assert row.keeps_key and row.timing == "constant-flow" and not row.figures.get("needs_interrupts_off")
    return {**row.figures, "cycles": row.figures["cycles_schedule"] + row.figures["cycles_block"]}


@pytest.mark.parametrize("operation", ["encrypt", "decrypt"])
def test_compact_des_beats_keating_within_his_memory(operation):
    paper, ours = KEATING["des"], figures("des", "hc05", "compact", operation, part="mc68hc05sc41")
    assert ours["ram_bytes"] <= paper["ram_total"] and ours["rom_bytes"] <= paper["rom_total"]
    assert ours["cycles_block"] <= 11_200 < paper["cycles_run"]
    assert ours["cycles_schedule"] < paper["cycles_schedule"]


def test_fast_des_on_the_hc05():
    ours = figures("des", "hc05", "fast")
    assert ours["ram_bytes"] <= 224 and ours["rom_bytes"] <= 7744 and ours["cycles_block"] <= 7_200


@pytest.mark.parametrize(
    ("cipher", "target", "operation", "ram", "cycles"),
    [
        ("des", "z80", "decrypt", None, 74_000),
        ("tdes", "z80", "encrypt", 26, 222_000),  # The paper's 17 bytes cannot hold two keys and a block.
        ("e2", "z80", "decrypt", None, 60_000),
        ("e2", "z80-cop", "encrypt", None, 41_000),
    ],
)
def test_compact_fits_sanos_memory(cipher, target, operation, ram, cycles):
    paper, ours = SANO[cipher], figures(cipher, target, "compact", operation, part="t6n55")
    assert ours["ram_bytes"] <= (ram or paper["ram_total"]) and ours["rom_bytes"] <= paper["rom_total"]
    assert ours["cycles"] <= cycles


@pytest.mark.parametrize(
    ("cipher", "plain", "helped"), [("des", 24_500, 18_500), ("tdes", 60_000, 48_000), ("e2", 44_500, 34_000)]
)
def test_fast_on_the_z80(cipher, plain, helped):
    assert figures(cipher, "z80", "fast", part="t6n55")["cycles"] <= plain
    assert figures(cipher, "z80-cop", "fast", part="t6n55")["cycles"] <= helped


def test_the_coprocessors_des_schedule_with_full_and_empty_rings(tmp_path):
    """A product modulo 256^28 - 1 would go wrong first where C or D is all ones or all zeros."""
    block, des = bytes(range(8)), cm.cipher("des")
    keys = map(bytes.fromhex, ["00" * 8, "ff" * 8, "e0e0e0e0f1f1f1f1", "1f1f1f1f0e0e0e0e"])
    vectors = tmp_path / "weak.txt"
    vectors.write_text(
        "".join(f"{key.hex()} {block.hex()} {des.encrypt(key, block).hex()}\n" for key in keys)
    )
    (check,) = cm.check(
        "des", targets="z80-cop", implementations="fast", operations="encrypt", vectors=vectors, workers=1
    )
    assert (check.status, check.ran) == ("ok", 4), check.reason


STAGES_ALONE = """
        include "e2/z80/common.inc"
        include "e2/z80/{stages}-stages.inc"
        org     ROM_START
        {tables}
        for     j, 0, 15
factor\\j equ factor(j)
divisor\\j equ divisor(j)
        endfor
multiply prepare_stages
        input_stage
        ret
divide  output_stage
        ret
"""


@pytest.mark.parametrize(("stages", "tables"), [("square", "stage_tables"), ("multiple", "")])
def test_e2s_products_and_quotients_with_long_carries(tmp_path, stages, tables):
    shutil.copytree(CIPHERS / "e2", tmp_path / "e2")
    source = tmp_path / "stages.s"
    source.write_text(STAGES_ALONE.format(stages=stages, tables=tables))
    defines = {"RAM_START": 0xC000, "ROM_START": 0, "KEY_BITS": 128, "DECRYPT": 0}
    program, machine = cm.assemble(source, "z80", defines), cm.Machine("z80")
    for address, content in program.segments:
        machine.write(address, content)
    symbols = program.symbols

    def words(name):
        content = machine.read(symbols[name], 16)
        return [int.from_bytes(content[i : i + 4]) for i in range(0, 16, 4)]

    def joined(numbers):
        return b"".join(number.to_bytes(4) for number in numbers)

    edges = [int.from_bytes(bytes(word)) for word in itertools.product((0, 1, 0x80, 0xFE, 0xFF), repeat=4)]
    chance = random.Random(2)
    for _ in range(500):
        x, factors, divisors = (chance.choices(edges, k=4) for _ in range(3))
        for name, subkey in (("factor", factors), ("divisor", divisors)):
            for j, byte in enumerate(joined(subkey)):
                machine.write(symbols[f"{name}{j}"], bytes([byte]))
        machine.write(symbols["block"], joined(x))
        machine.call(symbols["multiply"])
        assert words("work") == [a * (b | 1) & MASK for a, b in zip(x, factors, strict=True)]

        # Edges in the dividend, and then in the quotient.
        for dividends in (x, [a * (b | 1) & MASK for a, b in zip(x, divisors, strict=True)]):
            machine.write(symbols["work"], joined(dividends[2:] + dividends[:2]))
            machine.call(symbols["divide"])
            assert [q * (b | 1) & MASK for q, b in zip(words("block"), divisors, strict=True)] == dividends
