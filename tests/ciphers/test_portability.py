"""The portable C is right whatever the byte order and the width of int, and has no undefined behaviour.

Each platform takes a different key size, so that between them all are built.
"""

import re

import pytest

from ciphermeter.catalog.sources import LIBRARY
from ciphers_support import SANITIZE, STRICT, build, builds, run
from support import need_module, need_program, need_shared

WIDE_BLOCKS = [build("rijndael", "portable", 128, 256), build("rijndael", "small", 256, 192)]


@pytest.mark.parametrize("subject", builds(-1) + WIDE_BLOCKS, ids=str)
def test_under_the_sanitizers(subject, tmp_path):
    name = "kat.txt" if subject.block_bits == subject.cipher.block_bits else "kat-wide.txt"
    cases = subject.cases() + subject.cases(need_shared(f"ciphers/{subject.cipher.name}/{name}"))
    run([subject.compile_driver([need_program("gcc"), *STRICT, *SANITIZE], tmp_path, cases)])


def test_the_driver_notices_a_wrong_answer(tmp_path):
    subject = build("speck64")
    key, plaintext, _ = subject.cases()[0]
    program = subject.compile_driver([need_program("gcc")], tmp_path, [(key, plaintext, plaintext)])
    with pytest.raises(AssertionError):
        run([program])


@pytest.mark.parametrize("subject", builds(1), ids=str)
def test_on_a_big_endian_cpu(subject, tmp_path):
    flags = ["-mbig-endian", "-ffreestanding", "-nostdlib", "-static", "-DCM_NO_ROTATE"]
    program = subject.compile_driver([need_program("aarch64-linux-gnu-gcc"), *STRICT, *flags], tmp_path)
    run([need_program("qemu-aarch64_be"), program])


@pytest.mark.parametrize("subject", builds(0), ids=str)
def test_with_16_bit_int_and_tables_in_flash(subject, tmp_path):
    compiler = [need_program("avr-gcc"), *STRICT, "-mmcu=atmega1284p", "-Os"]
    program = subject.compile_driver(compiler, tmp_path, subject.cases()[-1:])
    assert "passed" in run([need_program("simavr"), "-m", "atmega1284p", "-f", "16000000", program])


def passes_on_a_z80(subject, folder):
    verdict = 0xBFFF
    compiler = [need_program("sdcc"), "-mz80", "--std-c99", "--data-loc", "0xC000", f"-DVERDICT={verdict}"]
    hexadecimal = subject.compile_driver(compiler, folder, subject.cases()[-1:], output="driver.ihx")
    image = need_module("bincopy").BinFile(str(hexadecimal))
    assert image.maximum_address <= verdict
    machine = need_module("z80").Z80Machine()
    machine.set_memory_block(0, image.as_binary(minimum_address=0))
    for _ in range(20_000):
        machine.run()
        if machine.memory[verdict]:
            break
    return machine.memory[verdict] == ord("P")


@pytest.mark.parametrize("subject", [build("rijndael", "small"), build("e2", "small")], ids=str)
def test_compiled_by_sdcc(subject, tmp_path):
    assert passes_on_a_z80(subject, tmp_path)


@pytest.mark.parametrize("subject", builds(0), ids=str)
def test_each_direction_alone_leaves_nothing_unused(subject):
    """SDCC would keep it, and it would count as ROM. Clang warns of what a main file does not use."""
    for encrypt in (0, 1):
        flags = subject.flags(encrypt=encrypt, decrypt=1 - encrypt)
        run([need_program("clang"), *STRICT, "-fsyntax-only", *flags, subject.source])


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_no_rotate_keeps_rotate_instructions_out(compiler, tmp_path):
    source = tmp_path / "rotations.c"
    functions = ["rotl8", "rotr16", "rotl32", "rotr32", "rotl64", "rotr64"]
    source.write_text(
        '#include "ciphermeter_words.h"\n'
        + "".join(
            f"uint64_t {name}(uint64_t x, unsigned n) {{ return cm_{name}(cm_{name}(x, 5) + 1, n); }}\n"
            for name in functions
        )
    )

    def rotations(*flags):
        assembly = run([need_program(compiler), "-O2", "-S", "-o", "-", f"-I{LIBRARY}", *flags, source])
        return len(re.findall(r"^\s+(?:ro[lr]|sh[lr]d|extr)", assembly, re.MULTILINE))

    assert rotations() >= 8
    assert rotations("-DCM_NO_ROTATE") == 0
