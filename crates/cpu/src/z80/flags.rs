//! The flags, and the arithmetic that sets them.

use ciphermeter_isa::z80::{Condition, Op};

use crate::value::{Bit, Domain, Word};

const S: u32 = 0x80;
const H: u32 = 0x10;
const N: u32 = 0x02;
/// Bits 5 and 3, which Zilog leaves undocumented.
pub const XY: u32 = 0x28;

/// Most flags are overwritten unread, so each is kept as a byte from which it can be worked out.
#[derive(Clone, Copy, PartialEq)]
pub struct Flags<D: Domain> {
    /// S and bits 5 and 3, in their places. The other bits mean nothing.
    pub sxy: D::U8,
    /// Z is set if this is zero.
    pub zero: D::U8,
    /// H and N, in their places. The other bits are clear.
    pub hn: D::U8,
    /// P/V is set if the parity of this is even.
    pub parity: D::U8,
    pub carry: D::Bit,
}

impl<D: Domain> Flags<D> {
    #[inline(always)]
    pub fn from_byte(f: D::U8) -> Self {
        Flags {
            sxy: f & D::U8::of(S | XY),
            zero: D::U8::from_bit(!f.bit(6), 0),
            hn: f & D::U8::of(H | N),
            parity: D::U8::from_bit(!f.bit(2), 0),
            carry: f.bit(0),
        }
    }

    #[inline(always)]
    pub fn byte(&self) -> D::U8 {
        self.sxy & D::U8::of(S | XY)
            | D::U8::from_bit(self.zero.is_zero(), 6)
            | self.hn
            | D::U8::from_bit(!self.parity.odd_parity(), 2)
            | D::U8::from_bit(self.carry, 0)
    }

    #[inline(always)]
    pub fn holds(&self, condition: Condition) -> D::Bit {
        use Condition::*;
        let flag = match condition {
            Nz | Z => self.zero.is_zero(),
            Nc | C => self.carry,
            Po | Pe => !self.parity.odd_parity(),
            P | M => self.sxy.sign(),
        };
        flag ^ D::Bit::of(matches!(condition, Nz | Nc | Po | P))
    }

    #[inline(always)]
    pub fn set_xy(&mut self, source: D::U8) {
        self.sxy = self.sxy & D::U8::of(S) | source & D::U8::of(XY);
    }

    #[inline(always)]
    pub fn set_hn(&mut self, half_carry: D::Bit, subtracted: D::Bit) {
        self.hn = D::U8::from_bit(half_carry, 4) | D::U8::from_bit(subtracted, 1);
    }

    #[inline(always)]
    pub fn set_overflow(&mut self, overflow: D::Bit) {
        self.parity = D::U8::from_bit(!overflow, 0);
    }

    /// Sets S, Z and parity from `result`, and clears H and N.
    #[inline(always)]
    pub fn test(&mut self, result: D::U8) -> D::U8 {
        (self.sxy, self.zero, self.parity, self.hn) = (result, result, result, D::U8::of(0));
        result
    }

    /// `left + right + carry`, or `left - right - carry`.
    #[inline(always)]
    pub fn sum(&mut self, subtract: bool, left: D::U8, right: D::U8, carry: D::Bit) -> D::U8 {
        let result;
        (result, self.carry) =
            if subtract { left.sub_borrow(right, carry) } else { left.add_carry(right, carry) };
        let carry_into = |bit| left.bit(bit) ^ right.bit(bit) ^ result.bit(bit);
        (self.sxy, self.zero) = (result, result);
        self.set_hn(carry_into(4), D::Bit::of(subtract));
        self.set_overflow(carry_into(7) ^ self.carry);
        result
    }

    /// The same, but the carry flag is neither read nor changed.
    #[inline(always)]
    pub fn sum_keeping_carry(&mut self, subtract: bool, left: D::U8, right: D::U8) -> D::U8 {
        let carry = self.carry;
        let result = self.sum(subtract, left, right, D::Bit::of(false));
        self.carry = carry;
        result
    }

    /// ADD, ADC or SBC on register pairs.
    #[inline(always)]
    pub fn wide_sum(&mut self, op: Op, left: D::U16, right: D::U16) -> D::U16 {
        let ((left_high, left_low), (right_high, right_low)) = (D::split(left), D::split(right));
        let (before, subtract) = (*self, op == Op::Sbc);
        let low = self.sum(subtract, left_low, right_low, self.carry & D::Bit::of(op != Op::Add));
        let high = self.sum(subtract, left_high, right_high, self.carry);
        self.zero = high | low;
        if op == Op::Add {
            *self = Flags { hn: self.hn, carry: self.carry, ..before };
            self.set_xy(high);
        }
        D::join(high, low)
    }

    /// One of the eight operations on the accumulator. Gives its new value.
    #[inline(always)]
    pub fn accumulate(&mut self, op: Op, a: D::U8, operand: D::U8) -> D::U8 {
        let clear = D::Bit::of(false);
        let logical = match op {
            Op::Add | Op::Sub => return self.sum(op == Op::Sub, a, operand, clear),
            Op::Adc | Op::Sbc => return self.sum(op == Op::Sbc, a, operand, self.carry),
            Op::Cp => {
                self.sum(true, a, operand, clear);
                self.set_xy(operand);
                return a;
            }
            Op::And => a & operand,
            Op::Xor => a ^ operand,
            _ => a | operand,
        };
        self.test(logical);
        self.set_hn(D::Bit::of(op == Op::And), clear);
        self.carry = clear;
        logical
    }

    /// A shift or rotation.
    #[inline(always)]
    pub fn shift(&mut self, op: Op, value: D::U8) -> D::U8 {
        use Op::*;
        let incoming = match op {
            Rlc | Rlca | Sra => value.sign(),
            Rrc | Rrca => value.bit(0),
            Rl | Rla | Rr | Rra => self.carry,
            _ => D::Bit::of(op == Sll),
        };
        let result;
        (result, self.carry) = match op {
            Rlc | Rlca | Rl | Rla | Sla | Sll => (value << 1 | D::U8::from_bit(incoming, 0), value.sign()),
            _ => (value >> 1 | D::U8::from_bit(incoming, 7), value.bit(0)),
        };
        if matches!(op, Rlca | Rrca | Rla | Rra) {
            self.hn = D::U8::of(0);
            self.set_xy(result);
            return result;
        }
        self.test(result)
    }

    #[inline(always)]
    pub fn decimal_adjust(&mut self, a: D::U8) -> D::U8 {
        let exceeds = |value, limit| D::U8::of(limit).sub_borrow(value, D::Bit::of(false)).1;
        let only_if = |condition, value| D::U8::select(condition, D::U8::of(value), D::U8::of(0));
        let subtracted = self.hn.bit(1);
        self.carry = self.carry | exceeds(a, 0x99);
        let correction =
            only_if(self.carry, 0x60) | only_if(self.hn.bit(4) | exceeds(a & D::U8::of(0x0F), 9), 0x06);
        let result = self.test(D::U8::select(subtracted, a.minus(correction), a.plus(correction)));
        self.set_hn(a.bit(4) ^ result.bit(4), subtracted);
        result
    }
}
