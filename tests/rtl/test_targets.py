"""What the built-in circuits must reach, beside Ichikawa, Kasuya and Matsui's."""

import pytest

import ciphermeter as cm
from asic_support import library

# The paper's total of gates, and the component that each round puts on the critical path, with its count.
FINALISTS = {
    "mars": (2_935_754, "multiplier", 16),
    "rc6": (1_643_037, "multiplier", 20),
    "rijndael": (612_834, "table", 10),
    "serpent": (503_770, "table", 32),
    "twofish": (431_857, "table", 48),
}


def figures(cipher, implementation, **options):
    (row,) = cm.measure(cipher, targets="asic", implementations=implementation, key_bits=128, options=options)
    assert row.ok, row.reason
    return row.figures


@pytest.mark.parametrize("cipher", FINALISTS)
def test_an_unrolled_finalist_has_the_papers_path_in_fewer_gates(cipher):
    gates, component, count = FINALISTS[cipher]
    found = figures(cipher, "unrolled")
    assert found["gates"] < gates
    assert found["path_breakdown"][component]["count"] == count
    assert found["cycles_block"] == 1


@pytest.mark.parametrize(("cipher", "limit_ns"), [("rijndael", 32), ("rc6", 175)])
def test_unrolled_encryption_is_fast_on_a_real_library(cipher, limit_ns):
    found = figures(cipher, "unrolled", library=library("osu035"), wire_load=0)
    assert found["encrypt_path_ns"] <= limit_ns


def test_iterative_aes_is_small():
    assert figures("rijndael", "iterative-tower")["gates"] < 12_000
