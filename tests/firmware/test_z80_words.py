"""The Z80's word macros against Python's integers, and the rare paths of the firmware."""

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
from words_support import EDGES, MASK, SBOX, rol, run_mask, sliced, triggering_cases, word_pairs

RAM, CRAM = 0xC000, 0xFE00
P, Q, ROTOR = CRAM, CRAM + 8, CRAM + 16
PART = {"ROM_START": 0, "RAM_START": RAM, "CRAM_START": CRAM, "KEY_BITS": 128, "DECRYPT": 0}


class Bench:
    """Assembles each of some snippets as a routine after a preamble, and runs them on words in RAM."""

    def __init__(self, folder, snippets, preamble, **defines):
        lines = preamble.split(" / ")
        for number, snippet in enumerate(snippets):
            lines += [f"routine{number}:", *snippet.split(" / "), "ret"]
        source = folder / "bench.s"
        source.write_text("".join(f" {line}\n" for line in lines))
        program = cm.assemble(source, "z80", {**PART, **defines})
        self.symbols, self.machine = program.symbols, machine_with(program, "z80-cop", "default")
        self.junk = random.Random(0)

    def put(self, address, word):
        self.machine.write(address, word.to_bytes(4, "little"))

    def get(self, address):
        return int.from_bytes(self.machine.read(address, 4), "little")

    def call(self, number):
        self.machine.registers.update({pair: self.junk.getrandbits(16) for pair in ("af", "bc", "de", "hl")})
        self.machine.call(self.symbols[f"routine{number}"])

    def run(self, number, p, q=0):
        self.machine.write(P, self.junk.randbytes(64))
        self.put(P, p)
        self.put(Q, q)
        self.call(number)
        return self.get(P)


def macro_bench(folder, snippets, tables="org 0", **defines):
    includes = [f'include "z80/{name}.inc"' for name in ("commands", "multiply", "rotate")]
    preamble = " / ".join([*includes, "org 0", tables])
    return Bench(folder, snippets, preamble, P=P, Q=Q, rotor=ROTOR, **defines)


def firmware_bench(folder, cipher, name, snippets, **defines):
    shutil.copytree(CIPHERS / cipher, folder / cipher)
    return Bench(folder, snippets, f'include "{cipher}/z80/{name}"', **defines)


def test_fixed_rotation_by_every_count(tmp_path):
    counts = range(-32, 33)
    bench = macro_bench(tmp_path, [f"load32 P / rotate32 {n} / store32 P" for n in counts])
    for (number, count), (p, _) in itertools.product(enumerate(counts), word_pairs(6)):
        assert bench.run(number, p) == rol(p, count), count


ON_THE_COPROCESSOR = (
    "write_powers rotor / pin_controls / ld a,(Q) / ld (hl),a / issue_rotation P, written(rotor)"
)


@pytest.mark.parametrize("way", ["rotate_in_ram", "rotate_by_table", "coprocessor"])
def test_variable_rotation_by_every_byte(tmp_path, way):
    """All ones is the word that a rotation done modulo 2^32 - 1 would lose."""
    if way == "coprocessor":
        look_up = "ld a,(Q) / ld l,a / ld h,0 / ld a,(hl) / ld (Q),a / "
        tables = "for n, 0, 255 / db low(rotor) + power_offset(n) / endfor"
        bench = macro_bench(tmp_path, [look_up + ON_THE_COPROCESSOR], tables)
    else:
        bench = macro_bench(tmp_path, [f"load32 P / ld a,(Q) / {way} / store32 P"], "rotation_tables")
    for count, (p, _) in enumerate(word_pairs(256)):
        for word in (p, MASK, 0, 1):
            assert bench.run(0, word, count) == rol(word, count)


