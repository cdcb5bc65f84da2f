import pytest

import ciphermeter as cm
from cpu_support import ORIGIN, loaded


def test_a_call_counts_from_the_first_instruction_through_the_return(tmp_path):
    machine = loaded(tmp_path, "lda #42 / sta $80 / ldx #6 / mul")
    assert machine.call(ORIGIN) == 2 + 4 + 2 + 11 + 6
    assert machine.read(0x80, 1) == b"*"
    assert (machine.registers["A"], machine.registers["x"], machine.registers["sp"]) == (252, 0, 0xFF)


def test_an_8_bit_offset_carries_out_of_page_zero(tmp_path):
    machine = loaded(tmp_path, "ldx #$FF / stx $FF,x")
    machine.call(ORIGIN)
    assert machine.read(0x1FE, 1) == b"\xff"


@pytest.mark.parametrize(
    "jump", ["jsr $80", "ldx #$80 / jsr ,x", "ldx #$7F / jsr 1,x", "ldx #$81 / jsr $FFFF,x"]
)
def test_code_in_page_zero_is_reached_in_every_mode(tmp_path, jump):
    machine = loaded(tmp_path, jump)
    machine.write(0x80, bytes.fromhex("4c 81"))
    machine.call(ORIGIN)
    assert machine.registers["a"] == 1


def test_swi_stacks_five_bytes_and_rti_restores_them(tmp_path):
    machine = loaded(
        tmp_path, "swi / rts / handler: clra / clrx / clc / rti / org $FFFC / fdb handler / org $400"
    )
    machine.registers.update(a=0x11, x=0x22, c=1, n=1, z=1)
    machine.call(ORIGIN)
    assert machine.read(0xF9, 5) == bytes([0xE7, 0x11, 0x22]) + (ORIGIN + 1).to_bytes(2)
    assert [machine.registers[name] for name in ("a", "x", "ccr")] == [0x11, 0x22, 0xE7]


def test_the_stack_pointer_wraps_in_its_window(tmp_path):
    machine = loaded(tmp_path, "bsr next / next: bsr run")
    machine.registers.update(pc=ORIGIN, sp=0xC1)
    machine.step()
    assert machine.registers["sp"] == 0xFF
    with pytest.raises(cm.Failure, match="stack overflow"):
        machine.step()
    machine.write(0xC0, b"\x12\x34")
    machine.registers.update(pc=ORIGIN + 4, sp=0xFF)
    machine.step()
    assert (machine.registers["pc"], machine.registers["sp"]) == (0x1234, 0xC1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("fcb $31", r"\$0300: illegal opcode \$31"),
        ("sta run", r"write to ROM at \$0300"),
        ("nop / lda $80", r"\$0301: read of \$0080, outside the memory map"),
        ("sta $900", r"write to \$0900, outside the memory map"),
        ("jmp $900", r"reaches \$0900, where there is no code"),
        ("bsr run", "stack overflow"),
        ("bra run", "an endless loop"),
    ],
)
def test_a_fault_names_its_cause(tmp_path, text, cause):
    with pytest.raises(cm.Failure, match=cause):
        loaded(tmp_path, text, part="MC68HC705KJ1").call(ORIGIN, max_cycles=10_000)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda m: cm.Machine("hc5"), "did you mean 'hc05'"),
        (lambda m: cm.Machine("hc05", hmo=True), "did you mean 'hmos'"),
        (lambda m: cm.Machine("hc05", "t6n55"), "not for hc05"),
        (lambda m: m.write(0xFFFF, b"ab"), "outside the memory map"),
        (lambda m: m.write(0, 5), "must be bytes"),
        (lambda m: m.read(-1, 1), "the address must be"),
        (lambda m: m.read(0, 2**31), "outside the memory map"),
        (lambda m: m.call(0x10000), "outside the memory map"),
        (lambda m: m.registers.update(a=256), "from 0 to 0xff"),
    ],
)
def test_a_wrong_argument_is_refused_and_changes_nothing(action, cause):
    machine = cm.Machine("hc05")
    with pytest.raises(cm.InputError, match=cause):
        action(machine)
    assert machine.read(0xFFFF, 1) == b"\0"
