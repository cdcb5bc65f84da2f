"""The assembly for the AVR and the Cortex-M0 keeps to its cycles, and builds with GCC or Clang."""

import json

import pytest

import ciphermeter as cm
from cross_support import need_compiler

OPERATIONS = ("encrypt", "decrypt")


def rows_of(cipher, cpu, implementation="assembly", compiler="gcc", **selection):
    need_compiler(cpu, compiler)
    options = {"cross_cc": compiler, **selection.pop("options", {})}
    selection.update(targets=cpu, implementations=implementation, key_bits=128, options=options)
    rows = list(cm.measure(cipher, workers=1, **selection))
    for row in rows:
        assert row.status == "ok", row.reason
        assert row.timing == "constant-flow" and row.keeps_key and "warnings" not in row.figures
    return rows


@pytest.mark.parametrize(
    ("cipher", "cpu", "block", "schedules"),
    [
        # FELICS's fastest take 2,835 and 997 cycles to encrypt on the AVR.
        ("rijndael", "avr", 2076, {"encrypt": 821, "decrypt": 1594}),
        ("speck64", "avr", 980, {"encrypt": 930, "decrypt": 930}),
        ("rijndael", "cortex-m0", 1043, {"encrypt": 406, "decrypt": 878}),
        ("speck64", "cortex-m0", 194, {"encrypt": 230, "decrypt": 230}),
    ],
)
@pytest.mark.parametrize(("operation", "compiler"), [("encrypt", "gcc"), ("decrypt", "clang")])
def test_cycles(cipher, cpu, block, schedules, operation, compiler):
    (row,) = rows_of(cipher, cpu, compiler=compiler, operations=operation)
    assert row.figures["cycles_block"] <= block
    assert row.figures["cycles_schedule"] <= schedules[operation]


def test_looped_speck_is_small_and_nearly_as_fast():
    rows = rows_of("speck64", "avr", options={"LOOPED": 1, "part": "atmega328p"})
    assert len(rows) == len(OPERATIONS)
    for row in rows:
        assert row.figures["rom_bytes"] <= 466 and row.figures["cycles_block"] <= 1007


def test_aes_beats_the_compiled_c_on_the_cortex_m0():
    (compiled,) = rows_of("rijndael", "cortex-m0", "portable", operations="encrypt")
    (assembly,) = rows_of("rijndael", "cortex-m0", operations="encrypt")
    assert compiled.figures["cycles_block"] >= 1.3 * assembly.figures["cycles_block"]


@pytest.mark.parametrize(("cipher", "options"), [("rijndael", {}), ("speck64", {"LOOPED": 1})])
@pytest.mark.parametrize("operation", OPERATIONS)
def test_subkeys_may_cross_a_page_on_the_avr(tmp_path, cipher, options, operation):
    """The loops end on the low byte of a pointer, and decryption starts from the far end."""
    need_compiler("avr")
    selection = {"implementation": "assembly", "operation": operation, "key_bits": 128, "options": options}
    cm.export(cipher, target="avr", output=tmp_path, ram=0x8001C3, **selection)
    contract = json.loads((tmp_path / "contract.json").read_text())
    assert contract["key"] == 0x8001C3 and contract["timing"] == "constant-flow"
