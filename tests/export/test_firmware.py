"""Exported firmware, in other people's assemblers and emulator."""

import json
import subprocess
import sys

import bincopy
import pytest

import ciphermeter as cm
from asm_support import dasm, pasmo
from support import need_module
from toy_support import CIPHERTEXT, KEY, MANIFEST, PLAINTEXT, edit, write_toy

Z80_ENTRY = '\n[[assembly]]\nname = "table"\ncpu = "z80"\nfiles = "z80.s"\noperations = ["encrypt"]\n'
Z80 = """\
        org RAM_START
key     ds 8
block   ds 8
        org ROM_START
schedule ret
        align 256
same    for i, 0, 255
        db i
        endfor
run     ld ix,block+8
        ld h,high(same)
        for i, -8, -1
        ld l,(ix+i-8)
        ld a,(ix+i)
        add a,(hl)
        ld (ix+i),a
        endfor
        ret
"""


@pytest.fixture
def toy(tmp_path):
    folder = write_toy(tmp_path, manifest=MANIFEST + Z80_ENTRY)
    (folder / "z80.s").write_text(Z80)
    return folder


def export(toy, output, target="hc05", **choices):
    written = cm.export(toy, output, target=target, operation="encrypt", **choices)
    return written, json.loads((output / "contract.json").read_text())


def test_hc05_export_is_moved_and_all_its_forms_agree(toy, tmp_path):
    (toy / "ending.inc").write_text(" mul\n lda >key\n ldx #key\n lda <0,x\n rts\n align 4\n fcb 1,2\n")
    out = tmp_path / "mes données" / "out"
    written, contract = export(toy, out, ram=0x50, rom=0x1000)
    places = [contract[name] for name in ("origin", "key", "block", "schedule", "run")]
    assert places == [0x1000, 0x50, 0x58, None, 0x1000]
    assert (contract["ram"], contract["timing"], written.warnings) == ([[0x50, 0x5F]], "constant-flow", ())
    image = (out / "image.bin").read_bytes()
    assert dasm(tmp_path, (out / "firmware.s").read_text()) == image
    for name in ("image.hex", "image.s19"):
        records = bincopy.BinFile(str(out / name))
        assert (records.minimum_address, records.as_binary()) == (0x1000, image)
    assert "bytes of the key at $0050" in (out / "contract.txt").read_text()
    assert sorted(out.iterdir()) == list(written.files)


def test_z80_image_gives_our_answer_and_cycles_in_another_emulator(toy, tmp_path):
    _, contract = export(toy, tmp_path / "out", "z80", ram=0x8000, rom=0x4010)
    image = (tmp_path / "out/image.bin").read_bytes()
    assert (contract["origin"], contract["key"]) == (0x4010, 0x8000)
    assert pasmo(tmp_path, (tmp_path / "out/firmware.s").read_text()) == image

    machine = need_module("z80").Z80Machine()
    machine.set_memory_block(contract["origin"], image)
    steps = [("key", KEY, "schedule", "cycles_schedule"), ("block", PLAINTEXT, "run", "cycles_block")]
    for buffer, content, routine, cycles in steps:
        machine.set_memory_block(contract[buffer], bytes.fromhex(content))
        machine.set_memory_block(0xF000, b"\x34\x12")
        machine.sp, machine.pc, machine.ticks_to_stop = 0xF000, contract[routine], 10_000
        machine.set_breakpoint(0x1234)
        machine.run()
        assert (machine.pc, 10_000 - machine.ticks_to_stop) == (0x1234, contract[cycles])
    assert bytes(machine.memory[contract["block"] :][:8]).hex() == CIPHERTEXT


def test_the_figures_are_those_at_the_new_addresses(toy, tmp_path):
    _, near = export(toy, tmp_path / "near")
    _, far = export(toy, tmp_path / "far", ram=0x100)
    # Each of the loop's three accesses takes one more byte, and one more cycle.
    assert (far["rom_bytes"], far["cycles_block"]) == (near["rom_bytes"] + 3, near["cycles_block"] + 3 * 8)


def test_firmware_that_is_wrong_only_at_the_new_addresses_is_not_written(toy, tmp_path):
    edit(toy / "toy.s", "add key,x", "add $20,x")
    export(toy, tmp_path / "fine")
    with pytest.raises(cm.Failure):
        export(toy, tmp_path / "out", ram=0x50)
    assert not (tmp_path / "out").exists()


def test_firmware_that_ignores_the_addresses_is_not_written(toy, tmp_path):
    edit(toy / "toy.s", "ROM_START", "$200")
    with pytest.raises(cm.Error):
        export(toy, tmp_path / "out", rom=0x1000)


def test_a_leak_at_the_new_addresses_is_warned_of(toy, tmp_path):
    (toy / "ending.inc").write_text(" if key > $40\n brset 0,key,.done\n nop\n endif\n.done rts\n")
    assert not export(toy, tmp_path / "fine")[0].warnings
    written, contract = export(toy, tmp_path / "out", ram=0x50)
    assert contract["timing"] == "leaks" and "leaks" in written.warnings[0]


def test_nothing_is_replaced_unasked(toy, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    for name in ("image.hex", "notes"):
        (out / name).write_text("mine")
    command = [sys.executable, "-m", "ciphermeter", "export", toy, "-t", "hc05", "--operation", "encrypt"]
    refused = subprocess.run([*command, "--rom", "$400", "-o", out], capture_output=True, text=True)
    assert (refused.returncode, "--force" in refused.stderr) == (2, True)
    assert {path.name: path.read_text() for path in out.iterdir()} == {"image.hex": "mine", "notes": "mine"}
    subprocess.run([*command, "--rom", "$400", "-o", out, "--force"], check=True, capture_output=True)
    assert bincopy.BinFile(str(out / "image.hex")).minimum_address == 0x400
    assert (out / "notes").read_text() == "mine"


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"target": "hc05", "options": {"NOPS": [0, 1]}}, r"choose with --option NOPS \(0, 1\)"),
        ({"target": "hc05", "implementation": "lop"}, "did you mean 'loop'"),
        ({"target": "host", "ram": 0}, "only firmware"),
        ({"target": "asic"}, "no such implementation"),
        ({"target": "z80", "ram": 1 << 20}, "RAM at"),
    ],
)
def test_a_wrong_call_is_explained(toy, tmp_path, choices, cause):
    with pytest.raises(cm.InputError, match=cause):
        cm.export(toy, tmp_path / "out", **choices)


def test_a_source_that_ignores_the_address_is_not_exported_in_silence(toy, tmp_path):
    edit(toy / "toy.s", "org ROM_START", "org $2000")
    written, _ = export(toy, tmp_path / "out", rom=0x1000)
    assert "starts at $2000, not at $1000" in written.warnings[0]


def test_a_failure_at_other_addresses_is_put_down_to_them(toy, tmp_path):
    edit(toy / "z80.s", "schedule ret\n        align 256\n", "")
    with pytest.raises(cm.Failure, match="works at its usual addresses"):
        export(toy, tmp_path / "out", target="z80", rom=0x1234)
