"""Finished images from other toolchains."""

import subprocess

import pytest

import ciphermeter as cm
from cpu_support import TOY_LOOP_CYCLES, figures_of, toy
from support import need_program

SOURCE = """\
        .area DATA (ABS)
        .org 0x400
_key::  .ds 8
_block:: .ds 8
        .area CODE (ABS)
        .org 0x100
_run::  ldx #7
next:   lda _block,x
        add _key,x
        sta _block,x
        decx
        bpl next
        rts
"""
BY_ADDRESS = "symbols = { key = 0x400, block = 0x408, run = 0x100 }"
CYCLES = TOY_LOOP_CYCLES + 8 * 3 + 6
CODE = bytes.fromhex("ae07 d60408 db0400 d70408 5a 2af4 81")


def linked(folder, flag, suffix):
    (folder / "outside.s").write_text(SOURCE)
    for command in (
        ["sdas6808", "-o", "outside.rel", "outside.s"],
        ["sdld6808", flag, f"outside.{suffix}", "outside.rel"],
    ):
        subprocess.run([need_program(command[0]), *command[1:]], cwd=folder, check=True, capture_output=True)
    return (folder / f"outside.{suffix}").read_bytes()


def image_folder(parent, name, content, keys=BY_ADDRESS):
    folder = toy(parent, "rts", entry=f'[[image]]\nfiles = "{name}"\n{keys}')
    (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize(("flag", "suffix"), [("-i", "ihx"), ("-s", "s19"), ("-E", "elf")])
def test_sdccs_images_are_measured_at_their_own_addresses(tmp_path, flag, suffix):
    figures = figures_of(image_folder(tmp_path, f"toy.{suffix}", linked(tmp_path, flag, suffix)))
    found = [figures[name] for name in ("cycles_block", "ram_bytes", "rom_bytes", "timing")]
    assert found == [CYCLES, 16, len(CODE), "constant-flow"]


def test_a_binary_is_loaded_at_its_origin(tmp_path):
    assert (
        figures_of(image_folder(tmp_path, "toy.bin", CODE, f"origin = 0x100\n{BY_ADDRESS}"))["cycles_block"]
        == CYCLES
    )


def test_records_are_read_as_editors_save_them(tmp_path):
    saved = b"\xef\xbb\xbf" + linked(tmp_path, "-i", "ihx").lower().replace(b"\n", b" \r\n") + b"\r\n\x1a"
    assert figures_of(image_folder(tmp_path, "TOY.TXT", saved))["cycles_block"] == CYCLES


def test_an_image_is_proved_by_address(tmp_path):
    (tmp_path / "leak.bin").write_bytes(bytes.fromhex("3d80 2701 9d 81"))
    proof = cm.prove_file(tmp_path / "leak.bin", cpu="hc05", origin="$200", entry=0x200, secrets="80h:1")
    assert (proof.verdict, str(proof.places[0])) == ("leaks", "$0202")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.hex", b":01010000817D\n:01010100817D\n:00000001FF\n", "a.hex:2: not a valid Intel HEX line"),
        ("a.hex", b":01010000817D\n", "may have been cut short"),
        ("a.hex", b":01010000817D\n:00000001FF\n:01010000817D\n", "a.hex:3: more records follow"),
        ("a.hex", b":01010000817D\n:01010000817D\n:00000001FF\n", "same address"),
        ("a.hex", b"", "holds no code"),
        ("a.s19", b"S1zz\n", "a.s19:1: not a valid S-record line"),
        ("a.elf", b"\x7fELF\x01\x02", "not a valid ELF file"),
        ("a.bin", b"\x81", "needs an origin"),
    ],
)
def test_a_damaged_image_is_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(cm.InputError, match=cause):
        cm.prove_file(tmp_path / name, cpu="hc05", entry=0x100, secrets="a")


def test_an_image_without_symbols_needs_addresses(tmp_path):
    with pytest.raises(cm.Failure, match="must be given as an address"):
        figures_of(image_folder(tmp_path, "toy.bin", CODE, "origin = 0x100"))


AVR_LOOP = """\
.global run, key, block
.comm key, 8
.comm block, 8
run:
.irp i, 0, 1, 2, 3, 4, 5, 6, 7
    lds r18, key + \\i
    lds r19, block + \\i
    add r18, r19
    sts block + \\i, r18
.endr
    ret
"""


def avr_image(parent, keys):
    """As a linker leaves it: the code starts at 0, where our own builds keep clear of the vectors."""
    folder = image_folder(parent, "toy.elf", b"", keys)
    (folder / "loop.S").write_text(AVR_LOOP)
    command = [need_program("avr-gcc"), "-mmcu=atmega128", "-nostdlib", "loop.S", "-o", "toy.elf"]
    subprocess.run(command, cwd=folder, check=True)
    manifest = folder / "cipher.toml"
    manifest.write_text(manifest.read_text().replace('"hc05"', '"avr"'))
    return cm.measure(folder, targets="avr")[0]


def test_an_image_may_cover_the_vectors(tmp_path):
    row = avr_image(tmp_path, "")
    assert (row.cycles_block, row.rom_bytes) == (8 * 7 + 4, 8 * 14 + 2)


def test_an_avr_buffer_in_program_memory_is_named(tmp_path):
    assert "RAM starts at 0x800100" in avr_image(tmp_path, "symbols = { key = 0x100 }").reason


def test_an_address_may_be_quoted(tmp_path):
    keys = 'origin = 0x100\nsymbols = { key = "$400", block = "0x408", run = 0x100 }'
    assert cm.measure(image_folder(tmp_path, "toy.bin", CODE, keys))[0].cycles_block == CYCLES
