"""The 68HC05 firmware for Rijndael, Crypton and Twofish keeps to its bytes and cycles, on real parts too."""

import functools

import pytest

import ciphermeter as cm
from ciphermeter import papers
from support import need_shared

KEATING = {row["row"]: row for row in papers.table("keating")}
ROWS = ("Rijndael", "Rijndael-d", "Crypton", "Twofish")


def measured(cipher, implementation, **selection):
    rows = cm.measure(cipher, targets="hc05", implementations=implementation, workers=1, **selection)
    assert rows and all(row.status == "ok" for row in rows), [row.reason for row in rows]
    assert all(row.keeps_key and row.timing in ("constant-flow", "balanced") for row in rows)
    return rows


@functools.cache
def rival(name, implementation):
    paper = KEATING[name]
    (row,) = measured(paper["cipher"], implementation, operations=paper["operation"], key_bits=128)
    return row.figures


@pytest.mark.parametrize(("name", "cycles"), [*zip(ROWS, (8_720, 9_425, 9_696, 22_942), strict=True)])
def test_keatings_row_is_beaten_within_its_memory(name, cycles):
    paper, ours = KEATING[name], rival(name, "compact")
    assert ours["ram_bytes"] <= paper["ram_total"] and ours["rom_bytes"] <= paper["rom_total"]
    assert ours["cycles_block"] <= cycles < paper["cycles_run"]
    assert ours["cycles_block"] + ours["cycles_schedule"] < paper["cycles_run"] + paper["cycles_schedule"]


@pytest.mark.parametrize(("name", "cycles"), [*zip(ROWS, (4_654, 5_258, 6_182, 10_870), strict=True)])
def test_fast(name, cycles):
    ours = rival(name, "fast")
    assert ours["timing"] == "constant-flow" and ours["cycles_block"] <= cycles
    assert ours["ram_bytes"] <= 224 and ours["rom_bytes"] <= 7744


def test_cryptons_profile_names_its_bit_permutation():
    block = rival("Crypton", "compact")["profile"]["block"]
    (pi,) = (entry for entry in block["routines"] + block["macros"] if entry["name"] == "pi")
    assert pi["inclusive"] == pi["exclusive"] > 0


def test_fast_twofish_holds_the_longest_key_in_224_bytes():
    (row,) = measured("twofish", "fast", key_bits=256, operations="decrypt")
    assert row.ram_bytes <= 224


@pytest.mark.parametrize(
    ("cipher", "implementation", "key_bits", "part"),
    [
        ("rijndael", "compact", 128, "mc68hc705kj1"),
        ("crypton", "compact", 256, "mc68hc05sc41"),
        ("twofish", "compact", 256, "mc68hc05sc41"),
        # These two need the part's RAM above page zero.
        ("rijndael", "fast", 128, "mc68hc705c8a"),
        ("twofish", "fast", 256, "mc68hc705c8a"),
    ],
)
def test_both_directions_run_on_a_tight_part(cipher, implementation, key_bits, part):
    assert len(measured(cipher, implementation, key_bits=key_bits, options={"part": part})) == 2


@pytest.mark.parametrize(
    ("cipher", "vectors"),
    [("rijndael", "nist/ecb_tbl.txt"), ("crypton", "crypton.vectors"), ("twofish", "nist/ECB_TBL.TXT")],
)
def test_the_submitters_vectors(cipher, vectors):
    path = need_shared(f"ciphers/{cipher}/vectors/{vectors}")
    checks = cm.check(cipher, targets="hc05", vectors=path, workers=1)
    assert {check.implementation for check in checks} == {"compact", "fast"}
    assert all(check.status == "ok" and check.ran >= 49 for check in checks), checks
