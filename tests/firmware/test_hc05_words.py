"""The 68HC05's word macros against Python's integers, and the rare paths of the firmware built on them."""

import itertools
import random
import shutil
import subprocess

import pytest

import ciphermeter as cm
from asm_support import machine_with
from ciphers_support import build_tool
from firmware_support import write_vectors
from support import CIPHERS
from words_support import (
    EDGES,
    MASK,
    fix_up_changes,
    raw_subkeys,
    rol,
    run_mask,
    sliced,
    triggering_cases,
    triggering_keys,
    word_pairs,
    words_in,
)

P, Q, TO, ROTOR, POINTER = 0x40, 0x44, 0x48, 0x50, 0x60


class Bench:
    """Assembles each of some snippets as a routine, and runs them on words in RAM."""

    def __init__(self, folder, snippets, preamble="", tables="", **defines):
        lines = [f' include "hc05/{name}.inc"' for name in ("multiply", "rotate", "tables")]
        lines += [preamble, " org $200"]
        for number, snippet in enumerate(snippets):
            lines += [f"routine{number}", *(f" {line}" for line in snippet.split(" / ")), " rts"]
        source = folder / "bench.s"
        source.write_text("\n".join([*lines, tables, ""]))
        places = {"P": P, "Q": Q, "TO": TO, "rotor": ROTOR, "POINTER": POINTER}
        self.program = cm.assemble(source, "hc05", {**places, **defines})
        self.machine = machine_with(self.program, "hc05")
        self.junk = random.Random(0)

    def run(self, number, p, q=0, result=TO):
        self.machine.write(P, p.to_bytes(4, "little") + q.to_bytes(4, "little") + self.junk.randbytes(32))
        self.machine.registers.update(a=self.junk.getrandbits(8), x=self.junk.getrandbits(8), c=p & 1)
        self.machine.call(self.program.symbols[f"routine{number}"])
        return int.from_bytes(self.machine.read(result, 4), "little")


def including(folder, cipher, name):
    shutil.copytree(CIPHERS / cipher, folder / cipher)
    return f' include "{cipher}/hc05/{name}"'


def swapped(word):
    return int.from_bytes(word.to_bytes(4, "little"), "big")


@pytest.mark.parametrize(
    ("snippet", "result", "expected"),
    [
        ("rotate32 TO, {n}, P", TO, lambda p, q, n: rol(p, n)),
        ("rotate32 P, {n}, P", P, lambda p, q, n: rol(p, n)),
        ("rotate32 P, {n}, turned(P, 1), Q", P, lambda p, q, n: rol(rol(p, 8) ^ q, n)),
        ("rotate32 P, {n}, cut(Q, 3), P", P, lambda p, q, n: rol(p ^ q & ~7, n)),
        ("rotate32 TO, {n}, cut(P, 5)", TO, lambda p, q, n: rol(p & ~31, n)),
        ("rotate32 P, {n}, cut(P, 5)", P, lambda p, q, n: rol(p & ~31, n)),
        ("rotate32 TO, {n}, low_byte(P)", TO, lambda p, q, n: rol(p & 255, n)),
        (
            "rotate32 TO, {n}, P, constant($01020304), low_byte(Q)",
            TO,
            lambda p, q, n: rol(p ^ 0x01020304 ^ q & 255, n),
        ),
        ("rotate32 big_endian(P), {n}, big_endian(P)", P, lambda p, q, n: swapped(rol(swapped(p), n))),
        ("ldx #Q / rotate32 TO, {n}, P, indexed(0)", TO, lambda p, q, n: rol(p ^ q, n)),
        ("add_rotate32 TO, {n}, P, Q", TO, lambda p, q, n: rol(p + q & MASK, n)),
        ("ldx #4 / add_rotate32 TO, {n}, indexed(P), P", TO, lambda p, q, n: rol(p + q & MASK, n)),
    ],
)
def test_fixed_rotation_by_every_count(tmp_path, snippet, result, expected):
    counts = range(-8, 32)
    bench = Bench(tmp_path, [snippet.format(n=n) for n in counts])
    for (number, count), (p, q) in itertools.product(enumerate(counts), word_pairs(6)):
        assert bench.run(number, p, q, result) == expected(p, q, count), count


