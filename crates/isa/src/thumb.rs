//! ARMv6-M's Thumb instructions, with the cycles of a Cortex-M0 that has no wait states.

use std::sync::LazyLock;

use crate::pattern::{Decoder, Row, decoder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Lsl,
    Lsr,
    Asr,
    Ror,
}

/// An operation on two words that sets flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alu {
    Mov,
    Mvn,
    And,
    Tst,
    Bic,
    Orr,
    Eor,
    Add,
    Adc,
    Cmn,
    Sub,
    Sbc,
    Cmp,
    Neg,
    Mul,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Str,
    Strh,
    Strb,
    Ldr,
    Ldrh,
    Ldrb,
    Ldrsh,
    Ldrsb,
}

/// A rearrangement of one word, which sets no flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bytes {
    Sxth,
    Sxtb,
    Uxth,
    Uxtb,
    Rev,
    Rev16,
    Revsh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    ShiftImmediate(Shift),
    ShiftRegister(Shift),
    /// A destination, a source, and a third register or three bits of immediate.
    ThreeOperands(Alu),
    Immediate(Alu),
    Registers(Alu),
    Rearrange(Bytes),
    AddHigh,
    CmpHigh,
    MovHigh,
    Adr,
    AddFromSp,
    AdjustSp,
    LdrLiteral,
    RegisterOffset(Access),
    ImmediateOffset(Access),
    SpOffset(Access),
    Push,
    Pop,
    Stm,
    Ldm,
    Conditional,
    B,
    Bx,
    Blx,
    /// The first half of BL, MSR, MRS, DMB, DSB or ISB.
    Wide,
    Cps,
    Nop,
    Sev,
    Wfe,
    Wfi,
    /// SVC, BKPT and UDF.
    Trap,
}

/// What a taken conditional branch, or a MOV or ADD into PC, costs beyond its row.
pub const JUMP_CYCLES: u32 = 2;
/// What a POP into PC costs beyond its row and the one cycle for each register, PC among them.
pub const POP_PC_CYCLES: u32 = 3;

