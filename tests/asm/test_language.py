"""The native dialect. In the tables, ` | ` stands for a new line."""

import re

import pytest

from asm_support import image, program
from ciphermeter.errors import Failure


def lines(text):
    return text.replace(" | ", "\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" fcb 27, $1B, 0x1b, 1Bh, %11011, 0b11011, 11011b, @33, 33q, 33o, 27t, 027", "1b" * 12),
        (" fcb 0bh, 'A'+1, ';', -1, ~$80, ''''", "0b 42 3b ff 7f 27"),
        (" fcb \"a;\\n\\x01\\\"\", 'it''s'", "61 3b 0a 01 22 69 74 27 73"),
        (
            " fcb 1+2*3, 1<<2+1, 7%4, 7 %11, 6&3==2, -4+5, 1?2:3, 0?1/0:3, 0&&1/0, 2>1",
            "07 08 03 07 00 01 02 03 00 01",
        ),
        (" org $1234 |  fdb *, $, *+*/* |  fcb high(*)+1, low(*)", "1234 1234 1235 13 3a"),
        (" dd $DEADBEEF*$CAFEBABE & $FFFFFFFF", f"{0xDEADBEEF * 0xCAFEBABE % 2**32:08x}"),
        (" and #m | m equ ~n | n equ $C0 |  fdb ~$8000", "a43f 7fff"),
        ("a equ b+1 | b equ c+1 |  fcb a | c equ 1", "03"),
        ("not equ 1 | low equ 2 | div fcb not+low, low, div | for: fcb for", "03 02 00 03"),
        (" lda v |  lda v,x |  lda 0,x |  lda w | v equ $80 | w equ $100", "b680 e680 f6 c60100"),
        (" lda >1 |  lda <0,x |  lda >0,x |  lda #>$1234 |  lda -1,x", "c60001 e600 d60000 a612 d6ffff"),
        (" brset0 1,* |  bclr 7,2 |  ldaa #1 |  asla", "0001fd 1f02 a601 48"),
        # Alone, the short form would be right for the long one's address, and the other way round.
        (" org $FD |  lda $1FF-next | next", "c600ff"),
        ("f function n = n<2 ? 1 : n*f(n-1) | t array 3, |  4, 5 |  fcb f(t[1]), len(t)", "18 03"),
        (" fcb g(u[0]) | g function x = x+1 | u array 6", "07"),
        (" for i, 3, 0, -2 |  fcb i |  endfor |  for i, 1, 0 |  fcb 9 |  endfor", "03 01"),
        (" for i, 0, 1 |  for i, i, 1 |  fcb i |  endfor |  endfor", "00 01 01"),
        (".n set 1 |  rept 3 | .n set .n*2 |  endr |  fcb .n", "08"),
        (" irp v, 1, {2, 3}, 1+1 |  fcb v*2 |  endr", "02 02 06 04"),
        (" if 0 |  what's this |  elif later |  fcb 1 |  else |  fcb 2 |  endif | later equ 1", "01"),
        (" ifndef g | g equ 1 |  endif |  ifdef g |  fcb g |  endif", "01"),
        (
            "m macro n, k=5 |  fcb n*4, k, n&1, nn |  endm | nn equ 9 |  m 1+2 |  m 1, 2",
            "0c 05 01 09 04 02 01 09",
        ),
        (
            "m macro o, v |  o v |  endm |  m lda, #1+1 |  m sta, {1,x} |  m lda, {,x} |  m jmp, >1+1",
            "a602 e701 f6 cc0002",
        ),
        ("m macro v |  lda v*2 |  endm |  m #1+2", "a606"),
        ("m macro s |  s |  endm |  m {lda -1,x} |  m lda 1+1", "d6ffff b602"),
        ("m macro t | .l bra .l |  bra t |  endm | go | .l m .l |  m .f | .f", "20fe 20fc 20fe 2000"),
        (
            "m macro |  for i, 0, 1 |  bne .s |  beq .out | .s |  endfor | .out endm |  m",
            "2602 2704 2602 2700",
        ),
        ("a | .x nop | b | .x fcb a.x, b.x, .x", "9d 00 01 01"),
        ("m macro n, c | t\\n\\_a fcb n |  b&c t&n&_a |  endm |  m 1+1, ra", "02 20fd"),
        ("m macro n |  if n == 0 |  exitm |  endif |  fcb n |  m n-1 |  endm |  m 3", "03 02 01"),
        ("make macro name, v | name macro |  fcb v |  endm |  endm |  make one, 1 |  one", "01"),
        ("m macro r= |  ifb r |  nop |  endif |  ifidn r, X |  incx |  endif |  endm |  m |  m x", "9d 5c"),
        (" nop |  align 4 |  rmb 1 |  ds 2, 7 |  align 8, 1 |  rmb 9", "9d000000 00 0707 01"),
    ],
)
def test_hc05_source_gives(text, expected):
    assert image(lines(text)) == bytes.fromhex(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "m macro v |  ld a,v |  endm |  m 1+2 |  m (hl) |  m (1+2) |  m (1+2)*3 |  m b",
            "3e03 7e 3a0300 3e09 78",
        ),
        ("m macro p |  ld a,(p+1) |  endm |  m ix-4 |  m 2*2", "dd7efd 3a0500"),
        ("m macro hl |  inc hl |  endm |  m de", "13"),
        ("v set 3 | l: set v,a | k set v,b |  dw $1234", "cbdf cbd8 3412"),
        (" ex af,af' ; it's |  cp ';' |  ld a,1 ? 2 : 3 : nop", "08 fe3b 3e02 00"),
    ],
)
def test_z80_source_gives(text, expected):
    assert image(lines(text), "z80") == bytes.fromhex(expected)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (" inc $1234", 1, "page zero"),
        (" bset 1,$100", 1, "page zero"),
        (" bset 8,1", 1, "bit number"),
        (" lda #256", 1, "a byte"),
        (" fcb ~0, -129", 1, "a byte"),
        (" output 1", 1, "no instruction"),
        (" lda <$100", 1, "page zero"),
        (" inc >1", 1, "no 16-bit form"),
        (" lda -1", 1, "an address"),
        (" sta #1", 1, "no immediate form"),
        (" bra far |  rmb 128 | far", 1, "128 bytes away"),
        ("back rmb 127 |  bra back", 2, "-129 bytes away"),
        (" lda (1+2", 1, "')' is missing"),
        (" lda 1,y", 1, "offset,x"),
        (" fcb 1 2", 1, "expected an operator"),
        (" fcb 1/0", 1, "division by zero"),
        (' fcb "é"', 1, "beyond ASCII"),
        (" fcb 99999999999999999999", 1, "64 bits"),
        (" fdb $10000", 1, "a word"),
        (" nop |  lda nowhere", 2, "'nowhere' is not defined"),
        ("a equ b | b equ a", 1, "depends on itself"),
        (" fcb v | v set 1 | v set 2", 1, "before it is set"),
        ("a nop | a nop", 2, "already defined"),
        ("t array 1 |  fcb t[1]", 2, "an index of 't'"),
        ("t array 1 | KEY equ 1 |  fcb key", 3, "not defined"),
        (" nop |  org 0 |  nop", 3, "already holds"),
        (" org $FFFF |  fdb 0", 2, "last address"),
        (" if 1 |  nop", 1, "never closed"),
        (" if 1 |  else |  nop", 2, "never closed"),
        (" if 0 |  else if 0 |  endif", 2, "no condition"),
        (" endm", 1, "no open block"),
        ("m macro a |  endm |  m", 3, "is given 0"),
        ("m macro a |  endm |  m 1, 2", 3, "is given 2"),
        ("t equ 1 | t1 equ 2 | m macro n |  fcb 0, t&n |  endm |  m 1", 4, "both 't' and 't1'"),
        (' assert 1 > 2, "too big"', 1, "fails: too big"),
        (' include "none.inc"', 1, "cannot find 'none.inc'"),
        (" if after == 0 |  nop |  endif | after", 4, "still changes"),
    ],
)
def test_error_names_line_and_cause(text, line, cause):
    with pytest.raises(Failure, match=rf"^main\.s:{line}: error: .*{re.escape(cause)}"):
        program(lines(text))


