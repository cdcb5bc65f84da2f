"""The Z80 back end: every encoding against pasmo, the ways to write an operand, and other tools' faults."""

from itertools import product

import pytest

from asm_support import image, pasmo, program, sdas, statements
from ciphermeter.errors import Failure

BYTES = ["a", "b", "c", "d", "e", "h", "l", "(hl)", "(ix+5)", "(iy-128)"]
SHIFTS = ["rlc", "rrc", "rl", "rr", "sla", "sra", "sll", "srl"]
CONDITIONS = ["nz", "z", "nc", "c", "po", "pe", "p", "m"]
WITHOUT_OPERANDS = """
    nop halt di ei exx daa cpl neg scf ccf rlca rrca rla rra rld rrd ret reti retn
    ldi ldd ldir lddr cpi cpd cpir cpdr ini ind inir indr outi outd otir otdr
"""


def every_instruction():
    yield from WITHOUT_OPERANDS.split()
    yield from (
        f"ld {to},{source}" for to, source in product(BYTES, [*BYTES, "7"]) if (to + source).count("(") < 2
    )
    halves = []
    for index in ("ix", "iy"):
        own = [index + "h", index + "l"]
        halves += own
        yield from (f"ld {to},{source}" for to, source in product(own, [*"abcde7", *own]))
        yield from (f"ld {to},{source}" for to, source in product("abcde", own))
    for operand in [*BYTES, *halves]:
        yield from (f"inc {operand}", f"dec {operand}")
    for op, operand in product(
        ["add a,", "adc a,", "sbc a,", "sub ", "and ", "xor ", "or ", "cp "], [*BYTES, *halves, "7"]
    ):
        yield op + operand
    yield from (f"{op} {operand}" for op, operand in product(SHIFTS, BYTES))
    yield from (f"{op} {bit},{at}" for op, bit, at in product(["bit", "res", "set"], range(8), BYTES))
    for pair in ("bc", "de", "hl", "sp", "ix", "iy"):
        yield from (f"ld {pair},4660", f"ld {pair},(4660)", f"ld (4660),{pair}", f"inc {pair}", f"dec {pair}")
    for pair in ("hl", "ix", "iy"):
        yield from (f"add {pair},{other}" for other in ("bc", "de", "sp", pair))
        yield from (f"ld sp,{pair}", f"jp ({pair})", f"ex (sp),{pair}")
    yield from (f"{op} hl,{pair}" for op, pair in product(["adc", "sbc"], ["bc", "de", "hl", "sp"]))
    yield from (f"{op} {pair}" for op, pair in product(["push", "pop"], ["af", "bc", "de", "hl", "ix", "iy"]))
    for other in ("(bc)", "(de)", "(4660)", "i", "r"):
        yield from (f"ld a,{other}", f"ld {other},a")
    for condition in CONDITIONS:
        yield from (f"jp {condition},4660", f"call {condition},4660", f"ret {condition}")
    yield from (f"jr {condition},$+129" for condition in CONDITIONS[:4])
    for register in "abcdehl":
        yield from (f"in {register},(c)", f"out (c),{register}")
    yield from (f"rst {8 * number}" for number in range(8))
    yield from (
        "jp 4660",
        "call 4660",
        "jr $-126",
        "djnz $",
        "in a,(7)",
        "out (7),a",
        "ex de,hl",
        "ex af,af'",
    )
    yield from ("im 0", "im 1", "im 2")


def test_every_instruction_matches_pasmo(tmp_path):
    instructions = list(every_instruction())
    # The 698 of Zilog's manual, 10 forms of SLL and 92 with an index half, less the two long forms of LD HL.
    assert len(set(instructions)) == 698 + 10 + 92 - 2
    text = statements(" / ".join(["org 256", *instructions]))
    assert image(text, "z80") == pasmo(tmp_path, text)


def test_plain_spellings_give_the_same_bytes_in_pasmo(tmp_path):
    text = statements(" / ".join(["org 256", *every_instruction()]))
    plain = statements(" / ".join(["org 256", *(line.plain for line in program(text, "z80").lines)]))
    assert pasmo(tmp_path, plain) == image(text, "z80")


