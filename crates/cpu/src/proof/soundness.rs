//! Holds the explorer to plain runs of random programs, for every value of their secrets.
//!
//! It is tested alone because, in a whole proof, sampling would find the common leaks first and hide its faults.
//! A CPU joins by giving a [`Recipe`]; the simulator itself tells how long each random instruction is.

use std::collections::HashSet;

use super::circuit::with_circuit;
use super::explore::Explorer;
use super::window::{Effort, possible_values};
use crate::cpu::{Config, Cpu, Role};
use crate::machine::{Board, Machine};
use crate::memory::{Region, scramble};
use crate::profile::CallTree;
use crate::script::{Call, Inputs, Place};

const PROGRAMS: u64 = 1500;
const LIMIT: u64 = 2000;
/// Operands are mostly these, so that instructions meet each other's data, and branches are short.
const COMMON_BYTES: [u8; 10] = [0, 0, 1, 1, 2, 3, 4, 7, 0x80, 0xFF];

struct Recipe {
    /// All of it RAM, with the stack in it.
    memory: Vec<Region>,
    config: Config,
    entry: u32,
    /// The first is always secret, the second in some programs.
    secrets: [Place; 2],
    nop: &'static [u8],
    ret: &'static [u8],
    /// Fragments that chance alone would rarely give.
    idioms: &'static [&'static [u8]],
}

struct Dice(u64, u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.1 += 1;
        scramble(self.0, self.1) as usize % bound
    }

    fn operand(&mut self) -> u8 {
        COMMON_BYTES.get(self.below(COMMON_BYTES.len() + 2)).copied().unwrap_or(self.below(256) as u8)
    }
}

/// Random bytes that run as one instruction, which falls through or skips a little.
fn instruction<C: Cpu>(machine: &mut Machine<C>, entry: u32, dice: &mut Dice) -> Vec<u8> {
    loop {
        let mut bytes = vec![dice.below(256) as u8, dice.operand(), dice.operand(), dice.operand()];
        machine.memory.restore(0);
        machine.memory.write(entry, &bytes).unwrap();
        machine.scramble_registers(dice.below(1000) as u64);
        machine.enter(entry).unwrap();
        if machine.run(1).is_ok() && (entry + 1..=entry + 4).contains(&machine.pc()) {
            bytes.truncate((machine.pc() - entry) as usize);
            return bytes;
        }
    }
}

fn random_call<C: Cpu>(machine: &mut Machine<C>, recipe: &Recipe, dice: &mut Dice, secrets: usize) -> Call {
    let mut code = Vec::new();
    for _ in 0..4 + dice.below(16) {
        match recipe.idioms.get(dice.below(3 * recipe.idioms.len())) {
            Some(idiom) => code.extend(*idiom),
            None => code.extend(instruction(machine, recipe.entry, dice)),
        }
    }
    code.extend([recipe.nop.repeat(8), recipe.ret.to_vec()].concat());
    let mut public = vec![(Place::Memory { address: recipe.entry, length: code.len() as u32 }, code)];
    for (index, register) in C::REGISTERS.iter().enumerate() {
        // A few stay junk.
        if register.role == Role::Data && dice.below(8) != 0 {
            public.push((
                Place::Register(index),
                (0..register.bits.div_ceil(8)).map(|_| dice.operand()).collect(),
            ));
        }
    }
    Call { entry: recipe.entry, public, secrets: recipe.secrets[..secrets].to_vec(), outputs: Vec::new() }
}

/// Requires that no run contradicts the proof, if there is one. Gives whether it found the flow constant.
fn check_program<C: Cpu>(machine: &mut Machine<C>, calls: &[Call], hasty: bool) -> Option<bool> {
    machine.memory.restore(0);
    let pristine = machine.clone();
    let mut explorer = Explorer::new(&pristine, LIMIT, hasty);
    let cycles = explorer.explore(calls, false).ok()?;
    let wires: Vec<_> = explorer.secrets.iter().flat_map(|byte| byte.0).collect();
    let (mut tree, mut flows) = (CallTree::default(), HashSet::new());
    for secret in 0..1u64 << wires.len() {
        let inputs =
            Inputs { secrets: secret.to_le_bytes()[..wires.len() / 8].to_vec(), junk_seed: secret % 5 };
        let mut flow = 0;
        let run = tree.trace(machine, calls, &inputs, LIMIT, |step| {
            flow = scramble(flow, step.cycles << 32 | u64::from(step.address))
        });
        assert_eq!(run.map(|outcomes| outcomes[0].cycles), Ok(cycles[0]), "{inputs:02x?} {calls:02x?}");
        flows.insert(flow);
        if secret % (1 << wires.len() >> 3 | 1) == 0 {
            // What the proof believes of memory must hold too, or a later branch on it would go wrong.
            let facts: Vec<_> =
                wires.iter().enumerate().map(|(i, wire)| wire.inverted_if(secret >> i & 1 == 0)).collect();
            for &(address, byte) in explorer.store.cells.iter().take(200) {
                let effort = Effort { leaves: 10, gates: 2000 };
                let values =
                    with_circuit(|circuit| possible_values(circuit, &byte.0, &facts, effort, &mut 0));
                let actual = machine.memory.read(address, 1).unwrap()[0].into();
                assert!(
                    values.is_none_or(|values| values.contains(&actual)),
                    "{address:x} {inputs:02x?} {calls:02x?}"
                );
            }
        }
    }
    assert!(flows.len() == 1 || !explorer.forks.is_empty(), "not constant-flow: {calls:02x?}");
    Some(explorer.forks.is_empty())
}

