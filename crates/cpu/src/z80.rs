//! The Zilog Z80 (NMOS), with or without the coprocessor model.

mod block;
mod coprocessor;
mod decode;
mod execute;
mod flags;
mod state;

use crate::cpu::{Bus, Config, Cpu, Fault, Register};
use crate::machine::Board;
use crate::value::{Domain, Word};
use coprocessor::Coprocessor;
use execute::Step;
pub use state::State;

#[derive(Clone, Copy)]
pub struct Z80 {
    stack_top: u32,
    coprocessor: Option<Coprocessor>,
    /// The bytes of stack that an interrupt uses before every instruction. It takes no time. If a routine's
    /// answers change with this setting, the routine needs interrupts off.
    interrupt_bytes: u32,
}

const FITTED: &str = "coprocessor";

/// One part may serve both targets, so the target alone decides whether the coprocessor is there.
pub fn fit_coprocessor(board: &Board, fitted: bool) -> Board {
    let mut board = board.clone();
    board.config.settings.insert(FITTED.into(), fitted.into());
    board
}

impl Z80 {
    #[cold]
    #[inline(never)]
    fn interrupt<D: Domain>(&self, sp: D::U16, bus: &mut impl Bus<D>) -> Result<(), Fault> {
        (1..=self.interrupt_bytes).try_for_each(|depth| {
            let junk = bus.unknown();
            bus.push(sp.minus(D::U16::of(depth)), junk)
        })
    }
}

impl Cpu for Z80 {
    type State<D: Domain> = State<D>;

    const REGISTERS: &'static [Register] = &state::REGISTERS;

    fn new(config: &Config) -> Result<Self, String> {
        let command_cycles = config.setting("command_cycles", 0);
        let coprocessor = match (config.setting(FITTED, 0), config.settings.get("cram_start")) {
            (0, _) => None,
            (_, Some(&start)) => Some(Coprocessor::new(start, command_cycles)?),
            (_, None) => return Err("a part for z80-cop needs the setting cram_start".into()),
        };
        Ok(Z80 {
            stack_top: *config.stack.end(),
            coprocessor,
            interrupt_bytes: config.setting("interrupt_bytes", 0),
        })
    }

    fn reset<D: Domain>(&self) -> State<D> {
        State::new(D::U16::of(self.stack_top.wrapping_add(1)))
    }

    fn register<D: Domain>(&self, state: &State<D>, index: usize) -> D::U32 {
        state.named(index)
    }

    fn set_register<D: Domain>(&self, state: &mut State<D>, index: usize, value: D::U32) {
        state.set_named(index, value);
    }

    #[inline(always)]
    fn pc<D: Domain>(state: &State<D>) -> u32 {
        state.pc.into()
    }

    fn set_pc<D: Domain>(state: &mut State<D>, address: u32) {
        state.pc = address as u16;
    }

    fn stack_edge<D: Domain>(&self, state: &State<D>) -> D::U32 {
        state.sp.widen()
    }

    fn link<D: Domain>(&self, state: &mut State<D>, bus: &mut impl Bus<D>) -> Result<(), Fault> {
        let entry = std::mem::replace(&mut state.pc, Self::RETURN_ADDRESS as u16);
        Step { cpu: self, s: state, bus }.call(D::U16::of(entry.into()))
    }

    #[inline(always)]
    fn step<D: Domain>(&self, state: &mut State<D>, bus: &mut impl Bus<D>) -> Result<u32, Fault> {
        if self.interrupt_bytes != 0 {
            self.interrupt::<D>(state.sp, bus)?;
        }
        Step { cpu: self, s: state, bus }.run()
    }
}
