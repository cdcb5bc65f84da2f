"""The timing proof on the Z80: the paper's listings, honest idioms, leaks, and soundness by property."""

import random
from collections import Counter

import pytest

import ciphermeter as cm
from z80_support import CRAM_START, ORIGIN, loaded, source

T, S, M = CRAM_START, CRAM_START + 0x100, CRAM_START + 0x80
WORK = 0x8000
PROGRAMS = 60


def prove(folder, text, cpu="z80", secrets="a", **choices):
    return cm.prove_file(source(folder, text, cpu), cpu=cpu, entry="run", secrets=secrets, **choices)


def test_the_papers_first_xtime_leaks(tmp_path):
    proof = prove(tmp_path, "rla / jr nc,skip / and $1B / skip:", public={"cf": 0})
    assert proof.verdict == "leaks"
    assert {each.inputs["a"][0] >> 7: each.cycles for each in proof.witnesses} == {0: 26, 1: 28}


def test_the_papers_second_xtime_is_constant_flow(tmp_path):
    proof = prove(tmp_path, "rla / ld b,a / sbc a,a / and $1B / xor b", public={"cf": 0})
    assert (proof.verdict, proof.cycles) == ("constant-flow", 33)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("rla / jr c,$+2", "leaks"),
        ("rla / jp c,$+3", "constant-flow"),
        ("rla / ret c", "leaks"),
        ("ld b,a / djnz $", "leaks"),
        (f"ld hl,{WORK} / ld de,{WORK} / ld b,0 / and 3 / inc a / ld c,a / ldir", "leaks"),
        (f"ld hl,{WORK} / ld (hl),7 / ld bc,2 / cpir", "leaks"),
        ("or a / jp pe,done / nop / done:", "leaks"),
        ("ld b,a / exx / ex af,af' / xor a / ex af,af' / exx / bit 3,b / ret z", "leaks"),
        ("ld c,a / push bc / pop af / ret m", "leaks"),
        ("ld ixh,a / push ix / pop bc / inc b / ret z", "leaks"),
        ("and 1 / ld hl,first / add a,l / ld l,a / jp (hl) / first: nop", "leaks"),
        ("rla / jp c,other / exx / inc a / jp done / other: ex af,af' / nop / jp done / done:", "balanced"),
        ("ld b,8 / again: rla / djnz again", "constant-flow"),
        (f"ld hl,{WORK} / ld (hl),a / ld de,{WORK + 1} / ld bc,16 / ldir", "constant-flow"),
        ("ld b,a / xor b / ret z", "constant-flow"),
        (f"ld ({WORK}),sp / ld l,a / ld h,$40 / ld sp,hl / pop de / ld sp,({WORK})", "constant-flow"),
        (f"ld l,a / ld h,{WORK >> 8} / ld (hl),a", "constant-flow"),
    ],
)
def test_verdicts(tmp_path, text, verdict):
    proof = prove(tmp_path, text)
    assert proof.verdict == verdict, proof.reason


def command(operation, length=4):
    return f"cop COP_{operation}, {length}, {T}, {S}"


ZERO_MODULUS = f"ld hl,0 / ld ({M}),hl / ld ({M + 2}),hl / cop_set COP_MODULUS, {M}"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (f"{command('XOR', 200)} / {command('MOVE', 200)}", "constant-flow"),
        (f"{command('MUL')} / cop COP_ADD, 4, {T}, {T + 4}", "constant-flow"),
        (
            f"{ZERO_MODULUS} / {command('MODMUL')} / {command('EUCLID')} / {command('MODEXP')}",
            "constant-flow",
        ),
        (f"{command('MUL')} / ld a,({T}) / and 3 / ld l,a / ld (COP_SOURCE),a / cop_start", "constant-flow"),
        (f"ld hl,{S} / set 0,(hl) / {command('DIV')}", "constant-flow"),
        (f"{ZERO_MODULUS} / ld hl,{M} / inc (hl) / {command('MONTMUL')}", "constant-flow"),
        (f"{command('MOVE')} / ld a,({T + 3}) / rla / ret c", "leaks"),
        (f"{command('MUL')} / ld a,({T + 5}) / rla / ret c", "leaks"),
        (f"{command('MUL')} / ld a,({S}) / and 32 / or 4 / ld (COP_LENGTH),a / cop_start", "leaks"),
        (command("DIV"), "unproved"),
        (f"cop_set COP_MODULUS, {S} / {command('MONTMUL')}", "unproved"),
        (f"{command('MOVE')} / ld a,({S}) / ld (COP_SOURCE),a / cop_start", "unproved"),
    ],
)
def test_verdicts_through_the_coprocessor(tmp_path, text, verdict):
    proof = prove(tmp_path, text, "z80-cop", [f"{T}:4", f"{S}:4"])
    assert proof.verdict == verdict, proof.reason