@pytest.mark.parametrize(
    ("snippet", "reason"),
    [
        ("add_rotate32 P, 8, P, Q", "cannot turn in place"),
        ("rotate32 P, 8, P, indexed(Q)", "cannot turn in place"),
        ("xor32 TO, P, cut(Q, 3)", "only a first source can be cut"),
        ("copy32 cut(TO, 3), P", "only a first source can be cut"),
    ],
)
def test_what_a_macro_cannot_do_is_refused(tmp_path, snippet, reason):
    with pytest.raises(cm.Failure, match=reason):
        Bench(tmp_path, [snippet])


@pytest.mark.parametrize("small_table", [0, 1])
def test_variable_rotation_by_every_byte(tmp_path, small_table):
    read = " / copy32 TO, rotated(rotor)"
    snippets = [
        "lda Q / variable_rotate rotor, P, Q",
        "copy32 rotor, P / lda Q / variable_rotate rotor, rotor",
    ]
    bench = Bench(
        tmp_path, [s + read for s in snippets], tables=" rotation_table", SMALL_ROTATION_TABLE=small_table
    )
    for count, (p, q) in enumerate(word_pairs(256)):
        q = q & ~255 | count
        assert bench.run(0, p, q) == rol(p ^ q, count)
        assert bench.run(1, p, q) == rol(p, count)


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        ("sub32 TO, P, Q", lambda p, q: p - q),
        ("copy32 TO, turned(cut(P, 3), 1)", lambda p, q: rol(p & ~7, 8)),
        ("add32 TO, cut(turned(P, 1), 3), Q", lambda p, q: (rol(p, 8) & ~7) + q),
        ("add32 TO, P, turned(low_byte(Q), 1)", lambda p, q: p + (q % 256 << 8)),
        ("copy32 TO, P / divide32 TO, Q, rotor", lambda p, q: p * pow(q | 1, -1, 1 << 32)),
        ("multiply32 TO, P, Q", lambda p, q: p * q),
        ("multiply32 TO, P, constant($FFFEFDFF)", lambda p, q: p * 0xFFFEFDFF),
        ("lda #4 / sta POINTER / multiply32 TO, P, indexed(P), POINTER, rotor", lambda p, q: p * q),
        ("look_up_rotated32 TO, P, by_3", lambda p, q: rol(p, 3)),
        ("copy32 TO, Q / add_rotated32 TO, P, by_3", lambda p, q: q + rol(p, 3)),
    ],
)
def test_arithmetic_with_long_carries(tmp_path, snippet, expected):
    bench = Bench(tmp_path, [snippet], tables="by_3 shift_tables 3")
    for p, q in [*itertools.product(EDGES, EDGES), *word_pairs(300)]:
        assert bench.run(0, p, q) == expected(p, q) & MASK


def test_rc6_quadratic_with_long_carries(tmp_path):
    preamble = including(tmp_path, "rc6", "quadratic.inc")
    snippets = ["quadratic TO, P, rotor", "table_quadratic TO, P, rotor"]
    bench = Bench(tmp_path, snippets, preamble, " quadratic_tables")
    for z in map(bytes, itertools.product((0, 1, 0x7F, 0x80, 0xB5, 0xFF), repeat=4)):
        z = int.from_bytes(z, "little")
        assert bench.run(0, z) == bench.run(1, z) == rol(z * (2 * z + 1) & MASK, 5)


def test_dfc_round_with_long_carries_and_residues_at_the_edges(tmp_path):
    preamble = including(tmp_path, "dfc", "round.inc") + "\n org $80\n round_variables"
    routines = " round_routines\n round_tables"
    bench = Bench(
        tmp_path, ["lda #P / sta pointer / jsr round"], preamble, routines, block=ROTOR, CACHED_BYTES=2
    )
    *table, kd_high, kd_low, kc = words_in("dfc")
    prime, chance = 2**64 + 13, random.Random(13)
    extremes = (0, 1, 2**63, 0xFF00FF00FF00FF00, 2**64 - 256, 2**64 - 1)
    cases = list(itertools.product(extremes, repeat=3))
    # Random data meets one of these residues about once in 2^50 rounds.
    for residue, _ in itertools.product((*range(-15, 15), -257, -256, 255, 256, -9000, -30000), range(20)):
        factor, half = chance.getrandbits(64), chance.getrandbits(64)
        cases.append((factor, (residue - factor * half) % prime, half))
    for factor, addend, half in cases:
        high, low = divmod((factor * half + addend) % prime % 2**64, 2**32)
        confused = ((low ^ table[high >> 26]) << 32 | high ^ kc) + (kd_high << 32 | kd_low)
        bench.machine.write(
            P, factor.to_bytes(8, "big") + addend.to_bytes(8, "big") + half.to_bytes(16, "big")
        )
        bench.machine.call(bench.program.symbols["routine0"])
        assert int.from_bytes(bench.machine.read(ROTOR, 16), "big") == half << 64 | confused % 2**64


