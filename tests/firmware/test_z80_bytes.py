"""The Z80 firmware for Rijndael, Twofish and MISTY1 keeps to its bytes, its T-states and its contracts."""

import functools

import pytest

import ciphermeter as cm
from ciphermeter import papers
from support import ROOT

CIPHERS = ROOT / "python/ciphermeter/ciphers"
SANO = {row["cipher"]: row for row in papers.table("sano")}


@functools.cache
def figures(cipher, implementation, target="z80", operation="encrypt", key_bits=None, **options):
    (row,) = cm.measure(
        cipher,
        targets=target,
        implementations=implementation,
        operations=operation,
        key_bits=key_bits or SANO[cipher]["key_bits"],
        options={"part": "t6n55", **options},
        workers=1,
    )
    assert row.status == "ok", row.reason
    assert row.timing == "constant-flow"
    return {**row.figures, "total": row.figures["cycles_schedule"] + row.figures["cycles_block"]}


@pytest.mark.parametrize(
    ("cipher", "target", "aim"),
    [
        ("rijndael", "z80", 27_000),
        ("rijndael", "z80-cop", 24_000),
        ("twofish", "z80", 51_000),
        ("misty1", "z80", 16_000),
    ],
)
def test_sanos_row_is_beaten_within_its_memory(cipher, target, aim):
    paper, ours = SANO[cipher], figures(cipher, "compact", target)
    assert ours["ram_bytes"] <= paper["ram_total"] and ours["rom_bytes"] <= paper["rom_total"]
    assert ours["total"] <= aim < paper["cycles_total"]


@pytest.mark.parametrize(("cipher", "aim"), [("rijndael", 22_500), ("twofish", 45_000), ("misty1", 11_000)])
def test_fast_without_the_coprocessor(cipher, aim):
    assert figures(cipher, "fast")["total"] <= aim


@pytest.mark.parametrize(("operation", "aim"), [("encrypt", 15_500), ("decrypt", 17_000)])
def test_aes_128(operation, aim):
    assert figures("rijndael", "fast", operation=operation, key_bits=128)["total"] <= aim


@pytest.mark.parametrize(
    ("cipher", "implementation"), [("rijndael", "compact"), ("rijndael", "fast"), ("twofish", "fast")]
)
def test_the_coprocessor_wins_where_we_use_it(cipher, implementation):
    assert figures(cipher, implementation, "z80-cop")["total"] < figures(cipher, implementation)["total"]


@pytest.mark.parametrize("operation", ["encrypt", "decrypt"])
def test_the_doubling_table_trades_rom_for_speed(operation):
    small, quick = (
        figures("rijndael", "compact", operation=operation, key_bits=192, DOUBLING_TABLE=table)
        for table in (0, 1)
    )
    assert small["rom_bytes"] < quick["rom_bytes"] and small["total"] > quick["total"]


@pytest.mark.parametrize("cipher", ["rijndael", "twofish"])
def test_a_stored_key_trades_ram_for_quicker_blocks(cipher):
    stored, on_the_fly = figures(cipher, "fast", STORED_KEY=1), figures(cipher, "fast")
    assert stored["keeps_key"] and stored["ram_bytes"] > on_the_fly["ram_bytes"]
    assert stored["cycles_block"] < 0.8 * on_the_fly["cycles_block"]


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
    ours = figures(cipher, implementation, target)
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
    machine, at = cm.Machine("z80"), program.symbols
    for address, content in program.segments:
        machine.write(address, content)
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
