"""What the two Z80 targets measure, on a cipher that XORs a two-byte key into the block."""

import pytest

import ciphermeter as cm
from asm_support import statements
from z80_support import COPROCESSOR

MANIFEST = """
format = 1
block_bits = 16
key_bits = 16
rounds = 1
known_answers = ["0ff0 1234 1dc4", "8001 0000 8001"]

[[assembly]]
name = "only"
cpu = "{cpu}"
files = ["toy.s"]
"""
XOR = "ld a,l / xor e / ld l,a / ld a,h / xor d / ld h,a / ld (block),hl"
PLAIN = f"ld de,(key) / ld hl,(block) / {XOR}"


def measure(folder, body, cpu="z80", **choices):
    places = ("CRAM_HIGH", "CRAM_LOW") if cpu == "z80-cop" else ("RAM_START + 64", "RAM_START + 66")
    header = f"key: equ {places[0]} / block: equ {places[1]} / spare: equ RAM_START / org ROM_START"
    (folder / "cipher.toml").write_text(MANIFEST.format(cpu=cpu))
    (folder / "toy.s").write_text(
        COPROCESSOR * (cpu == "z80-cop") + statements(f"{header} / run: {body} / ret")
    )
    return [result.to_json() for result in cm.measure(folder, targets=cpu, workers=1, cache=False, **choices)]


@pytest.mark.parametrize(
    ("body", "second_bank", "interrupts_off"),
    [
        (PLAIN, False, False),
        (f"exx / {PLAIN}", True, False),
        (f"ex af,af' / {PLAIN}", True, False),
        # A stack frame, as compilers make one, is safe.
        (f"ld hl,-4 / add hl,sp / ld sp,hl / {PLAIN} / pop af / pop af", False, False),
        (f"ld (spare),sp / ld sp,key / pop de / pop hl / ld sp,(spare) / {XOR}", False, True),
        (f"ld de,(key) / push de / pop hl / dec sp / dec sp / pop de / ld hl,(block) / {XOR}", False, True),
    ],
)
def test_what_a_routine_needs_is_measured(tmp_path, body, second_bank, interrupts_off):
    (row,) = measure(tmp_path, body)
    assert row["status"] == "ok", row
    assert (row["uses_second_bank"], row["needs_interrupts_off"]) == (second_bank, interrupts_off)
    assert "model" not in row


@pytest.mark.parametrize("part", ["default", "t6n55"])
def test_the_coprocessors_figures(tmp_path, part):
    body = "push af / cop COP_XOR, 2, block, key / cop_start / cop_start / pop af"
    rows = measure(tmp_path, body, "z80-cop", options={"part": part}, sweep=True)
    assert len(rows) > 1
    for row in rows:
        assert row["cycles_block"] == 11 + 89 + 11 + 11 + 10 + 10 + 3 * row["options"]["command_cycles"]
        assert (row["commands"], row["ram_internal"], row["ram_external"], row["ram_bytes"]) == (3, 10, 2, 12)
        assert row["model"] == "the coprocessor"


def test_a_malformed_command_is_a_failed_row_with_its_line(tmp_path):
    (row,) = measure(tmp_path, "cop COP_XOR, 2, block, block", "z80-cop")
    assert row["status"] == "failed"
    assert "toy.s:6" in row["reason"] and "each half" in row["reason"]


def test_code_cannot_modify_itself(tmp_path):
    (row,) = measure(tmp_path, f"ld (run),a / {PLAIN}")
    assert row["status"] == "failed" and "write to ROM" in row["reason"]


def test_code_that_is_written_into_ram_is_reported(tmp_path):
    (row,) = measure(tmp_path, f"ld a,$C9 / ld (spare),a / call spare / {PLAIN}")
    assert "RAM" in " ".join([row.get("reason", ""), *row.get("warnings", [])])