VERSIONS = {"mars-r1": 1998, "mars": 1999}


@pytest.mark.parametrize("version", VERSIONS.values())
def test_mars_finds_every_run_of_equal_bits(tmp_path, version):
    preamble = including(tmp_path, "mars", "fix-up.inc")
    snippet = "find_long_runs TO, P"
    bench = Bench(tmp_path, [snippet], preamble, VERSION=version, sbox=0)
    chance = random.Random(version)
    for start, end, fill in itertools.product(range(32), range(33), (0, MASK)):
        run = (1 << end) - (1 << start) if start < end else 0
        for around in (~fill, 0x55555555, chance.getrandbits(32)):
            word = (fill & run | around & ~run | 3) & MASK
            assert bench.run(0, word) & ~3 == run_mask(word, version), f"{word:032b}"


@pytest.mark.parametrize("version", VERSIONS.values())
def test_the_chosen_keys_do_trigger_the_fix_up(version):
    defines = {"RAM_START": 0x20, "ROM_START": 0x200, "KEY_BITS": 128, "DECRYPT": 0, "FAST": 0}
    program = cm.assemble(CIPHERS / "mars/hc05/mars.s", "hc05", {**defines, "VERSION": version})
    machine, changed = machine_with(program, "hc05"), {}
    for key in triggering_keys(version):
        machine.write(program.symbols["key"], key)
        machine.call(program.symbols["schedule"])
        expected = raw_subkeys(key, version)
        for i, change in fix_up_changes(expected, version).items():
            expected[i] = (expected[i] | 3) ^ change
            changed[i] = changed.get(i, 0) | change
        assert machine.read(program.symbols["subkeys"], 160) == b"".join(
            k.to_bytes(4, "little") for k in expected
        )
    assert len(changed) == 16 and all(changed.values())
    assert any(change >> 31 for change in changed.values()) == (version == 1998)


@pytest.mark.parametrize(("cipher", "version"), VERSIONS.items())
def test_all_mars_firmware_on_keys_that_trigger_the_fix_up(tmp_path, cipher, version):
    # A wrong top bit in a multiplier spoils only every other block.
    cases = triggering_cases(version, 4)
    vectors = write_vectors(tmp_path, cipher, cases)
    checks = cm.check(cipher, targets="hc05", key_bits=128, vectors=vectors, workers=1)
    assert {check.implementation for check in checks} == {"compact", "fast", "small-ram"}
    assert all(check.status == "ok" and check.ran >= len(cases) for check in checks), checks


@pytest.mark.parametrize(("prefix", "mode"), [("", []), ("~", []), ("", ["mix"])])
def test_the_search_finds_a_program_for_a_new_box(tmp_path, prefix, mode):
    search = build_tool("accumulator_search/search.c", tmp_path)
    box = random.Random(5).sample(range(16), 16)
    digits = "".join(f"{value:x}" for value in box)
    macro = subprocess.run(
        [search, "box", prefix + digits, "8000", *mode], check=True, capture_output=True, text=True
    )
    words = ["P", "TO", "Q"] if mode else ["P", "TO"]
    call = "box " + ", ".join(f"{word}+{bit}" for word in words for bit in range(4))
    bench = Bench(tmp_path, [call], macro.stdout, gate=ROTOR)
    mixed = 0x12345678 if mode else 0
    for given, image in enumerate(box):
        given, image = (image, given) if prefix else (given, image)
        assert bench.run(0, sliced(given), mixed) == sliced(image) ^ mixed