fn check<C: Cpu>(recipe: &Recipe) {
    let mut dice = Dice(0, 0);
    let mut fill = |region: &Region| {
        (*region.addresses.start(), region.addresses.clone().map(|_| dice.operand()).collect())
    };
    let image = recipe.memory.iter().map(&mut fill).collect();
    let board = Board { config: recipe.config.clone(), regions: recipe.memory.clone(), image };
    let mut machine = Machine::<C>::new(&board).unwrap();
    let mut verdicts = Vec::new();
    for seed in 0..PROGRAMS {
        let call = random_call(&mut machine, recipe, &mut Dice(seed, 0), if seed % 100 == 0 { 2 } else { 1 });
        verdicts.push(check_program(&mut machine, &[call], seed % 2 == 1));
    }
    for verdict in [Some(true), Some(false), None] {
        let count = verdicts.iter().filter(|&&each| each == verdict).count();
        assert!(
            count > verdicts.len() / 20,
            "only {count} programs give {verdict:?}, so the test is too weak"
        );
    }
}

fn flat(stack: std::ops::RangeInclusive<u32>) -> (Vec<Region>, Config) {
    (vec![Region { addresses: 0..=0xFFFF, writable: true }], Config { stack, settings: Default::default() })
}

#[test]
fn no_hc05_run_contradicts_a_proof() {
    let (memory, config) = flat(0xC0..=0xFF);
    check::<crate::hc05::Hc05>(&Recipe {
        memory,
        config,
        entry: 0x500,
        secrets: [1, 2].map(|address| Place::Memory { address, length: 1 }),
        nop: &[0x9D],
        ret: &[0x81],
        idioms: &[
            &[0xB6, 0x01],                                                 // lda 1
            &[0xA4, 0x03, 0x97],                                           // and #3 / tax
            &[0xE7, 0x02],                                                 // sta 2,x
            &[0xB7, 0x03],                                                 // sta 3
            &[0xB8, 0x03],                                                 // eor 3
            &[0x24, 0x02, 0xA8, 0x1B, 0x25, 0x01, 0x9D],                   // bcc / eor #$1B / bcs / nop
            &[0x27, 0x04, 0xB7, 0x04, 0x20, 0x04, 0xBF, 0x00, 0x21, 0x00], // beq / sta 4 / bra / stx 0 / brn
            &[0x02, 0x01, 0x03, 0x5C, 0x20, 0x03, 0x43, 0x21, 0x00], // brset 1,1 / incx / bra / coma / brn
            &[0xAD, 0x02, 0x20, 0x02, 0x49, 0x81],                   // bsr / bra / rola / rts
        ],
    });
}

#[test]
fn no_z80_run_contradicts_a_proof() {
    let (memory, config) = flat(0..=0xFFFF);
    check::<crate::z80::Z80>(&Recipe {
        memory,
        config,
        entry: 0x5000,
        secrets: [1, 0x100].map(|address| Place::Memory { address, length: 1 }),
        nop: &[0x00],
        ret: &[0xC9],
        idioms: &[
            &[0x3A, 0x01, 0x00],                               // ld a,(1)
            &[0x3A, 0x01, 0x00, 0x87],                         // ld a,(1) / add a,a
            &[0xE6, 0x03, 0x6F],                               // and 3 / ld l,a
            &[0x32, 0x03, 0x00],                               // ld (3),a
            &[0xF5, 0xC1],                                     // push af / pop bc
            &[0xCB, 0x11],                                     // rl c
            &[0xED, 0x52],                                     // sbc hl,de
            &[0x38, 0x03, 0x04, 0x18, 0x03, 0x0C, 0x0E, 0x05], // jr c / inc b / jr / inc c / ld c,5
            &[0x28, 0x03, 0x2F, 0x18, 0x02, 0x37, 0x86],       // jr z / cpl / jr / scf / add a,(hl)
        ],
    });
}
