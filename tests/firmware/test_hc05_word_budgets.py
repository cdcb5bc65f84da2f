"""The 68HC05 firmware for the ciphers of 32 and 64-bit words keeps to its bytes and cycles."""

import pytest

import ciphermeter as cm
from ciphermeter import papers

KEATING = {row["row"]: row for row in papers.table("keating")}
PROVED = ("constant-flow", "balanced")


def figures(cipher, implementation, operation="encrypt", **selection):
    operation, key_bits = ("compress", 160) if cipher == "sha1" else (operation, 128)
    selection.update(implementations=implementation, operations=operation, key_bits=key_bits)
    (row,) = cm.measure(cipher, targets="hc05", workers=1, **selection)
    assert row.status == "ok", row.reason
    assert row.keeps_key and row.timing in PROVED
    return row.figures


@pytest.mark.parametrize(
    ("name", "implementation", "aim"),
    [
        ("MARS", "small-ram", 220_000),
        ("MARS (2)", "compact", 26_500),
        ("RC6", "small-ram", 93_000),
        ("RC6 (2)", "compact", 27_500),
        ("Serpent", "compact", 97_000),
        ("SHA", "compact", 57_000),
    ],
)
def test_keatings_row_is_beaten_within_its_memory(name, implementation, aim):
    paper = KEATING[name]
    ours = figures(paper["cipher"], implementation)
    assert ours["ram_bytes"] <= paper["ram_total"] and ours["rom_bytes"] <= paper["rom_total"]
    assert ours["cycles_block"] <= aim < paper["cycles_run"]
    assert ours["cycles_block"] + ours["cycles_schedule"] < paper["cycles_run"] + paper["cycles_schedule"]

    profiled = [entry["name"] for kind in ("routines", "macros") for entry in ours["profile"]["block"][kind]]
    for remark in papers.table("keating-remarks"):
        if remark["row"] == name:
            assert all(profiled.count(part) == 1 for part in remark["our_names"].split()), remark


@pytest.mark.parametrize(
    ("cipher", "aim"),
    [
        ("mars-r1", 23_000),
        ("rc6", 24_000),
        ("serpent", 70_000),
        ("sha1", 35_000),
        ("cast256", 47_000),
        ("e2", 40_000),
        ("dfc", 28_000),
    ],
)
def test_fast(cipher, aim):
    ours = figures(cipher, "fast")
    assert ours["timing"] == "constant-flow"
    assert ours["ram_bytes"] <= 224 and ours["rom_bytes"] <= 7744 and ours["cycles_block"] <= aim


@pytest.mark.parametrize(
    ("cipher", "implementation", "part", "ram", "cycles"),
    [
        ("rc6", "small-ram", "mc68hc05sc41", 120, 96_000),
        ("serpent", "small-ram", "mc68hc05sc41", 63, 82_000),
        ("cast256", "compact", "mc68hc05sc41", 120, 83_000),
        ("e2", "compact", "mc68hc705p6a", 120, 66_000),
        ("dfc", "compact", "mc68hc705p6a", 160, 29_000),
        # These two have part of their subkeys above $FF.
        ("cast256", "large-ram", "mc68hc705c8a", 302, 21_000),
        ("e2", "large-ram", "mc68hc705c8a", 302, 9_500),
    ],
)
def test_decryption_on_a_part_with_little_to_spare(cipher, implementation, part, ram, cycles):
    ours = figures(cipher, implementation, "decrypt", options={"part": part})
    assert ours["ram_bytes"] <= ram and ours["cycles_block"] <= cycles
