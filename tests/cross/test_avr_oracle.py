"""The AVR against simavr, in results and in cycles, and its set of opcodes against GNU objdump."""

import ctypes
import random
import re
import subprocess
from pathlib import Path

import pytest

import ciphermeter as cm
from ciphermeter.errors import Failure
from cross_support import compiled_builds, job_of, known_run
from support import need_file, need_program

DATA, RAM, RAMPZ, SPL, SREG = 0x800000, range(0x100, 0x1100), 0x5B, 0x5D, 0x5F
NAMES = [f"r{number}" for number in range(32)]
RETURN = 0x1FFFE
FITTING = [build for build in compiled_builds() if build[0] != "frog"]


class Peer:
    def __init__(self, library):
        self._library = library
        self._avr = ctypes.c_void_p(library.peer_new())
        self.flash, self.data = (
            memoryview((ctypes.c_uint8 * size).from_address(find(self._avr))).cast("B")
            for find, size in ((library.peer_flash, 1 << 17), (library.peer_data, RAM.stop))
        )

    def run(self, pc, steps, stop=0xFFFFFFFF):
        return self._library.peer_run(self._avr, pc, ctypes.c_long(steps), stop)

    @property
    def pc(self):
        return self._library.peer_pc(self._avr)

    def put(self, address, content):
        memory, start = (self.data, address - DATA) if address >= DATA else (self.flash, address)
        memory[start : start + len(content)] = content


@pytest.fixture(scope="module")
def simavr(tmp_path_factory):
    need_file("/usr/include/simavr/sim_avr.h")
    path = tmp_path_factory.mktemp("simavr") / "peer.so"
    source = Path(__file__).with_name("simavr_peer.c")
    flags = ["-shared", "-fPIC", "-Wall", "-Werror"]
    subprocess.run([need_program("gcc"), *flags, source, "-lsimavr", "-lelf", "-o", path], check=True)
    library = ctypes.CDLL(str(path))
    library.peer_new.restype = library.peer_flash.restype = library.peer_data.restype = ctypes.c_void_p
    library.peer_run.restype = ctypes.c_long
    return library


@pytest.fixture(scope="module")
def instructions(tmp_path_factory):
    """Each opcode that objdump knows and an ATmega128 runs, with its text. Nothing simulates SPM."""
    path = tmp_path_factory.mktemp("objdump") / "all.bin"
    path.write_bytes(b"".join(opcode.to_bytes(4, "little") for opcode in range(1 << 16)))
    command = [need_program("avr-objdump"), "-Dz", "-b", "binary", "-m", "avr51", path]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rows = re.findall(r"^ *([0-9a-f]*[048c]):\t[^\t]+\t(.*)", listing, re.MULTILINE)
    absent = re.compile(r"\.word|xch|la[sct]\b|des\b|eijmp|eicall|spm|.*undefined")
    return {int(address, 16) // 4: text for address, text in rows if not absent.match(text)}


def test_no_other_opcode_runs(instructions):
    machine = cm.Machine("avr")
    others = set(range(1 << 16)) - instructions.keys()
    assert 1000 < len(others) < 2000
    for opcode in others:
        machine.write(0, opcode.to_bytes(2, "little"))
        machine.registers["pc"] = 0
        with pytest.raises(Failure, match=r"illegal opcode|undefined|SPM"):
            machine.step()


def test_a_random_program_of_every_opcode(simavr, instructions):
    chance, machine, peer = random.Random(1), cm.Machine("avr"), Peer(simavr)
    registers = machine.registers

    def put(address, content):
        machine.write(address, content)
        peer.put(address, content)

    def assign(name, at, value):
        registers[name] = peer.data[at] = value

    put(0, chance.randbytes(1 << 17))
    put(DATA + RAM.start, chance.randbytes(len(RAM)))
    for area in (range(0x20, RAMPZ), range(RAMPZ + 1, SPL)):
        put(DATA + area.start, chance.randbytes(len(area)))
    # The instructions with few encodings are run more often.
    program = [*instructions, *[code for code in instructions if 0x9400 <= code < 0x9600] * 8]
    chance.shuffle(program)
    for count, opcode in enumerate(program):
        text, pc, sp = (
            instructions[opcode],
            2 * chance.randrange(0x1000, 0xF000),
            chance.randrange(0x200, 0x1000),
        )
        if text.startswith(("sleep", "break", "wdr")):  # These reach simavr's debugger and peripherals.
            continue
        if text.startswith(("jmp", "call")):
            opcode &= 0xFE0E  # A target that the chip has.
        following = chance.choice(RAM) if text.startswith(("lds", "sts")) else chance.choice(program)
        if following & 0xFE0C == 0x960C and not text.startswith(("lds", "sts")):
            following = 0  # When it skips, simavr takes these ADIW and SBIW for the two-word JMP and CALL.
        put(pc, opcode.to_bytes(2, "little") + following.to_bytes(2, "little"))
        for number in (opcode >> 4 & 31, opcode & 15 | opcode >> 5 & 16):
            assign(NAMES[number], number, chance.choice((0, 1, 0x7F, 0x80, 0xFF, *chance.randbytes(5))))
        if re.match(r"(ld|st)d?\t", text):
            for number in (27, 29, 31):
                assign(NAMES[number], number, chance.randrange(2, 0x10))
        assign("sreg", SREG, chance.randrange(256))
        assign("rampz", RAMPZ, chance.randrange(2))
        registers["pc"], registers["sp"] = pc, sp
        peer.data[SPL : SPL + 2] = sp.to_bytes(2, "little")

        ours = machine.step(), registers["pc"], registers["sreg"], registers["rampz"], registers["sp"]
        cycles = peer.run(pc, 1)
        sp = int.from_bytes(peer.data[SPL : SPL + 2], "little")
        assert ours == (cycles, peer.pc, peer.data[SREG], peer.data[RAMPZ], sp), text
        assert bytes(map(machine._simulator.register, NAMES)) == peer.data[:32], text
        if count % 64 == 0:
            assert machine.read(DATA + RAM.start, len(RAM)) == peer.data[RAM.start :]


@pytest.mark.parametrize(("cipher", "implementation", "operation"), FITTING)
def test_compiled_cipher(simavr, cipher, implementation, operation):
    firmware, secrets, outcomes = known_run(job_of(cipher, "avr", implementation, operation))
    peer = Peer(simavr)
    for address, content in (*firmware.image.segments, *firmware.start_up):
        peer.put(address, content)
    for call, secret, ours in zip(firmware.calls(), secrets, outcomes, strict=True):
        peer.put(call.secrets[0][0], secret)
        for place, value in call.public:
            if place in NAMES:
                peer.put(DATA + NAMES.index(place), value)
        peer.put(DATA + RAM.stop - 2, (RETURN // 2).to_bytes(2))
        peer.put(DATA + SPL, (RAM.stop - 3).to_bytes(2, "little"))
        assert peer.run(call.entry, ours.cycles, RETURN) == ours.cycles
        assert peer.pc == RETURN
    address, length = call.outputs[0]
    assert peer.data[address - DATA :][:length] == ours.output
