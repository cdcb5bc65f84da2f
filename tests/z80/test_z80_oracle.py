"""Random programs on our Z80 and on PyPI's `z80`: registers, memory and T-states after every instruction."""

import random

import pytest

import ciphermeter as cm
from support import need_module

REGISTERS = {name: name for name in ("af", "bc", "de", "hl", "ix", "iy", "sp", "pc")}
REGISTERS |= {f"{name}'": f"alt_{name}" for name in ("af", "bc", "de", "hl")}
HALT = 0x76
STEPS = 500
FRAME_TICKS = 100_000


def random_memory(chance):
    """Any bytes are a program. One in five is a prefix, so that the other pages get their share."""
    table = bytearray(range(256))
    for byte in chance.sample(range(256), 48):
        table[byte] = chance.choice(b"\xcb\xdd\xed\xfd")
    table[HALT] = 0
    return chance.randbytes(0x10000).translate(table)


def peer_step(peer):
    """The peer stops after each prefix, so it is run until the instruction is whole."""
    start = peer.frame_tick
    peer.ticks_to_stop = 1
    peer.run()
    return (peer.frame_tick - start) % FRAME_TICKS


@pytest.mark.parametrize("seed", range(4))
def test_random_programs(seed):
    z80 = need_module("z80")
    chance = random.Random(seed)
    for _ in range(15):
        ours, peer = cm.Machine("z80"), z80.Z80Machine()
        peer.set_input_callback(lambda port: 0xFF)
        memory = random_memory(chance)
        ours.write(0, memory)
        peer.set_memory_block(0, memory)
        for name, theirs in REGISTERS.items():
            ours.registers[name] = value = chance.getrandbits(16)
            setattr(peer, theirs, value)
        for _ in range(STEPS):
            if chance.random() < 0.1:
                peer.pc = ours.registers["pc"] = chance.getrandbits(16)
            code = bytes(peer.memory[(peer.pc + offset) & 0xFFFF] for offset in range(4))
            is_indexed = code[0] in b"\xdd\xfd"
            if code[is_indexed] == HALT or (is_indexed and code[1] in b"\xdd\xed\xfd"):
                peer.pc = ours.registers["pc"] = (peer.pc + 1) & 0xFFFF
                continue
            cycles = sum(peer_step(peer) for _ in range(1 + is_indexed))
            assert ours.step() == cycles, code.hex()
            assert (ours.registers["f"] ^ peer.f) & ~disputed_flags(code[is_indexed:]) == 0, code.hex()
            ours.registers["f"] = peer.f
            expected = {name: getattr(peer, theirs) for name, theirs in REGISTERS.items()}
            assert {name: ours.registers[name] for name in REGISTERS} == expected, code.hex()
        assert ours.read(0, 0x10000) == bytes(peer.memory)


def disputed_flags(code):
    """After SCF, CCF and a repeating round, the public sets decide the flags that Zilog leaves open."""
    if code[0] == 0xED and code[1] & 0xF4 == 0xB0:
        return 0x3C if code[1] & 2 else 0x28
    return 0x28 if code[0] in b"\x37\x3f" else 0