def random_statement(chance, coprocessor):
    register, other = chance.choices("abcde", k=2)
    number = chance.choice([0, 1, 3, 0x80, 0xFF, chance.randrange(256)])
    operand = chance.choice([other, number, "(hl)", "(ix+1)"])
    statements = [
        f"ld {register},{operand}",
        f"{chance.choice(['add', 'adc', 'sub', 'sbc', 'and', 'or', 'xor', 'cp'])} a,{operand}",
        f"{chance.choice(['inc', 'dec', 'rl', 'rrc', 'sra', 'bit 0,', 'set 7,'])} {register}",
        chance.choice(["rla", "rrca", "daa", "cpl", "neg", "scf", "ccf", "rld", "inc de", "nop"]),
        f"push {chance.choice(['af', 'bc'])} / pop {chance.choice(['af', 'de'])}",
        f"ld (hl),{register}",
        "and 3 / ld l,a",
    ]
    if coprocessor:
        operation = chance.choice(
            ["MOVE", "AND", "OR", "XOR", "ADD", "SUB", "MUL", "DIV", "MODMUL", "MONTMUL", "MODEXP", "EUCLID"]
        )
        length = chance.choice([1, 2])
        statements += [
            f"push hl / cop_select COP_{operation}, {length} / pop hl / cop_start / ld a,({T})",
            f"push hl / cop_select COP_{operation}, {length} / pop hl / cop_start / ld {register},(hl)",
            f"ld ({chance.choice([T, S, M])}),a",
            f"and 1 / ld ({chance.choice(['COP_TARGET', 'COP_SOURCE'])}),a / cop_start",
        ]
    return chance.choice(statements)


def random_program(chance, coprocessor):
    """All but the secret in A is set first, so the 256 runs are all that there are."""
    words = [address + offset for address in (T, S, M) for offset in (0, 2, 4)]
    parts = [f"ld hl,{chance.randrange(0x10000)} / ld ({address}),hl" for address in words]
    if coprocessor:
        parts.append(f"cop_set COP_MODULUS, {M} / {command('ADD', 1)}")
    parts.append(f"ld b,a / ld c,5 / ld de,{chance.randrange(0x10000)} / ld hl,{T} / ld ix,{T} / or a")
    for number in range(chance.randint(1, 3)):
        parts += [random_statement(chance, coprocessor) for _ in range(chance.randint(1, 4))]
        first, second = (random_statement(chance, coprocessor) for _ in range(2))
        condition = chance.choice(["z", "nz", "c", "nc", "pe", "m"])
        arms = f"{first} / jp end{number} / else{number}: {chance.choice([first, second])} / jp end{number}"
        parts.append(chance.choice([f"jp {condition},else{number} / {arms} / end{number}:", first]))
    return " / ".join(parts)


def run_with(machine, secret):
    """Give the cycles and the path, or None at a fault."""
    machine.write(0x7FFE, b"\xff\xff")
    machine.registers.update(a=secret, sp=0x7FFE, pc=ORIGIN)
    path = []
    try:
        while (pc := machine.registers["pc"]) != 0xFFFF:
            path.append((pc, machine.step()))
    except cm.Failure:
        return None
    return sum(cycles for _, cycles in path), tuple(path)


@pytest.mark.parametrize("cpu", ["z80", "z80-cop"])
def test_no_proof_contradicts_the_runs(tmp_path, cpu):
    chance = random.Random(cpu)
    verdicts = Counter()
    for _ in range(PROGRAMS):
        text = random_program(chance, cpu == "z80-cop")
        proof, machine = prove(tmp_path, text, cpu), loaded(tmp_path, text, cpu)
        verdicts[proof.verdict] += 1
        for witness in proof.witnesses:
            assert run_with(machine, witness.inputs["a"][0])[0] == witness.cycles, text
        if proof.proved:
            runs = {run_with(machine, secret) for secret in range(256)}
            assert None not in runs and {cycles for cycles, _ in runs} == {proof.cycles}, text
            assert len(runs) == 1 or proof.verdict == "balanced", text
    assert all(verdicts[verdict] > 2 for verdict in ("constant-flow", "balanced", "leaks")), verdicts