@pytest.mark.parametrize("text", ["in f,(c)", "out (c),0", "rlc (ix+1),b"])
def test_what_pasmo_cannot_say_has_no_plain_spelling(text):
    assert [line.plain for line in program(statements(text), "z80").lines] == [None]


def test_sdas_operands_match_sdas(tmp_path):
    text = statements(
        ".area CODE (ABS) / .org 0x100 / here: ld a,#5 / ld b,4 (ix) / ld -1 (iy),#0x80 / ld hl,#(here + 1)"
        " / ld a,(#here + 2) / ld (#here),a / ld c,#<(here + 3) / ld b,#>here / sub a,c / xor a,#5"
        " / bit 7,-2 (ix) / rl 0 (iy) / ld hl,(here) / jp (hl)"
    )
    assert image(text, "z80") == sdas(tmp_path, text, "z80")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ld a,(4+1)", "3a0500"),
        ("ld a,[5]", "3a0500"),
        ("ld a,(1+2)*3", "3e09"),
        ("ld b,(4+1)*2", "060a"),
        ("ld hl,(1+2)*(3+4)", "211500"),
        ("ld hl,+(5)", "210500"),
        ("ld a,(ix)", "dd7e00"),
        ("ld a,(ix-4+1)", "dd7efd"),
        ("LD A,(IY+(4-1))", "fd7e03"),
        ("ld a,-4+1", "3efd"),
        ("and ~$81", "e67e"),
        ("sub a,c / xor a,5 / add c", "91 ee05 81"),
        ("ex af,af' ; the bank's twin", "08"),
        ("ex hl,de / exa / jp hl", "eb 08 e9"),
        ("rst 38h / bit (1+2),a", "ff cb5f"),
        ("p: jp p / m: jp m,m / f: call f / ld hl,p", "c30000 fa0300 cd0600 210000"),
        ("bit later,a / later: equ 7", "cb7f"),
        ("in f,(c) / in (c) / out (c),0 / sli a", "ed70 ed70 ed71 cb37"),
        ("rlc (ix+1),b / set 7,(iy-1),a", "ddcb0100 fdcbffff"),
    ],
)
def test_operand_forms(text, expected):
    assert image(statements(text), "z80") == bytes.fromhex(expected)


def test_sjasmplus_short_hands_belong_to_that_dialect_alone():
    assert image(statements("push af,bc / ld de,hl / ld a,xl"), "z80", dialect="sjasmplus") == bytes.fromhex(
        "f5c5 545d dd7d"
    )
    assert image(statements("xl: equ 5 / ld a,xl"), "z80", dialect="native") == bytes.fromhex("3e05")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("add a,(5)", "mean memory"),
        ("ld b,(5)", "mean memory"),
        ("jp (5)", "mean memory"),
        ("ld a,(ix+200)", "200 .* an index offset"),
        ("ld a,(ix-129)", "-129 .* an index offset"),
        ("ld a,(ix*2)", "starts with"),
        ("ld a,256", "256 .* a byte"),
        ("ld hl,65536", "a word"),
        ("out (256),a", "a port"),
        ("jr $+130", "128 bytes away"),
        ("djnz $-127", "-129 bytes away"),
        ("jr po,$", "has no `jr po,n`"),
        ("jp (ix+1)", "has no"),
        ("ld ixh,iyl", "has no"),
        ("ld ixh,h", "has no"),
        ("ld ixl,(ix+0)", "has no"),
        ("ld (hl),(hl)", "has no"),
        ("ld de,hl", "has no"),
        ("add ix,hl", "has no"),
        ("sub b,c", "has no"),
        ("bit 8,a", "8 is out of range"),
        ("rst 7", "7 is out of range"),
        ("im 3", "3 is out of range"),
        ("push", "needs an operand"),
    ],
)
def test_what_the_chip_cannot_do_is_an_error(text, cause):
    with pytest.raises(Failure, match=cause):
        image(statements(text), "z80", dialect="native")
