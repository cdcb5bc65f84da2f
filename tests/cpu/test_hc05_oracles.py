"""The 68HC05 against an outside opcode table and against uCsim's HC08."""

import csv
import random
import re
import subprocess

import bincopy
import pytest

import ciphermeter as cm
from support import need_program, need_shared

START = 0x1000
LOG = 0x8000
FLAGS = "hinzc"
JUMPS = ("JMP", "JSR", "RTS", "RTI", "SWI", "BSR")


@pytest.fixture(scope="module")
def table():
    with need_shared("cpus/hc05/opcodes.csv").open() as file:
        return {int(row["opcode"], 16): row for row in csv.DictReader(file)}


@pytest.mark.parametrize(("hmos", "column"), [(False, "cycles_hc05"), (True, "cycles_hmos")])
def test_every_byte_has_the_tables_cycles_length_and_flags_or_is_illegal(table, hmos, column):
    machine, chance = cm.Machine("hc05", hmos=hmos), random.Random(1)
    assert len(table) == 210
    for opcode in range(256):
        row = table.get(opcode)
        for _ in range(8):
            machine.write(0, chance.randbytes(256))
            machine.write(START, bytes([opcode, 0 if row and row["mode"] == "REL" else 0x40, 0]))
            machine.registers.update(
                pc=START, sp=0xE0, **{n: chance.randrange(256) for n in ("a", "x", "ccr")}
            )
            before = dict(machine.registers)
            if not (row and row[column]) or row["mnemonic"] in ("STOP", "WAIT"):
                cause = "awaits an interrupt" if row and row[column] else f"illegal opcode \\${opcode:02X}"
                with pytest.raises(cm.Failure, match=cause):
                    machine.step()
                continue
            assert machine.step() == int(row[column]), row
            assert row["mnemonic"] in JUMPS or machine.registers["pc"] == START + int(row["bytes"]), row
            for flag, effect in zip(FLAGS, row["flags_hinzc"], strict=True):
                allowed = {"-": [before[flag]], "*": [0, 1], "0": [0], "1": [1]}[effect]
                assert machine.registers[flag] in allowed, (row, flag)


def random_instruction(chance, row, address):
    """Give an instruction and what must follow it for every way to lead on."""
    opcode, name, mode = int(row["opcode"], 16), row["mnemonic"], row["mode"]
    skipped = bytes([0x4C])  # inca
    if name in ("BSR", "JSR"):
        call = bytes([opcode, 2]) if name == "BSR" else bytes([opcode]) + (address + 5).to_bytes(2)
        return call + bytes([0x20, 2, 0x5C, 0x81])  # bra over / incx / rts
    if name == "JMP":
        return bytes([opcode]) + (address + 4).to_bytes(2) + skipped
    if mode in ("REL", "BTB"):
        return bytes([opcode, *chance.randbytes(mode == "BTB"), 1]) + skipped
    if mode in ("EXT", "IX2"):
        return bytes([opcode]) + chance.randrange(0x300).to_bytes(2)
    return bytes([opcode]) + chance.randbytes(int(row["bytes"]) - 1)


def logging_state(address):
    """Store A, X and the flags at `address`, and then fetch fresh values, lest they all decay to zero."""
    flags = b"".join(
        bytes([branch, 2, 0x10 + 2 * bit, 0]) for bit, branch in enumerate((0x24, 0x26, 0x28, 0x2A, 0x2C))
    )
    clear = b"".join(bytes([0x11 + 2 * bit, 0]) for bit in range(5))
    a, x, codes = ((address + offset).to_bytes(2) for offset in range(3))
    return clear + flags + b"\xc7" + a + b"\xcf" + x + b"\xb6\x00\xc7" + codes + b"\xc6" + a


@pytest.mark.parametrize("seed", range(4))
def test_random_programs_end_as_in_ucsim(table, tmp_path, seed):
    ucsim, chance = need_program("shc08"), random.Random(seed)
    # The HC08 stacks other flags and has no IRQ pin here; other jumps need a target in page zero.
    apart = ("RTS", "RTI", "SWI", "STOP", "WAIT", "BIL", "BIH")
    rows = [row for row in table.values() if row["mnemonic"] not in apart]
    rows = [row for row in rows if row["mnemonic"] not in ("JMP", "JSR") or row["mode"] == "EXT"] * 3
    chance.shuffle(rows)
    code = bytearray.fromhex("9c 9a a601 ab01 97")  # Gives every register and flag a value.
    for number, row in enumerate(rows):
        code += bytes(
            [chance.choice((0xA6, 0xAE, 0xAB)), chance.choice((0, 0x80, 0xFF, *chance.randbytes(5)))]
        )
        code += random_instruction(chance, row, START + len(code))
        code += logging_state(LOG + 3 * number)
    end, log_bytes = START + len(code), 3 * len(rows)
    assert end < LOG
    clrh = b"\x8c"
    segments = {
        0: chance.randbytes(0x400),
        START - 1: clrh + code + b"\x20\xfe",
        0xFFFE: (START - 1).to_bytes(2),
    }

    machine, image = cm.Machine("hc05"), bincopy.BinFile()
    for address, content in segments.items():
        machine.write(address, content)
        image.add_binary(content, address)
    machine.registers["pc"] = START
    while machine.registers["pc"] != end:
        machine.step()

    (tmp_path / "program.ihx").write_text(image.as_ihex())
    dumps = f"dump /h rom 0 0x3ff 16\ndump /h rom {LOG} {LOG + log_bytes - 1} 16"
    commands = f"set error stack off\nreset\nbreak {end}\nstep 100000\n{dumps}\nquit\n"
    done = subprocess.run(
        [ucsim, "program.ihx"], input=commands, cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    rows_of_bytes = re.findall(r"^0x[0-9a-f]+ +((?:[0-9a-f]{2} ){1,16})", done.stdout, re.MULTILINE)
    theirs = bytes.fromhex("".join(rows_of_bytes))[-(0x400 + log_bytes) :]
    assert theirs[0x400:].hex(" ", 3) == machine.read(LOG, log_bytes).hex(" ", 3)
    assert theirs[:0x400] == machine.read(0, 0x400)
