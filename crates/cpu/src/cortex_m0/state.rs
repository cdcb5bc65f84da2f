//! The Cortex-M0's registers, and the arithmetic that touches nothing else.

use ciphermeter_isa::thumb::{Alu, Bytes, Shift};

use crate::value::{Bit, Domain, Word};

pub const SP: usize = 13;
pub const LR: usize = 14;
pub const PC: usize = 15;

#[derive(Clone, Copy, PartialEq)]
pub struct State<D: Domain> {
    pub pc: u32,
    /// The stack pointer among them is always known.
    pub r: [D::U32; 15],
    /// N and Z are the sign and zeroness of the last result, and are only worked out when they are tested.
    n_source: D::U32,
    z_source: D::U32,
    c: D::Bit,
    v: D::Bit,
    pub primask: D::Bit,
    /// The main or the process stack pointer: the one that is not in use.
    pub other_sp: D::U32,
    pub uses_process_stack: bool,
    pub event: bool,
}

impl<D: Domain> State<D> {
    pub fn new(sp: u32) -> Self {
        let (zero, clear) = (D::U32::of(0), D::Bit::of(false));
        State {
            pc: 0,
            r: std::array::from_fn(|index| if index == SP { D::U32::of(sp) } else { zero }),
            n_source: zero,
            z_source: D::U32::of(1),
            c: clear,
            v: clear,
            primask: clear,
            other_sp: zero,
            uses_process_stack: false,
            event: false,
        }
    }

    pub fn apsr(&self) -> D::U32 {
        let flags = [self.v, self.c, self.z_source.is_zero(), self.n_source.sign()];
        (28..)
            .zip(flags)
            .fold(D::U32::of(0), |word, (position, flag)| word | D::U32::from_bit(flag, position))
    }

    pub fn set_apsr(&mut self, word: D::U32) {
        self.n_source = D::U32::from_bit(word.sign(), 31);
        self.z_source = D::U32::from_bit(!word.bit(30), 0);
        (self.c, self.v) = (word.bit(29), word.bit(28));
    }

    /// Each odd condition is the opposite of the even one before it.
    #[inline(always)]
    pub fn holds(&self, condition: u32) -> D::Bit {
        let (zero, less) = (|| self.z_source.is_zero(), || self.n_source.sign() ^ self.v);
        let even = match condition >> 1 {
            0 => zero(),
            1 => self.c,
            2 => self.n_source.sign(),
            3 => self.v,
            4 => self.c & !zero(),
            5 => !less(),
            _ => !less() & !zero(),
        };
        even ^ D::Bit::of(condition & 1 != 0)
    }

    /// Sets N and Z.
    #[inline(always)]
    fn test(&mut self, result: D::U32) -> D::U32 {
        (self.n_source, self.z_source) = (result, result);
        result
    }

    #[inline(always)]
    fn add(&mut self, a: D::U32, b: D::U32, carry: D::Bit) -> D::U32 {
        let sum;
        (sum, self.c) = a.add_carry(b, carry);
        self.v = a.sign() ^ b.sign() ^ sum.sign() ^ self.c;
        sum
    }

    /// A comparison leaves register `d` alone.
    #[inline(always)]
    pub fn alu(&mut self, op: Alu, d: usize, a: D::U32, b: D::U32) {
        let (clear, set) = (D::Bit::of(false), D::Bit::of(true));
        let result = match op {
            Alu::Mov => b,
            Alu::Mvn => !b,
            Alu::And | Alu::Tst => a & b,
            Alu::Bic => a & !b,
            Alu::Orr => a | b,
            Alu::Eor => a ^ b,
            Alu::Add | Alu::Cmn => self.add(a, b, clear),
            Alu::Adc => self.add(a, b, self.c),
            Alu::Sub | Alu::Cmp => self.add(a, !b, set),
            Alu::Sbc => self.add(a, !b, self.c),
            Alu::Neg => self.add(D::U32::of(0), !b, set),
            Alu::Mul => a.times(b),
        };
        self.test(result);
        if !matches!(op, Alu::Tst | Alu::Cmp | Alu::Cmn) {
            self.r[d] = result;
        }
    }

    /// A shift by 1 to 32 places, and the last bit that it moves out.
    #[inline(always)]
    fn shifted(kind: Shift, value: D::U32, places: u32) -> (D::U32, D::Bit) {
        let top = match kind {
            Shift::Lsl => return (value << (places - 1) << 1, value.bit(32 - places)),
            Shift::Lsr => D::U32::of(0),
            Shift::Asr => D::U32::select(value.sign(), D::U32::of(u32::MAX), D::U32::of(0)),
            Shift::Ror => value,
        };
        (value >> (places - 1) >> 1 | top << (32 - places), value.bit(places - 1))
    }

    #[inline(always)]
    pub fn shift_by_immediate(&mut self, kind: Shift, d: usize, mut value: D::U32, places: u32) {
        if places != 0 || kind != Shift::Lsl {
            (value, self.c) = Self::shifted(kind, value, if places == 0 { 32 } else { places });
        }
        self.r[d] = self.test(value);
    }

    /// A barrel shifter, so that the proof can follow an unknown count without deciding it.
    #[inline(always)]
    pub fn shift_by_register(&mut self, kind: Shift, d: usize, count: D::U32) {
        let mut value = self.r[d];
        // Beyond 32 places, every count does the same; and to a rotation 32 more places mean nothing but a carry.
        let far = count.bit(6) | count.bit(7);
        let beyond = [(count.bit(5) | far, 32), (far & D::Bit::of(kind != Shift::Ror), 1)];
        for (applies, places) in (0..5).map(|stage| (count.bit(stage), 1 << stage)).chain(beyond) {
            let (moved, carry) = Self::shifted(kind, value, places);
            value = D::U32::select(applies, moved, value);
            self.c = applies & carry | !applies & self.c;
        }
        self.r[d] = self.test(value);
    }

    #[inline(always)]
    pub fn rearrange(op: Bytes, value: D::U32) -> D::U32 {
        let low_bytes = D::U32::of(0x00FF_00FF);
        let swapped = || (value & low_bytes) << 8 | value >> 8 & low_bytes;
        match op {
            Bytes::Sxth => value.resize::<D::U16>().sign_extend(),
            Bytes::Sxtb => value.resize::<D::U8>().sign_extend(),
            Bytes::Uxth => value.resize::<D::U16>().widen(),
            Bytes::Uxtb => value.resize::<D::U8>().widen(),
            Bytes::Rev => swapped() << 16 | swapped() >> 16,
            Bytes::Rev16 => swapped(),
            Bytes::Revsh => swapped().resize::<D::U16>().sign_extend(),
        }
    }
}
