//! The AVR with a multiplier and a 16-bit program counter, as in the ATmega128 and the ATmega328P.

use std::sync::LazyLock;

use crate::pattern::{Decoder, Row, decoder};

/// An operation on a register and a second operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Adc,
    Sub,
    Sbc,
    Cp,
    Cpc,
    And,
    Or,
    Eor,
    Mov,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Com,
    Neg,
    Swap,
    Inc,
    Dec,
    Asr,
    Lsr,
    Ror,
}

/// A pointer, numbered as its low register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointer {
    X = 26,
    Y = 28,
    Z = 30,
}

/// Where a bit of the opcode chooses between twins, such as LD and ST, they share an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Nop,
    Registers(Binary),
    Immediate(Binary),
    Single(Unary),
    Movw,
    AdiwSbiw,
    Mul,
    Muls,
    /// MULSU, FMUL, FMULS and FMULSU.
    MulMixed,
    LdsSts,
    LddStd,
    /// Plain, with post-increment or with pre-decrement.
    LdSt(Pointer),
    /// LPM and ELPM into r0.
    LpmImplied,
    /// LPM and ELPM into any register.
    Lpm,
    Spm,
    PopPush,
    InOut,
    CbiSbi,
    BsetBclr,
    BldBst,
    Cpse,
    SbrcSbrs,
    SbicSbis,
    Branch,
    Rjmp,
    Rcall,
    Ijmp,
    Icall,
    Jmp,
    Call,
    Ret,
    Reti,
}

/// A taken branch adds one cycle, and a skip one for each word skipped.
const ROWS: &[Row<Op>] = {
    use {Binary::*, Op::*, Pointer::*, Unary::*};
    &[
        ("0000 0000 0000 0000", Nop, 1),
        ("0000 0001 dddd rrrr", Movw, 1),
        ("0000 0010 dddd rrrr", Muls, 2),
        ("0000 0011 fddd frrr", MulMixed, 2),
        ("0000 01rd dddd rrrr", Registers(Cpc), 1),
        ("0000 10rd dddd rrrr", Registers(Sbc), 1),
        ("0000 11rd dddd rrrr", Registers(Add), 1),
        ("0001 00rd dddd rrrr", Cpse, 1),
        ("0001 01rd dddd rrrr", Registers(Cp), 1),
        ("0001 10rd dddd rrrr", Registers(Sub), 1),
        ("0001 11rd dddd rrrr", Registers(Adc), 1),
        ("0010 00rd dddd rrrr", Registers(And), 1),
        ("0010 01rd dddd rrrr", Registers(Eor), 1),
        ("0010 10rd dddd rrrr", Registers(Or), 1),
        ("0010 11rd dddd rrrr", Registers(Mov), 1),
        ("0011 KKKK dddd KKKK", Immediate(Cp), 1),
        ("0100 KKKK dddd KKKK", Immediate(Sbc), 1),
        ("0101 KKKK dddd KKKK", Immediate(Sub), 1),
        ("0110 KKKK dddd KKKK", Immediate(Or), 1),
        ("0111 KKKK dddd KKKK", Immediate(And), 1),
        ("10q0 qqsd dddd yqqq", LddStd, 2),
        ("1001 00sd dddd 0000", LdsSts, 2),
        ("1001 00sd dddd 0001", LdSt(Z), 2),
        ("1001 00sd dddd 0010", LdSt(Z), 2),
        ("1001 000d dddd 01ei", Lpm, 3),
        ("1001 00sd dddd 1001", LdSt(Y), 2),
        ("1001 00sd dddd 1010", LdSt(Y), 2),
        ("1001 00sd dddd 1111", PopPush, 2),
        ("1001 00sd dddd 11mm", LdSt(X), 2),
        ("1001 010d dddd 0000", Single(Com), 1),
        ("1001 010d dddd 0001", Single(Neg), 1),
        ("1001 010d dddd 0010", Single(Swap), 1),
        ("1001 010d dddd 0011", Single(Inc), 1),
        ("1001 010d dddd 0101", Single(Asr), 1),
        ("1001 010d dddd 0110", Single(Lsr), 1),
        ("1001 010d dddd 0111", Single(Ror), 1),
        ("1001 010d dddd 1010", Single(Dec), 1),
        ("1001 0100 csss 1000", BsetBclr, 1),
        ("1001 0100 0000 1001", Ijmp, 2),
        ("1001 0101 0000 1001", Icall, 3),
        ("1001 0101 0000 1000", Ret, 4),
        ("1001 0101 0001 1000", Reti, 4),
        // SLEEP, BREAK and WDR do nothing while sleep, the debugger and the watchdog are off.
        ("1001 0101 1000 1000", Nop, 1),
        ("1001 0101 1001 1000", Nop, 1),
        ("1001 0101 1010 1000", Nop, 1),
        ("1001 0101 110e 1000", LpmImplied, 3),
        ("1001 0101 1110 1000", Spm, 1),
        ("1001 010k kkkk 110k", Jmp, 3),
        ("1001 010k kkkk 111k", Call, 4),
        ("1001 011s KKdd KKKK", AdiwSbiw, 2),
        ("1001 10s0 AAAA Abbb", CbiSbi, 2),
        ("1001 10s1 AAAA Abbb", SbicSbis, 1),
        ("1001 11rd dddd rrrr", Mul, 2),
        ("1011 oAAd dddd AAAA", InOut, 1),
        ("1100 kkkk kkkk kkkk", Rjmp, 2),
        ("1101 kkkk kkkk kkkk", Rcall, 3),
        ("1110 KKKK dddd KKKK", Immediate(Mov), 1),
        ("1111 0ckk kkkk ksss", Branch, 1),
        ("1111 10sd dddd 0bbb", BldBst, 1),
        ("1111 11sd dddd 0bbb", SbrcSbrs, 1),
    ]
};

pub static DECODER: LazyLock<Box<Decoder<Op>>> = LazyLock::new(|| decoder(ROWS));

impl Op {
    pub const fn words(self) -> u16 {
        if matches!(self, Op::LdsSts | Op::Jmp | Op::Call) { 2 } else { 1 }
    }
}
