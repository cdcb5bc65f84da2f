"""Whatever the input, the assembler answers with a program or a message."""

import random
import re

import pytest

from asm_support import image, program
from ciphermeter._core.asm import DIALECTS
from ciphermeter.errors import Failure


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("m macro\n m\n endm\n m", "1000 levels"),
        (' include "main.s"', "1000 levels"),
        (" if 1\n" * 1001 + " endif\n" * 1001, "1000 levels"),
        (" rept 2000000000\n endr", "1000000 statements"),
        (" rept 2000\n rept 2000\n endr\n endr", "1000000 statements"),
        ("m macro v\n m {v,v}\n endm\n m 1", "200000 tokens"),
        ("m macro v\n m v\\v\n endm\n m a", "255 characters"),
        ("".join(f"#define a{n} a{n + 1} a{n + 1}\n" for n in range(40)) + " db a0", "200000 tokens"),
        ("f function n = f(n)\n fcb f(1)", "10000 operators"),
        ("f function n = n ? f(n-1)+f(n-1) : 0\n fcb f(60)", "100000000 steps"),
        (" fcb " + "(" * 100_000, "1000 terms"),
        (" fcb " + "-" * 100_000, "1000 terms"),
        (" fcb " + "1+" * 50_000, "1000 terms"),
        ("m macro " + ",".join(f"p{n}" for n in range(257)) + "\n endm", "256"),
        (b" " * ((16 << 20) + 1), "16777216 bytes"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_past_a_limit_is_refused(text, cause):
    with pytest.raises(Failure, match=cause) as caught:
        program(text)
    assert len(str(caught.value)) < 2000


def test_just_within_the_limits_works():
    assert image(" if 1\n" * 999 + " nop\n" + " endif\n" * 999) == b"\x9d"
    assert image(" fcb " + "(" * 999 + "1" + ")" * 999) == b"\x01"
    assert image("f function n = n ? f(n-1)+1 : 0\n fdb f(3000)") == (3000).to_bytes(2)
    assert image(" for i, 0, $FFFF\n fcb low(i)\n endfor") == bytes(range(256)) * 256


def test_a_long_chain_of_forward_constants_settles():
    """It has more links than there may be passes, and ends at a label that moves."""
    chain = "".join(f"c{n} equ c{n + 1}+1\n" for n in range(5000))
    assert image(f" fdb c0\n{chain}c5000 equ last\n lda far\nlast:\nfar equ $100")[:2] == (5005).to_bytes(2)


def test_a_forward_constant_sees_variables_as_they_are_on_its_line():
    text = "v set 1\nf function n = n+v\n fcb c,d\nc equ f(later)\nd equ v+later\nv set 50\nlater equ 2"
    assert image(text) == b"\x03\x03"


SEEDS = [
    "t array 1,2,\n 3\nf function a,b = a?b:t[a]\nm macro a,b=2\n.l\\a lda #a*b&1\n bne .l&a\n endm\nk m 1\n",
    ' for i,0,3\n if i>1\n fdb *,"b"\n elif i\n align 4\n else\n ds 2,i\n endif\n endfor\n end 0\n',
    "* c\nS LDA #'A it's\n FCC /a/ x\n BRSET 1,2,S * y\n$macro q\n db %1\n$macroend\n q !1\n$base 10T\n",
    " .z80\nm: macro a\n local l\n&l: db '&a',a\n irp r,<b,c>\n inc r\n endm\n endm\n m <1,2>\n dc 'a'\n",
    " macro m r // c\n1 ld r,(ix-1) : jr 1B\n endm\n dup 2,i /* c */\n m a\n edup\n ex af,af'\n ld a,#1F\n",
    "#define A(x) .db x \\ nop\n#defcont \\ nop\n A(1)\n .fill 2\n* = $10\n",
    " .area C\n1$: ld a,1 (ix)\n .radix h\n",
    ' mac m\n.a{1} dc.b [{1}],\'a\n endm\n m 1\n subroutine\n seg.u v\n hex 01\n incbin "main.s",1,2\n',
]
PIECE = re.compile(r"\w+|\s|.")
ODD_PIECES = [
    "\0",
    "é",
    "\u2028",
    "\U0001f600",
    "\t",
    "-1",
    "$FFFF",
    "$7FFFFFFFFFFFFFFF",
    "1<<63",
    "''",
    "{}",
    "<>",
]


def mutants(seed, count):
    chance = random.Random(seed)
    pieces = [*PIECE.findall("".join(SEEDS)), *ODD_PIECES * 3]
    for _ in range(count):
        text = PIECE.findall("".join(chance.sample(SEEDS, chance.choice([1, 1, 2]))))
        for _ in range(chance.choice([1, 1, 2, 4, 12])):
            at = chance.randrange(len(text) + 1)
            text[at : at + chance.choice([0, 1, 1, 3])] = chance.choices(pieces, k=chance.randrange(3))
        yield "".join(text), chance.choice(["hc05", "z80"]), chance.choice([None] * 9 + DIALECTS)


def test_mutated_sources_give_a_sound_program_or_a_placed_error():
    assembled = 0
    for text, cpu, dialect in mutants(0, 4000):
        try:
            built = program(text, cpu, dialect)
        except Failure as failure:
            assert re.match(r"main\.s:\d+: error: ", str(failure)), text
            continue
        assembled += 1
        mapped = [at for line in built.lines for at in range(line.address, line.address + line.size)]
        assert mapped == [start + at for start, content in built.segments for at in range(len(content))], text
        assert built.listing or not mapped
    assert assembled > 200
