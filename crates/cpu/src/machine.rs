//! A CPU with its memory, running plain values.

use crate::cpu::{Config, Cpu, Fault, Role};
use crate::memory::{Memory, Region, scramble};
use crate::value::Plain;

/// A fault, and the instruction at which it stopped the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop {
    pub fault: Fault,
    pub address: u32,
}

/// A chip and what is loaded into it.
#[derive(Clone, Debug)]
pub struct Board {
    pub config: Config,
    pub regions: Vec<Region>,
    /// Pieces of code and data, each with its address. All other memory holds junk.
    pub image: Vec<(u32, Vec<u8>)>,
}

#[derive(Clone)]
pub struct Machine<C: Cpu> {
    pub cpu: C,
    pub state: C::State<Plain>,
    pub memory: Memory<C>,
    /// The stack's edge before the harness called the routine.
    caller_edge: u32,
}

impl<C: Cpu> Machine<C> {
    pub fn new(board: &Board) -> Result<Self, String> {
        let cpu = C::new(&board.config)?;
        let memory = Memory::new(&board.regions, &board.image)?;
        Ok(Machine { cpu, state: cpu.reset(), memory, caller_edge: 0 })
    }

    pub fn pc(&self) -> u32 {
        C::pc::<Plain>(&self.state)
    }

    pub fn stack_edge(&self) -> u32 {
        self.cpu.stack_edge::<Plain>(&self.state)
    }

    /// Empties the stack and fills the data registers with junk.
    pub fn scramble_registers(&mut self, seed: u64) {
        self.state = self.cpu.reset();
        for (index, register) in C::REGISTERS.iter().enumerate() {
            if register.role == Role::Data {
                let junk = scramble(!seed, index as u64) >> (64 - register.bits);
                self.cpu.set_register::<Plain>(&mut self.state, index, junk as u32);
            }
        }
    }

    /// Calls the routine at `entry` without running any of it.
    pub fn enter(&mut self, entry: u32) -> Result<(), Stop> {
        self.caller_edge = self.stack_edge();
        C::set_pc::<Plain>(&mut self.state, entry);
        let linked = self.cpu.link(&mut self.state, &mut self.memory.bus());
        self.memory.take_call();
        linked.map_err(|fault| Stop { fault, address: entry })
    }

    pub fn has_returned(&self) -> bool {
        self.pc() == C::RETURN_ADDRESS
    }

    /// Runs at least one instruction, until the routine returns or `cycles` have passed. Gives the cycles taken.
    #[inline(never)]
    pub fn run(&mut self, cycles: u64) -> Result<u64, Stop> {
        // Local copies can live in the host's registers.
        let (cpu, mut state) = (self.cpu, self.state);
        let mut bus = self.memory.bus();
        let budget = cycles.min(i64::MAX as u64) as i64;
        let mut left = budget;
        let mut address = C::pc::<Plain>(&state);
        let outcome = loop {
            match cpu.step(&mut state, &mut bus) {
                Ok(taken) => left -= i64::from(taken),
                Err(fault) => break Err(Stop { fault, address }),
            }
            address = C::pc::<Plain>(&state);
            if left <= 0 || address == C::RETURN_ADDRESS {
                break Ok(budget.abs_diff(left));
            }
        };
        self.state = state;
        outcome
    }

    /// Checks that the routine has returned, after `cycles`, as a routine should.
    pub fn finish(&self, entry: u32, cycles: u64, limit: u64) -> Result<u64, Stop> {
        if !self.has_returned() || cycles > limit {
            let address = if self.has_returned() { entry } else { self.pc() };
            Err(Stop { fault: Fault::CycleLimit, address })
        } else if is_unbalanced(self.caller_edge, self.stack_edge()) {
            Err(Stop { fault: Fault::UnbalancedStack, address: entry })
        } else {
            Ok(cycles)
        }
    }

    /// Runs the routine at `entry` through its return, and gives its cycles.
    pub fn call(&mut self, entry: u32, limit: u64) -> Result<u64, Stop> {
        self.enter(entry)?;
        let cycles = self.run(limit)?;
        self.finish(entry, cycles, limit)
    }
}

/// Whether bytes are left on the stack. A routine may take its arguments off, and the edge of an empty stack
/// at the top of a 16-bit space may read as zero, so the distance is taken in 16 bits.
pub(crate) fn is_unbalanced(caller_edge: u32, edge: u32) -> bool {
    caller_edge.wrapping_sub(edge) as i16 > 0
}
