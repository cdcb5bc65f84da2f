//! From opcode bytes to a row of the table.

use ciphermeter_isa::z80::{Instruction, Operand, Page, decode};

use super::execute::Step;
use super::{State, Z80};
use crate::cpu::{Bus, Fault};
use crate::value::Domain;

/// What DD or FD amounts to before another prefix.
const LONE_PREFIX: Instruction = decode(Page::Base, 0x00).unwrap();

const fn row(page: Page, opcode: u8) -> Instruction {
    match decode(page, opcode) {
        Some(row) => row,
        None => LONE_PREFIX,
    }
}

static ROWS: [[Instruction; 256]; Page::ALL.len()] = {
    let mut rows = [[LONE_PREFIX; 256]; Page::ALL.len()];
    let mut index = 0;
    while index < 256 * rows.len() {
        rows[index / 256][index % 256] = row(Page::ALL[index / 256], index as u8);
        index += 1;
    }
    rows
};

impl<D: Domain, B: Bus<D>> Step<'_, D, B> {
    /// Runs one instruction and gives its T-states.
    #[inline(always)]
    pub fn run(&mut self) -> Result<u32, Fault> {
        let (page, opcode) = match self.opcode()? {
            0xCB => (Page::Cb, self.opcode()?),
            0xED => (Page::Ed, self.opcode()?),
            0xDD => return self.indexed(Page::Dd, Page::DdCb),
            0xFD => return self.indexed(Page::Fd, Page::FdCb),
            opcode => (Page::Base, opcode),
        };
        looked_up(self.cpu, self.s, self.bus, page, opcode)
    }

    #[inline(always)]
    fn opcode(&mut self) -> Result<u8, Fault> {
        self.s.fetches = self.s.fetches.wrapping_add(1);
        self.bus.fetch(self.s.advance())
    }

    #[inline(always)]
    fn indexed(&mut self, page: Page, bits_page: Page) -> Result<u32, Fault> {
        match self.bus.fetch(self.s.pc.into())? {
            0xDD | 0xED | 0xFD => Ok(LONE_PREFIX.cycles.into()),
            0xCB => indexed_bits(self.cpu, self.s, self.bus, bits_page),
            _ => {
                let opcode = self.opcode()?;
                looked_up(self.cpu, self.s, self.bus, page, opcode)
            }
        }
    }
}

#[inline(never)]
fn looked_up<D: Domain>(
    cpu: &Z80,
    s: &mut State<D>,
    bus: &mut impl Bus<D>,
    page: Page,
    opcode: u8,
) -> Result<u32, Fault> {
    let row = &ROWS[page as usize][usize::from(opcode)];
    Ok(Step { cpu, s, bus }.execute(row.op, row.operands[0], row.operands[1])?.cycles(row))
}

/// DD CB and FD CB, whose opcode follows the displacement.
#[inline(never)]
fn indexed_bits<D: Domain>(
    cpu: &Z80,
    s: &mut State<D>,
    bus: &mut impl Bus<D>,
    page: Page,
) -> Result<u32, Fault> {
    Step { cpu, s, bus }.opcode()?;
    let opcode = bus.fetch(s.pc.wrapping_add(1).into())?;
    let cycles = looked_up(cpu, s, bus, page, opcode)?;
    s.advance();
    let row = &ROWS[page as usize][usize::from(opcode)];
    if let [Operand::Indexed(_), Operand::Register(copy), _] | [_, _, Operand::Register(copy)] = row.operands
    {
        s.set(copy, bus.load(s.wz)?);
    }
    Ok(cycles)
}
