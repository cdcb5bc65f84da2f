//! One Thumb instruction.

use ciphermeter_isa::thumb::{Access, Alu, JUMP_CYCLES, Op, POP_PC_CYCLES};

use super::CortexM0;
use super::state::{LR, PC, SP, State};
use crate::cpu::{Bus, Fault, Opcode};
use crate::value::{Bit, Domain, Word};

const UNALIGNED: Fault = Fault::Other(&"a word or a halfword is accessed at an address that is not aligned");
const NOT_THUMB: Fault = Fault::Other(&"the target of the jump has bit 0 clear; is .thumb_func missing?");
const WAITS: Fault = Fault::Other(&"WFI or WFE awaits an interrupt that never comes");
const TRAPS: Fault = Fault::Other(&"SVC, BKPT or UDF raises an exception, and none is simulated");

/// Special registers, as MRS and MSR number them. Those below `MSP` are views of the status register.
const MSP: u32 = 8;
const PSP: u32 = 9;
const PRIMASK: u32 = 16;
const CONTROL: u32 = 20;

pub struct Step<'a, D: Domain, B> {
    pub cpu: &'a CortexM0,
    pub s: &'a mut State<D>,
    pub bus: &'a mut B,
}

impl<D: Domain, B: Bus<D>> Step<'_, D, B> {
    #[inline(always)]
    pub fn run(&mut self) -> Result<u32, Fault> {
        let code = self.fetch()?;
        let (op, cycles) = self.cpu.decoder[code.index(0, 16)].ok_or(Fault::IllegalOpcode(code.0))?;
        Ok(u32::from(cycles) + self.execute(op, code)?)
    }

    #[inline(always)]
    fn fetch(&mut self) -> Result<Opcode, Fault> {
        let half = self.bus.fetch_pair(self.s.pc)?;
        self.s.pc = self.s.pc.wrapping_add(2);
        Ok(Opcode(half.into()))
    }

    /// Gives the cycles beyond those in the table.
    #[inline(always)]
    fn execute(&mut self, op: Op, code: Opcode) -> Result<u32, Fault> {
        // The places at which an opcode names a low register, and those at which it names any.
        let [low, middle, third, high] = [0, 3, 6, 8].map(|position| code.index(position, 3));
        let (any_d, any_m) = (code.index(7, 1) << 3 | low, code.index(3, 4));
        let words = || D::U32::of(4 * code.field(0, 8));
        let ahead = self.s.pc.wrapping_add(2);
        let literal = || D::U32::of((ahead & !3).wrapping_add(4 * code.field(0, 8)));
        match op {
            Op::ShiftImmediate(kind) => {
                self.s.shift_by_immediate(kind, low, self.s.r[middle], code.field(6, 5))
            }
            Op::ShiftRegister(kind) => self.s.shift_by_register(kind, low, self.s.r[middle]),
            Op::ThreeOperands(op) => {
                let operand = if code.has(10) { D::U32::of(third as u32) } else { self.s.r[third] };
                self.s.alu(op, low, self.s.r[middle], operand);
            }
            Op::Immediate(op) => self.s.alu(op, high, self.s.r[high], D::U32::of(code.field(0, 8))),
            Op::Registers(op) => {
                self.s.alu(op, low, self.s.r[low], self.s.r[middle]);
                return Ok(if op == Alu::Mul { self.cpu.multiply_cycles - 1 } else { 0 });
            }
            Op::Rearrange(op) => self.s.r[low] = State::<D>::rearrange(op, self.s.r[middle]),
            Op::AddHigh => return self.set(any_d, self.get(any_d).plus(self.get(any_m))),
            Op::CmpHigh => self.s.alu(Alu::Cmp, any_d, self.get(any_d), self.get(any_m)),
            Op::MovHigh => return self.set(any_d, self.get(any_m)),
            Op::Adr => self.s.r[high] = literal(),
            Op::AddFromSp => self.s.r[high] = self.s.r[SP].plus(words()),
            Op::AdjustSp => {
                let bytes = 4 * code.field(0, 7);
                self.s.r[SP] =
                    self.s.r[SP].plus(D::U32::of(if code.has(7) { bytes.wrapping_neg() } else { bytes }));
            }
            Op::LdrLiteral => self.access(Access::Ldr, high, literal())?,
            Op::RegisterOffset(access) => self.access(access, low, self.s.r[middle].plus(self.s.r[third]))?,
            Op::ImmediateOffset(access) => {
                self.access(
                    access,
                    low,
                    self.s.r[middle].plus(D::U32::of(access.bytes() * code.field(6, 5))),
                )?;
            }
            Op::SpOffset(access) => self.access(access, high, self.s.r[SP].plus(words()))?,
            Op::Push => return self.push(code),
            Op::Pop => return self.pop(code),
            Op::Stm => return self.multiple(Access::Str, high, code),
            Op::Ldm => return self.multiple(Access::Ldr, high, code),
            Op::Conditional => {
                if self.bus.decide(self.s.holds(code.field(8, 4)))? {
                    self.s.pc = ahead.wrapping_add(code.signed(0, 8) << 1);
                    return Ok(JUMP_CYCLES);
                }
            }
            Op::B => self.s.pc = ahead.wrapping_add(code.signed(0, 11) << 1),
            Op::Bx => self.s.pc = self.thumb_target(self.get(any_m))?,
            Op::Blx => {
                let target = self.thumb_target(self.get(any_m))?;
                self.call(target);
            }
            Op::Wide => self.wide(code)?,
            Op::Cps => self.s.primask = D::Bit::of(code.has(4)),
            Op::Nop => {}
            Op::Sev => self.s.event = true,
            Op::Wfe if self.s.event => self.s.event = false,
            Op::Wfe | Op::Wfi => return Err(WAITS),
            Op::Trap => return Err(TRAPS),
        }
        Ok(0)
    }

    #[inline(always)]
    fn get(&self, index: usize) -> D::U32 {
        if index == PC { D::U32::of(self.s.pc.wrapping_add(2)) } else { self.s.r[index] }
    }

    /// Gives the cycles that a jump adds.
    #[inline(always)]
    fn set(&mut self, index: usize, value: D::U32) -> Result<u32, Fault> {
        match index {
            PC => self.s.pc = self.bus.pin(value & !D::U32::of(1))?,
            SP => self.s.r[SP] = self.stack_address(value)?,
            _ => self.s.r[index] = value,
        }
        Ok(if index == PC { JUMP_CYCLES } else { 0 })
    }

    #[inline(always)]
    fn stack_address(&mut self, value: D::U32) -> Result<D::U32, Fault> {
        self.bus.pin(value & !D::U32::of(3)).map(D::U32::of)
    }

    #[inline(always)]
    fn thumb_target(&mut self, value: D::U32) -> Result<u32, Fault> {
        let target = self.bus.pin(value)?;
        if target & 1 == 0 { Err(NOT_THUMB) } else { Ok(target - 1) }
    }

    #[inline(always)]
    fn call(&mut self, target: u32) {
        self.s.r[LR] = D::U32::of(self.s.pc | 1);
        self.bus.called(self.s.pc);
        self.s.pc = target;
    }

    #[inline(always)]
    fn join(bytes: [D::U8; 4]) -> D::U32 {
        D::join(bytes[3], bytes[2]).widen() << 16 | D::join(bytes[1], bytes[0]).widen()
    }

    #[inline(always)]
    fn split<const N: usize>(word: D::U32) -> [D::U8; N] {
        std::array::from_fn(|byte| (word >> (8 * byte as u32)).resize())
    }

    #[inline(always)]
    fn access(&mut self, access: Access, t: usize, address: D::U32) -> Result<(), Fault> {
        let unaligned =
            (0..access.bytes().ilog2()).fold(D::Bit::of(false), |any, bit| any | address.bit(bit));
        if self.bus.may(unaligned) {
            return Err(UNALIGNED);
        }
        let half = |[low, high]: [D::U8; 2]| D::join(high, low);
        self.s.r[t] = match access {
            Access::Str => return self.bus.store_bytes(address, Self::split::<4>(self.s.r[t])),
            Access::Strh => return self.bus.store_bytes(address, Self::split::<2>(self.s.r[t])),
            Access::Strb => return self.bus.store(address, self.s.r[t].resize()),
            Access::Ldr => Self::join(self.bus.load_bytes(address)?),
            Access::Ldrh => half(self.bus.load_bytes(address)?).widen(),
            Access::Ldrsh => half(self.bus.load_bytes(address)?).sign_extend(),
            Access::Ldrb => self.bus.load(address)?.widen(),
            Access::Ldrsb => self.bus.load(address)?.sign_extend(),
        };
        Ok(())
    }

    /// The registers of a list, in rising order. Bit 8 stands for `ninth`, if the instruction has one.
    #[inline(always)]
    fn list(
        code: Opcode,
        ninth: Option<usize>,
    ) -> Result<impl DoubleEndedIterator<Item = usize> + Clone, Fault> {
        let list = (0..8).filter(move |&index| code.has(index as u32)).chain(ninth.filter(|_| code.has(8)));
        if list.clone().next().is_none() { Err(Fault::IllegalOpcode(code.0)) } else { Ok(list) }
    }

    #[inline(always)]
    fn multiple(&mut self, access: Access, base: usize, code: Opcode) -> Result<u32, Fault> {
        let (mut address, mut cycles) = (self.s.r[base], 0);
        let is_listed = code.has(base as u32);
        if access == Access::Str && is_listed && code.0.trailing_zeros() as usize != base {
            return Err(Fault::Other(&"STM stores its own base after another register, which is undefined"));
        }
        for index in Self::list(code, None)? {
            self.access(access, index, address)?;
            (address, cycles) = (address.plus(D::U32::of(4)), cycles + 1);
        }
        if access == Access::Str || !is_listed {
            self.s.r[base] = address;
        }
        Ok(cycles)
    }

    #[inline(always)]
    fn push(&mut self, code: Opcode) -> Result<u32, Fault> {
        let (mut sp, mut cycles) = (self.bus.pin(self.s.r[SP])?, 0);
        for index in Self::list(code, Some(LR))?.rev() {
            (sp, cycles) = (sp.wrapping_sub(4), cycles + 1);
            for (offset, byte) in (0..).zip(Self::split::<4>(self.s.r[index])) {
                self.bus.push(D::U32::of(sp + offset), byte)?;
            }
        }
        self.s.r[SP] = D::U32::of(sp);
        Ok(cycles)
    }

    #[inline(always)]
    fn pop(&mut self, code: Opcode) -> Result<u32, Fault> {
        let (mut sp, mut cycles) = (self.bus.pin(self.s.r[SP])?, 0);
        for index in Self::list(code, Some(PC))? {
            let mut pull = |offset| self.bus.pull(D::U32::of(sp + offset));
            let word = Self::join([pull(0)?, pull(1)?, pull(2)?, pull(3)?]);
            (sp, cycles) = (sp.wrapping_add(4), cycles + 1);
            if index == PC {
                (self.s.pc, cycles) = (self.thumb_target(word)?, cycles + POP_PC_CYCLES);
            } else {
                self.s.r[index] = word;
            }
        }
        self.s.r[SP] = D::U32::of(sp);
        Ok(cycles)
    }

    #[inline(always)]
    fn wide(&mut self, first: Opcode) -> Result<(), Fault> {
        let code = Opcode(first.0 << 16 | self.fetch()?.0);
        if code.0 & 0xD000 != 0xD000 {
            return self.system(code);
        }
        // BL. The two bits below the sign are stored as whether they equal it.
        let flips = (code.field(13, 1) << 23 | code.field(11, 1) << 22) ^ 3 << 22;
        let offset = (code.signed(16, 11) << 12 | code.field(0, 11) << 1) ^ flips;
        self.call(self.s.pc.wrapping_add(offset));
        Ok(())
    }

    #[cold]
    fn system(&mut self, code: Opcode) -> Result<(), Fault> {
        let (special, source, destination) = (code.field(0, 8), code.index(16, 4), code.index(8, 4));
        let illegal = Fault::IllegalOpcode(code.0);
        let is_active_sp = (special == PSP) == self.s.uses_process_stack;
        if code.0 & 0xFFF0_FF00 == 0xF380_8800 && !matches!(source, SP | PC) {
            let value = self.s.r[source];
            match special {
                0..=3 => self.s.set_apsr(value),
                5..=7 => {}
                MSP | PSP if is_active_sp => self.s.r[SP] = self.stack_address(value)?,
                MSP | PSP => self.s.other_sp = self.stack_address(value)?,
                PRIMASK => self.s.primask = value.bit(0),
                CONTROL => {
                    if self.bus.decide(value.bit(1))? != self.s.uses_process_stack {
                        std::mem::swap(&mut self.s.r[SP], &mut self.s.other_sp);
                        self.s.uses_process_stack ^= true;
                    }
                }
                _ => return Err(illegal),
            }
        } else if code.0 & 0xFFFF_F000 == 0xF3EF_8000 && !matches!(destination, SP | PC) {
            self.s.r[destination] = match special {
                0..=3 => self.s.apsr(),
                5..=7 => D::U32::of(0),
                MSP | PSP if is_active_sp => self.s.r[SP],
                MSP | PSP => self.s.other_sp,
                PRIMASK => D::U32::from_bit(self.s.primask, 0),
                CONTROL => D::U32::of(u32::from(self.s.uses_process_stack) << 1),
                _ => return Err(illegal),
            };
        } else if !(0xF3BF_8F40..=0xF3BF_8F6F).contains(&code.0) {
            // Those are DSB, DMB and ISB.
            return Err(illegal);
        }
        Ok(())
    }
}