def test_error_shows_caret_counters_and_calls():
    inner = "put macro v\n for i, 0, 3\n\tlda #(i*v)\n endfor\n endm\n"
    with pytest.raises(Failure) as caught:
        program(' include "put.inc"\nouter macro\n put 128\n endm\n outer', files={"put.inc": inner})
    assert str(caught.value).splitlines() == [
        "put.inc:3: error: 256 ($100) is out of range for a byte (-128 to 255)",
        "     lda #(i*v)",
        "          ^^^^^",
        "  where i = 2",
        "  in macro 'put', called at main.s:3",
        "  in macro 'outer', called at main.s:5",
    ]


def test_program_describes_every_byte_and_name():
    text = " org $50\nkey rmb N\n org $200\nm macro\n lda key\n endm\n"
    text += "run m\n.l m\n align 8\nt fcb 1\n org $300\n rts\n end run"
    built = program(text, defines={"N": 16})
    assert built.segments == [(0x200, bytes.fromhex("b650b650 00000000 01")), (0x300, b"\x81")]
    assert built.labels == {"key": 0x50, "run": 0x200, "run.l": 0x202, "t": 0x208}
    assert built.symbols == {"N": 16, **built.labels}
    assert (built.reserved, built.entry) == ([("key", 0x50, 16)], 0x200)
    assert [(line.address, line.size, line.kind, line.line, line.plain) for line in built.lines] == [
        (0x200, 2, "instruction", 5, "lda $50"),
        (0x202, 2, "instruction", 5, "lda $50"),
        (0x204, 4, "padding", 9, None),
        (0x208, 1, "data", 10, None),
        (0x300, 1, "instruction", 12, "rts"),
    ]
    (first,), (second,) = built.line_at(0x201).calls, built.line_at(0x202).calls
    assert (first.macro, first.line, second.line) == ("m", 7, 8) and first.serial != second.serial
    assert built.line_at(0x209) is None
    assert "    5+ 0202  B6 50" in built.listing


def test_includes_are_found_beside_the_file_and_in_any_case():
    files = {
        "sub/ONE.INC": ' include "../two.inc"\n incbin "raw", 1',
        "two.inc": " fcb 2",
        "sub/raw": b"\0\x1a\r\xff",
    }
    assert image(" include sub\\one.inc", files=files) == b"\x02\x1a\r\xff"
