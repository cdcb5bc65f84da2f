"""The Z80 firmware does what its contracts say about registers, interrupts, the key and addresses."""

import pytest

import ciphermeter as cm
from asm_support import machine_with
from firmware_support import z80_figures
from support import CIPHERS


@pytest.mark.parametrize(
    ("cipher", "implementation", "target", "source"),
    [
        ("rijndael", "compact", "z80", "compact-encrypt.s"),
        ("rijndael", "compact", "z80-cop", "cop-compact.s"),
        ("rijndael", "fast", "z80", "fast.s"),
        ("rijndael", "fast", "z80-cop", "cop-fast.s"),
        ("twofish", "compact", "z80", "compact.s"),
        ("twofish", "fast", "z80", "fast.s"),
        ("misty1", "compact", "z80", "compact.s"),
        ("misty1", "fast", "z80", "fast.s"),
    ],
)
def test_the_contract_says_what_was_measured(cipher, implementation, target, source):
    text = (CIPHERS / cipher / "z80" / source).read_text()
    contract = text[: text.index("\nrun ")].rsplit("\n\n", 1)[1]
    ours = z80_figures(cipher, target, implementation)
    assert ("Interrupts must be off" in contract) == ours["needs_interrupts_off"]
    assert ("both banks" in contract or "second bank" in contract) == ours["uses_second_bank"]
    assert ("uses up `key`" in contract) != ours["keeps_key"]


@pytest.mark.parametrize(
    ("key_bits", "ciphertext"),
    [  # FIPS 197, appendix C
        (128, "69c4e0d86a7b0430d8cdb78070b4c55a"),
        (192, "dda97ca4864cdfe06eaf70a0ec0d7191"),
        (256, "8ea2b7ca516745bfeafc49904b496089"),
    ],
)
def test_compact_rijndael_decryption_gives_the_key_back(key_bits, ciphertext):
    places = {"ROM_START": 0, "RAM_START": 0xC000}
    defines = {**places, "KEY_BITS": key_bits, "DECRYPT": 1, "DOUBLING_TABLE": 1}
    program = cm.assemble(CIPHERS / "rijndael/z80/compact-decrypt.s", "z80", defines)
    machine, at = machine_with(program, "z80"), program.symbols
    key, block = bytes(range(key_bits // 8)), bytes(range(0, 256, 0x11))
    machine.write(at["key"], key)
    for _ in range(2):
        machine.call(at["schedule"])
        machine.write(at["block"], bytes.fromhex(ciphertext))
        machine.call(at["run"])
        assert machine.read(at["block"], 16) == block and machine.read(at["key"], len(key)) == key


@pytest.mark.parametrize(
    ("cipher", "implementation"),
    [
        ("rijndael", "compact"),
        ("rijndael", "fast"),
        ("twofish", "compact"),
        ("misty1", "compact"),
        ("misty1", "fast"),
    ],
)
def test_on_a_part_whose_memory_starts_inside_a_page(tmp_path, cipher, implementation):
    part = tmp_path / "odd.toml"
    part.write_text('cpu = "z80"\nrom = [0x2245, 0x7FFF]\nram = [0x80F9, 0x83FF]\n')
    selection = {"implementations": implementation, "operations": "encrypt", "key_bits": 128}
    (check,) = cm.check(cipher, targets="z80", options={"part": str(part)}, workers=1, **selection)
    assert check.status == "ok" and check.ran, check