const ROWS: &[Row<Op>] = {
    use {Access::*, Alu::*, Bytes::*, Op::*, Shift::*};
    &[
        ("0000 0iii iimm mddd", ShiftImmediate(Lsl), 1),
        ("0000 1iii iimm mddd", ShiftImmediate(Lsr), 1),
        ("0001 0iii iimm mddd", ShiftImmediate(Asr), 1),
        ("0001 1i0m mmnn nddd", ThreeOperands(Add), 1),
        ("0001 1i1m mmnn nddd", ThreeOperands(Sub), 1),
        ("0010 0ddd iiii iiii", Immediate(Mov), 1),
        ("0010 1ddd iiii iiii", Immediate(Cmp), 1),
        ("0011 0ddd iiii iiii", Immediate(Add), 1),
        ("0011 1ddd iiii iiii", Immediate(Sub), 1),
        ("0100 0000 00mm mddd", Registers(And), 1),
        ("0100 0000 01mm mddd", Registers(Eor), 1),
        ("0100 0000 10mm mddd", ShiftRegister(Lsl), 1),
        ("0100 0000 11mm mddd", ShiftRegister(Lsr), 1),
        ("0100 0001 00mm mddd", ShiftRegister(Asr), 1),
        ("0100 0001 01mm mddd", Registers(Adc), 1),
        ("0100 0001 10mm mddd", Registers(Sbc), 1),
        ("0100 0001 11mm mddd", ShiftRegister(Ror), 1),
        ("0100 0010 00mm mddd", Registers(Tst), 1),
        ("0100 0010 01mm mddd", Registers(Neg), 1),
        ("0100 0010 10mm mddd", Registers(Cmp), 1),
        ("0100 0010 11mm mddd", Registers(Cmn), 1),
        ("0100 0011 00mm mddd", Registers(Orr), 1),
        ("0100 0011 01mm mddd", Registers(Mul), 1),
        ("0100 0011 10mm mddd", Registers(Bic), 1),
        ("0100 0011 11mm mddd", Registers(Mvn), 1),
        ("0100 0100 dmmm mddd", AddHigh, 1),
        ("0100 0101 dmmm mddd", CmpHigh, 1),
        ("0100 0110 dmmm mddd", MovHigh, 1),
        ("0100 0111 0mmm m000", Bx, 3),
        ("0100 0111 1mmm m000", Blx, 3),
        ("0100 1ttt iiii iiii", LdrLiteral, 2),
        ("0101 000m mmnn nttt", RegisterOffset(Str), 2),
        ("0101 001m mmnn nttt", RegisterOffset(Strh), 2),
        ("0101 010m mmnn nttt", RegisterOffset(Strb), 2),
        ("0101 011m mmnn nttt", RegisterOffset(Ldrsb), 2),
        ("0101 100m mmnn nttt", RegisterOffset(Ldr), 2),
        ("0101 101m mmnn nttt", RegisterOffset(Ldrh), 2),
        ("0101 110m mmnn nttt", RegisterOffset(Ldrb), 2),
        ("0101 111m mmnn nttt", RegisterOffset(Ldrsh), 2),
        ("0110 0iii iinn nttt", ImmediateOffset(Str), 2),
        ("0110 1iii iinn nttt", ImmediateOffset(Ldr), 2),
        ("0111 0iii iinn nttt", ImmediateOffset(Strb), 2),
        ("0111 1iii iinn nttt", ImmediateOffset(Ldrb), 2),
        ("1000 0iii iinn nttt", ImmediateOffset(Strh), 2),
        ("1000 1iii iinn nttt", ImmediateOffset(Ldrh), 2),
        ("1001 0ttt iiii iiii", SpOffset(Str), 2),
        ("1001 1ttt iiii iiii", SpOffset(Ldr), 2),
        ("1010 0ddd iiii iiii", Adr, 1),
        ("1010 1ddd iiii iiii", AddFromSp, 1),
        ("1011 0000 siii iiii", AdjustSp, 1),
        ("1011 0010 00mm mddd", Rearrange(Sxth), 1),
        ("1011 0010 01mm mddd", Rearrange(Sxtb), 1),
        ("1011 0010 10mm mddd", Rearrange(Uxth), 1),
        ("1011 0010 11mm mddd", Rearrange(Uxtb), 1),
        ("1011 010l rrrr rrrr", Push, 1),
        ("1011 0110 011d 0010", Cps, 1),
        ("1011 1010 00mm mddd", Rearrange(Rev), 1),
        ("1011 1010 01mm mddd", Rearrange(Rev16), 1),
        ("1011 1010 11mm mddd", Rearrange(Revsh), 1),
        ("1011 110p rrrr rrrr", Pop, 1),
        ("1011 1110 iiii iiii", Trap, 1),
        ("1011 1111 0010 0000", Wfe, 2),
        ("1011 1111 0011 0000", Wfi, 2),
        ("1011 1111 0100 0000", Sev, 1),
        ("1011 1111 hhhh 0000", Nop, 1),
        ("1100 0nnn rrrr rrrr", Stm, 1),
        ("1100 1nnn rrrr rrrr", Ldm, 1),
        ("1101 111s iiii iiii", Trap, 1),
        ("1101 cccc iiii iiii", Conditional, 1),
        ("1110 0iii iiii iiii", B, 3),
        ("1111 0xxx xxxx xxxx", Wide, 4),
    ]
};

pub static DECODER: LazyLock<Box<Decoder<Op>>> = LazyLock::new(|| decoder(ROWS));

impl Access {
    pub const fn bytes(self) -> u32 {
        match self {
            Access::Str | Access::Ldr => 4,
            Access::Strh | Access::Ldrh | Access::Ldrsh => 2,
            Access::Strb | Access::Ldrb | Access::Ldrsb => 1,
        }
    }
}
