//! The CPUs by name, behind one interface that hides their types.

use crate::cpu::{Cpu, Fault, Register};
use crate::machine::{Board, Machine, Stop};
use crate::profile::Profile;
use crate::proof::{Claim, Proof, prove};
use crate::script::{Call, Inputs, Outcome};
use crate::value::Plain;

type Builder = fn(&Board) -> Result<Box<dyn Simulator>, String>;

#[rustfmt::skip]
const CPUS: &[(&str, Builder)] = &[
    ("hc05", build::<crate::hc05::Hc05>),
    ("z80", |board| build::<crate::z80::Z80>(&crate::z80::fit_coprocessor(board, false))),
    ("z80-cop", |board| build::<crate::z80::Z80>(&crate::z80::fit_coprocessor(board, true))),
    ("avr", |board| build::<crate::avr::Avr>(&crate::avr::with_io_registers(board)?)),
    ("cortex-m0", build::<crate::cortex_m0::CortexM0>),
];

fn build<C: Cpu>(board: &Board) -> Result<Box<dyn Simulator>, String> {
    Ok(Box::new(Machine::<C>::new(board)?))
}

pub fn simulator(cpu: &str, board: &Board) -> Result<Box<dyn Simulator>, String> {
    let found = CPUS.iter().find(|(name, _)| *name == cpu);
    found.ok_or_else(|| format!("unknown CPU '{cpu}'"))?.1(board)
}

/// A [`Machine`] of any CPU.
pub trait Simulator: Send + Sync {
    fn registers(&self) -> &'static [Register];
    fn register(&self, index: usize) -> u32;
    fn set_register(&mut self, index: usize, value: u32);
    fn pc(&self) -> u32;
    fn set_pc(&mut self, address: u32);
    fn read(&self, address: u32, length: u32) -> Result<Vec<u8>, Fault>;
    fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Fault>;
    fn step(&mut self) -> Result<u64, Stop>;
    fn call(&mut self, entry: u32, limit: u64) -> Result<u64, Stop>;
    fn ram_used(&self) -> Vec<(u32, u8)>;
    fn check(&self, calls: &[Call]) -> Result<(), String>;
    fn perform(&mut self, calls: &[Call], inputs: &Inputs, limit: u64) -> Result<Vec<Outcome>, Stop>;
    fn profile(&mut self, calls: &[Call], inputs: &Inputs, limit: u64) -> Result<Profile, Stop>;
    fn prove(&mut self, claim: &Claim) -> Proof;
}

impl<C: Cpu> Simulator for Machine<C> {
    fn registers(&self) -> &'static [Register] {
        C::REGISTERS
    }

    fn register(&self, index: usize) -> u32 {
        self.cpu.register::<Plain>(&self.state, index)
    }

    fn set_register(&mut self, index: usize, value: u32) {
        self.cpu.set_register::<Plain>(&mut self.state, index, value);
    }

    fn pc(&self) -> u32 {
        self.pc()
    }

    fn set_pc(&mut self, address: u32) {
        C::set_pc::<Plain>(&mut self.state, address);
    }

    fn read(&self, address: u32, length: u32) -> Result<Vec<u8>, Fault> {
        self.memory.read(address, length)
    }

    fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Fault> {
        self.memory.write(address, bytes)
    }

    fn step(&mut self) -> Result<u64, Stop> {
        self.run(1)
    }

    fn call(&mut self, entry: u32, limit: u64) -> Result<u64, Stop> {
        self.call(entry, limit)
    }

    fn ram_used(&self) -> Vec<(u32, u8)> {
        self.memory.ram_used().collect()
    }

    fn check(&self, calls: &[Call]) -> Result<(), String> {
        self.check(calls)
    }

    fn perform(&mut self, calls: &[Call], inputs: &Inputs, limit: u64) -> Result<Vec<Outcome>, Stop> {
        self.perform(calls, inputs, limit)
    }

    fn profile(&mut self, calls: &[Call], inputs: &Inputs, limit: u64) -> Result<Profile, Stop> {
        self.profile(calls, inputs, limit)
    }

    fn prove(&mut self, claim: &Claim) -> Proof {
        prove(self, claim)
    }
}