@pytest.mark.parametrize(
    ("snippet", "signed", "expected"),
    [
        ("load32 P / add32 Q / store32 P", 0, lambda p, q: p + q),
        ("load32 P / sub32 Q / store32 P", 0, lambda p, q: p - q),
        ("load32 Q / add32_to P", 0, lambda p, q: p + q),
        ("load32 Q / sub32_to P", 0, lambda p, q: p - q),
        ("ld hl,Q / read32 / xor32 P / ld hl,P / write32", 0, lambda p, q: p ^ q),
        ("multiply32 P, Q / store32 P", 0, lambda p, q: p * q),
        ("multiply32 P, Q / store32 P", 1, lambda p, q: p * q),
    ],
)
def test_arithmetic_with_long_carries(tmp_path, snippet, signed, expected):
    bench = macro_bench(tmp_path, [snippet], f"square_tables {signed}")
    for p, q in [*itertools.product(EDGES, EDGES), *word_pairs(500)]:
        assert bench.run(0, p, q) == expected(p, q) & MASK


def test_a_word_across_two_pages_is_refused(tmp_path):
    with pytest.raises(cm.Failure, match="within a page"):
        macro_bench(tmp_path, ["add32 $C0FD"])


@pytest.mark.parametrize(
    ("name", "snippet"), [("compact.s", "ld hl,block / call quadratic"), ("fast.s", "quadratic block")]
)
def test_rc6_quadratic_with_long_carries(tmp_path, name, snippet):
    bench = firmware_bench(tmp_path, "rc6", name, [snippet + " / store32 block"])
    for z in itertools.product((0, 1, 0x40, 0x7F, 0x80, 0xC1, 0xFF), repeat=4):
        z = int.from_bytes(bytes(z), "little")
        bench.put(bench.symbols["block"], z)
        bench.call(0)
        assert bench.get(bench.symbols["block"]) == rol(z * (2 * z + 1) & MASK, 5)


def words_with_runs():
    chance = random.Random(1999)
    for start, end, fill in itertools.product(range(32), range(33), (0, MASK)):
        for around in (~fill, 0x55555555, chance.getrandbits(32)):
            if start < end:
                run = (1 << end) - (1 << start)
                yield (fill & run | around & ~run) & MASK


@pytest.mark.parametrize(("name", "fast"), [("mars.s", 0), ("mars.s", 1), ("cop.s", 0)])
def test_mars_fixes_every_run_of_equal_bits(tmp_path, name, fast):
    on_coprocessor = name == "cop.s"
    snippet = "pin_controls / forget_controls / fix_key" if on_coprocessor else "fix_key"
    bench = firmware_bench(tmp_path, "mars", name, [snippet], FAST=fast)
    if on_coprocessor:
        places = [[bench.symbols[array] + 4 * n for array in ("addends", "multipliers")] for n in range(16)]
    else:
        places = [[bench.symbols["subkeys"] + 4 * i for i in (n, n + 1)] for n in range(4, 36, 2)]
    chance, words = random.Random(fast), list(words_with_runs())
    chance.shuffle(words)  # a run must not reach into its neighbour
    for first in range(0, len(words), 16):
        cases = [(*place, chance.getrandbits(32), w) for place, w in zip(places, words[first:], strict=False)]
        for addend_at, multiplier_at, addend, word in cases:
            bench.put(addend_at, addend)
            bench.put(multiplier_at, word)
        bench.call(0)
        for addend_at, multiplier_at, addend, word in cases:
            change = run_mask(word | 3, 1999) & rol(SBOX[265 + word % 4], addend)
            assert (bench.get(addend_at), bench.get(multiplier_at)) == (addend, (word | 3) ^ change)


def test_all_mars_firmware_on_keys_that_trigger_the_fix_up(tmp_path):
    cases = triggering_cases(1999, 2)
    vectors = write_vectors(tmp_path, "mars", cases)
    chosen = {"targets": ["z80", "z80-cop"], "implementations": ["compact", "fast"], "key_bits": 128}
    checks = cm.check("mars", **chosen, operations="encrypt", vectors=vectors, workers=1)
    assert len({(check.target, check.implementation) for check in checks}) == 4
    assert all(check.status == "ok" and check.ran >= len(cases) for check in checks), checks


