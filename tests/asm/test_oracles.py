"""The same source must give the same bytes in dasm, sdas and pasmo."""

import csv
import random

import pytest

from asm_support import dasm, image, pasmo, program, run_tool, sdas
from support import need_shared

OPERANDS = {
    "INH": "",
    "IMM": "#$5A",
    "DIR": "$5A",
    "EXT": "$1234",
    "IX": ",x",
    "IX1": "$5A,x",
    "IX2": "$1234,x",
    "REL": ".-9",
    "BSC": "{bit},$5A",
    "BTB": "{bit},$5A,.+9",
}
NOT_IN_DASM = ("MUL", "STOP", "WAIT")
DASM_START = " processor 68705\n org $200\n"


def opcode_rows():
    with need_shared("cpus/hc05/opcodes.csv").open() as file:
        return list(csv.DictReader(file))


def statement(row, mnemonic=None):
    return f" {mnemonic or row['mnemonic']} {OPERANDS[row['mode']].format(bit=row['bit'])}\n"


def test_every_opcode_and_alias_matches_the_data_book():
    rows = opcode_rows()
    assert len(rows) == 210
    for row in rows:
        for mnemonic in (row["mnemonic"], *row["aliases"].split()):
            code = image(DASM_START + statement(row, mnemonic))
            assert (code[0], len(code)) == (int(row["opcode"], 16), int(row["bytes"])), mnemonic


def test_every_opcode_matches_dasm_and_so_does_its_plain_form(tmp_path):
    text = DASM_START + "".join(statement(row) for row in opcode_rows() if row["mnemonic"] not in NOT_IN_DASM)
    plain = DASM_START + "".join(f" {line.plain}\n" for line in program(text).lines)
    assert image(text) == dasm(tmp_path, text) == dasm(tmp_path, plain)


def random_expression(chance, names, operators, depth=3):
    if depth == 0 or chance.random() < 0.25:
        return chance.choice([*names, str(chance.randrange(1, 99)), f"${chance.randrange(256):X}"])
    left, right = (random_expression(chance, names, operators, depth - 1) for _ in range(2))
    operator = chance.choice(operators)
    text = f"{left}{operator}{right}" if operator not in "/%" else f"{left}{operator}7"
    return f"({text})" if chance.random() < 0.4 else text


@pytest.mark.parametrize("seed", range(8))
def test_random_programs_match_dasm(tmp_path, seed):
    chance = random.Random(seed)
    constants = {f"c{index}": chance.choice([0, 1, 0x7F, 0xFF, 0x100, 0x1FFF]) for index in range(8)}
    text = DASM_START
    for index in range(300):
        near = f"l{min(299, max(0, index + chance.randrange(-20, 20)))}"
        place = chance.choice([near, *constants])
        value = f"[{random_expression(chance, [near, *constants], '+-*&|^')}]"
        forms = [f"lda {place}", f"sta {place},x", f"jsr {place}", f"bne {near}", f"brclr 5,$80,{near}"]
        forms += [f"eor #{value}&255", f"dc.w {value}&$FFFF", f"ldx #<{place}", f"ldx #>{place}", "lsla"]
        text += f"l{index} {chance.choice(forms)}\n"
    text += "".join(f"{name} equ {value}\n" for name, value in constants.items())
    assert image(text) == dasm(tmp_path, text)


def test_dasm_macros_and_directives(tmp_path):
    text = """\
 processor 68705
 seg.u variables
 org $50
count ds.b 2
word dc.w 0
 seg code
 org $200
 mac wait_for
.loop lda #{1}*2
 sta {2}
tag{3} bne .loop
 endm
first subroutine
.loop wait_for 1+2,count,a
other bra .loop
second subroutine
.loop wait_for 010,word,b
n set 0
 repeat 3
 dc.b [n+1]*2, 'A, "hi"
n set n+1
 repend
 ifconst n
 lda.w count
 else
 nop
 endif
 ds.b 3,7
 ds 2
 hex 01ff 02
 align 16
 dc.w taga, tagb, ., <first+1
"""
    assert program(text).dialect == "dasm"
    assert image(text, dialect="dasm") == dasm(tmp_path, text)


def test_sdas6808_source(tmp_path):
    text = """\
 .module demo
 .globl start
 .area DATA (ABS)
 .org 0x50
count: .ds 2
port = 0x10
 .area CODE (ABS)
 .org 0x200
start:: lda *count
 lda count
 lda port
 lda *port
 lda 0,x
 lda ,x
 lda port,x
 lda count,x
 lda 0x100,x
 lda table,x
 inc *count
 inc 1,x
1$: bset #3,*count
 brclr #1,*port,1$
 lda #<table
 ldx #>table
other: bra 1$
1$: jsr start
 .if port-0x10
 nop
 .else
 rts
 .endif
table: .db 1, 0b11, 0o17, 010, 6&3^1, 1+2<<3
 .dw table, .
 .ascii "a\\n"
"""
    assert program(text).dialect == "sdas"
    assert image(text, dialect="sdas") == sdas(tmp_path, text, "6808")


def test_output_of_the_sdcc_compiler(tmp_path):
    (tmp_path / "mix.c").write_text("""
        static const unsigned char table[] = {1, 2, 250, 7};
        unsigned mix(unsigned char *p, unsigned long n) {
            volatile unsigned char keep[4];
            for (unsigned char i = 0; i < 40; i++) { keep[i & 3] = table[p[i] & 3]; n = n << 3 ^ keep[1]; }
            return n > 70000 ? n : (unsigned)table - 300;
        }""")
    run_tool(tmp_path, "sdcc", "-mz80", "-S", "mix.c")
    text = (tmp_path / "mix.asm").read_text()
    assert "(ix)" in text
    assert image(text, "z80") == sdas(tmp_path, text, "z80")


@pytest.mark.parametrize("seed", range(4))
def test_random_zilog_programs_match_pasmo(tmp_path, seed):
    chance = random.Random(seed)
    text = "pause macro reg,n\n local again\n ld reg,n\nagain: dec reg\n jr nz,again\n endm\n org 100h\n"
    for index in range(200):
        near = f"l{min(199, max(0, index + chance.randrange(-12, 12)))}"
        value = random_expression(
            chance, [near, "$", "101b", "0FH", "'a'"], ["+", "*", " and ", " or ", " xor "]
        )
        forms = [
            f"ld hl,0+({value}) and 7FFFh",
            f"defw ({value}) and 0FFFFh",
            f"djnz {near}",
            f"ld a,({near}+1)",
        ]
        forms += [f"defb low {near}, {near} gt $, 'it''s'", "pause b,3", "defs 2", f"ld (iy+{index % 99}),-1"]
        text += f"l{index}: {chance.choice(forms)}\n"
    text += " rept 2\n nop\n endm\n irp reg,b,c\n inc reg\n endm\n"
    assert image(text, "z80") == pasmo(tmp_path, text)
