//! One AVR instruction.

use ciphermeter_isa::avr::{Op, Pointer};

use super::state::{I, State, T};
use super::{Avr, DATA, IO, RAMPZ, SPH, SPL, SREG};
use crate::cpu::{Bus, Fault, Opcode};
use crate::value::{Bit, Domain, Word};

const Y: usize = Pointer::Y as usize;
const Z: usize = Pointer::Z as usize;
const OWN_POINTER: Fault =
    Fault::Other(&"the instruction steps the pointer that it loads or stores, and its result is undefined");

pub struct Step<'a, D: Domain, B> {
    pub cpu: &'a Avr,
    pub s: &'a mut State<D>,
    pub bus: &'a mut B,
}

impl<D: Domain, B: Bus<D>> Step<'_, D, B> {
    #[inline(always)]
    pub fn run(&mut self) -> Result<u32, Fault> {
        let word = self.fetch()?;
        let (op, cycles) = self.cpu.decoder[usize::from(word)].ok_or(Fault::IllegalOpcode(word.into()))?;
        Ok(u32::from(cycles) + self.execute(op, Opcode(word.into()))?)
    }

    #[inline(always)]
    fn fetch(&mut self) -> Result<u16, Fault> {
        let word = self.bus.fetch_pair(2 * u32::from(self.s.pc))?;
        self.s.pc = self.s.pc.wrapping_add(1);
        Ok(word)
    }

    /// Gives the cycles beyond those in the table.
    #[inline(always)]
    fn execute(&mut self, op: Op, code: Opcode) -> Result<u32, Fault> {
        let (d, r) = (code.index(4, 5), code.index(9, 1) << 4 | code.index(0, 4));
        // Bit 9 tells a store from a load, and "set" from "clear".
        let (twin, position) = (code.has(9), code.field(0, 3));
        match op {
            Op::Nop => {}
            Op::Registers(op) => self.s.binary(op, d, self.s.r[r]),
            Op::Immediate(op) => {
                self.s.binary(op, d | 16, D::U8::of(code.field(8, 4) << 4 | code.field(0, 4)))
            }
            Op::Single(op) => self.s.unary(op, d),
            Op::Movw => self.s.set_pair(2 * (d & 15), self.s.pair(2 * (r & 15))),
            Op::AdiwSbiw => {
                self.s.add_to_pair(24 + 2 * (d & 3), code.field(6, 2) << 4 | code.field(0, 4), code.has(8));
            }
            Op::Mul => self.s.multiply([(d, false), (r, false)], false),
            Op::Muls => self.s.multiply([(d | 16, true), (r | 16, true)], false),
            Op::MulMixed => {
                let (high, low) = (code.has(7), code.has(3));
                self.s.multiply([(d & 7 | 16, high || !low), (r & 7 | 16, high && !low)], high || low);
            }
            Op::LdsSts => {
                let address = D::U16::of(self.fetch()?.into());
                self.transfer(d, address, twin)?;
            }
            Op::LddStd => {
                let displacement = code.field(13, 1) << 5 | code.field(10, 2) << 3 | code.field(0, 3);
                let base = self.s.pair(if code.has(3) { Y } else { Z });
                self.transfer(d, base.plus(D::U16::of(displacement)), twin)?;
            }
            Op::LdSt(pointer) => self.through_pointer(d, pointer as usize, code)?,
            Op::LpmImplied => self.read_flash(0, code, code.has(4), false)?,
            Op::Lpm => self.read_flash(d, code, code.has(1), code.has(0))?,
            Op::Spm => return Err(Fault::Other(&"SPM writes to flash, which is not simulated")),
            Op::PopPush if twin => self.push(self.s.r[d])?,
            Op::PopPush => self.s.r[d] = self.pop()?,
            Op::InOut => {
                self.transfer(d, D::U16::of(IO + (code.field(9, 2) << 4 | code.field(0, 4))), code.has(11))?;
            }
            Op::CbiSbi => {
                let address = D::U16::of(IO + code.field(3, 5));
                let byte = self.load(address)?;
                self.store(address, Self::with_bit(byte, position, D::Bit::of(twin)))?;
            }
            Op::BsetBclr => self.s.flags[d & 7] = D::Bit::of(!code.has(7)),
            Op::BldBst if twin => self.s.flags[T] = self.s.r[d].bit(position),
            Op::BldBst => self.s.r[d] = Self::with_bit(self.s.r[d], position, self.s.flags[T]),
            Op::Cpse => return self.skip_if(self.s.r[d].equals(self.s.r[r])),
            Op::SbrcSbrs => return self.skip_if(self.s.r[d].bit(position) ^ D::Bit::of(!twin)),
            Op::SbicSbis => {
                let byte = self.load(D::U16::of(IO + code.field(3, 5)))?;
                return self.skip_if(byte.bit(position) ^ D::Bit::of(!twin));
            }
            Op::Branch => {
                if self.bus.decide(self.s.flags[position as usize] ^ D::Bit::of(code.has(10)))? {
                    self.s.pc = self.s.pc.wrapping_add(code.signed(3, 7) as u16);
                    return Ok(1);
                }
            }
            // Compilers call the next instruction to make room on the stack, and that is no routine.
            Op::Rcall if code.field(0, 12) == 0 => self.push_pc()?,
            Op::Rjmp | Op::Rcall => {
                self.go(self.s.pc.wrapping_add(code.signed(0, 12) as u16), op == Op::Rcall)?
            }
            Op::Ijmp | Op::Icall => {
                let target = self.bus.pin(self.s.pair(Z))?;
                self.go(target as u16, op == Op::Icall)?;
            }
            Op::Jmp | Op::Call => {
                let target = self.fetch()?;
                self.go(target, op == Op::Call)?;
            }
            Op::Ret | Op::Reti => {
                let target = D::join(self.pop()?, self.pop()?);
                self.s.pc = self.bus.pin(target)? as u16;
                self.s.flags[I] = self.s.flags[I] | D::Bit::of(op == Op::Reti);
            }
        }
        Ok(0)
    }

    #[inline(always)]
    fn with_bit(byte: D::U8, position: u32, bit: D::Bit) -> D::U8 {
        byte & !D::U8::of(1 << position) | D::U8::from_bit(bit, position)
    }

    #[inline(always)]
    fn skip_if(&mut self, condition: D::Bit) -> Result<u32, Fault> {
        if !self.bus.decide(condition)? {
            return Ok(0);
        }
        let words = self.cpu.decoder[usize::from(self.fetch()?)].map_or(1, |(op, _)| op.words());
        self.s.pc = self.s.pc.wrapping_add(words - 1);
        Ok(words.into())
    }

    #[inline(always)]
    fn go(&mut self, target: u16, is_call: bool) -> Result<(), Fault> {
        if is_call {
            self.push_pc()?;
            self.bus.called(2 * u32::from(self.s.pc));
        }
        self.s.pc = target;
        Ok(())
    }

    #[inline(always)]
    pub fn push_pc(&mut self) -> Result<(), Fault> {
        self.s.pc.to_le_bytes().into_iter().try_for_each(|byte| self.push(D::U8::of(byte.into())))
    }

    #[inline(always)]
    fn push(&mut self, byte: D::U8) -> Result<(), Fault> {
        self.bus.push(D::U32::of(DATA + u32::from(self.s.sp)), byte)?;
        self.s.move_sp(self.s.sp.wrapping_sub(1));
        Ok(())
    }

    #[inline(always)]
    fn pop(&mut self) -> Result<D::U8, Fault> {
        self.s.move_sp(self.s.sp.wrapping_add(1));
        self.bus.pull(D::U32::of(DATA + u32::from(self.s.sp)))
    }

    #[inline(always)]
    fn through_pointer(&mut self, d: usize, pointer: usize, code: Opcode) -> Result<(), Fault> {
        let (increments, decrements) = (code.has(0), code.has(1));
        if (increments || decrements) && d & !1 == pointer {
            return Err(OWN_POINTER);
        }
        let (before, one) = (self.s.pair(pointer), D::U16::of(1));
        let address = if decrements { before.minus(one) } else { before };
        self.s.set_pair(pointer, if increments { before.plus(one) } else { address });
        self.transfer(d, address, code.has(9))
    }

    #[inline(always)]
    fn read_flash(&mut self, d: usize, code: Opcode, extended: bool, increments: bool) -> Result<(), Fault> {
        if extended && !self.cpu.has_elpm {
            return Err(Fault::IllegalOpcode(code.0));
        }
        if increments && d & !1 == Z {
            return Err(OWN_POINTER);
        }
        let z = self.s.pair(Z);
        let page = if extended { self.s.rampz.bit(0) } else { D::Bit::of(false) };
        self.s.r[d] = self.bus.load(z.widen() | D::U32::from_bit(page, 16))?;
        if increments {
            let (next, carry) = z.add_carry(D::U16::of(1), D::Bit::of(false));
            self.s.set_pair(Z, next);
            if extended {
                self.s.rampz = self.s.rampz.plus(D::U8::from_bit(carry, 0));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn transfer(&mut self, d: usize, address: D::U16, stores: bool) -> Result<(), Fault> {
        if stores {
            return self.store(address, self.s.r[d]);
        }
        self.s.r[d] = self.load(address)?;
        Ok(())
    }

    #[inline(always)]
    fn load(&mut self, address: D::U16) -> Result<D::U8, Fault> {
        Ok(match address.known() {
            Some(register @ ..IO) => self.s.r[register as usize],
            Some(RAMPZ) if self.cpu.has_elpm => self.s.rampz,
            Some(half @ (SPL | SPH)) => D::U8::of(u32::from(self.s.sp) >> (8 * (half - SPL))),
            Some(SREG) => self.s.status(),
            _ => self.bus.load(address.widen() | D::U32::of(DATA))?,
        })
    }

    #[inline(always)]
    fn store(&mut self, address: D::U16, byte: D::U8) -> Result<(), Fault> {
        match address.known() {
            Some(register @ ..IO) => self.s.r[register as usize] = byte,
            Some(RAMPZ) if self.cpu.has_elpm => self.s.rampz = byte,
            Some(half @ (SPL | SPH)) => {
                self.s.set_half_of_sp((half - SPL) as usize, self.bus.pin(byte)? as u8)
            }
            Some(SREG) => self.s.set_status(byte),
            _ => self.bus.store(address.widen() | D::U32::of(DATA), byte)?,
        }
        Ok(())
    }
}