def test_the_coprocessors_des_schedule_with_full_and_empty_rings(tmp_path):
    """A product modulo 256^28 - 1 would go wrong first where C or D is all ones or all zeros."""
    keys = map(bytes.fromhex, ["00" * 8, "ff" * 8, "e0e0e0e0f1f1f1f1", "1f1f1f1f0e0e0e0e"])
    vectors = write_vectors(tmp_path, "des", [(key, bytes(range(8))) for key in keys])
    (check,) = cm.check(
        "des", targets="z80-cop", implementations="fast", operations="encrypt", vectors=vectors, workers=1
    )
    assert (check.status, check.ran) == ("ok", 4), check.reason


STAGES_ALONE = """
        include "e2/z80/common.inc"
        include "e2/z80/{stages}-stages.inc"
        org     ROM_START
        {tables}
        for     j, 0, 15
factor\\j equ factor(j)
divisor\\j equ divisor(j)
        endfor
multiply prepare_stages
        input_stage
        ret
divide  output_stage
        ret
"""


@pytest.mark.parametrize(("stages", "tables"), [("square", "stage_tables"), ("multiple", "")])
def test_e2s_products_and_quotients_with_long_carries(tmp_path, stages, tables):
    shutil.copytree(CIPHERS / "e2", tmp_path / "e2")
    source = tmp_path / "stages.s"
    source.write_text(STAGES_ALONE.format(stages=stages, tables=tables))
    defines = {"RAM_START": 0xC000, "ROM_START": 0, "KEY_BITS": 128, "DECRYPT": 0}
    program = cm.assemble(source, "z80", defines)
    machine, symbols = machine_with(program, "z80"), program.symbols

    def words(name):
        content = machine.read(symbols[name], 16)
        return [int.from_bytes(content[i : i + 4]) for i in range(0, 16, 4)]

    def joined(numbers):
        return b"".join(number.to_bytes(4) for number in numbers)

    edges = [int.from_bytes(bytes(word)) for word in itertools.product((0, 1, 0x80, 0xFE, 0xFF), repeat=4)]
    chance = random.Random(2)
    for _ in range(500):
        x, factors, divisors = (chance.choices(edges, k=4) for _ in range(3))
        for name, subkey in (("factor", factors), ("divisor", divisors)):
            for j, byte in enumerate(joined(subkey)):
                machine.write(symbols[f"{name}{j}"], bytes([byte]))
        machine.write(symbols["block"], joined(x))
        machine.call(symbols["multiply"])
        assert words("work") == [a * (b | 1) & MASK for a, b in zip(x, factors, strict=True)]

        # Edges in the dividend, and then in the quotient.
        for dividends in (x, [a * (b | 1) & MASK for a, b in zip(x, divisors, strict=True)]):
            machine.write(symbols["work"], joined(dividends[2:] + dividends[:2]))
            machine.call(symbols["divide"])
            assert [q * (b | 1) & MASK for q, b in zip(words("block"), divisors, strict=True)] == dividends


def test_the_search_finds_a_program_for_a_new_box(tmp_path):
    search = build_tool("accumulator_search/search.c", tmp_path)
    box = random.Random(5).sample(range(16), 16)
    arguments = [search, "box", "".join(f"{value:x}" for value in box), "8000", "z80:1010"]
    (tmp_path / "box.inc").write_bytes(subprocess.run(arguments, check=True, capture_output=True).stdout)
    (tmp_path / "keep.inc").write_text("keep macro n\n ld (P + n),a\n if n % 2 == 0\n xor a\n endif\n endm\n")
    load = " / ".join(f"ld a,(P + {n}) / ld {register},a" for n, register in enumerate("bdce"))
    bench = Bench(tmp_path, [load + " / box keep"], 'include "box.inc" / include "keep.inc" / org 0', P=P)
    for given, image in enumerate(box):
        assert bench.run(0, sliced(given)) == sliced(image)
