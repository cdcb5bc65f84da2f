//! Holds the explorer to plain runs of random programs, for every value of their secrets.
//!
//! It is tested alone because, in a whole proof, sampling would find the common leaks first and hide its faults.
//! A CPU joins by giving a [`Recipe`]; the simulator itself tells how long each random instruction is.

use std::collections::HashSet;

use super::circuit::with_circuit;
use super::explore::Explorer;
use super::window::{Effort, possible_values};
use crate::cpu::{Config, Cpu, Fault, Role};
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
    /// How many of an instruction's first bytes are its opcode.
    opcode_bytes: usize,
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
fn instruction<C: Cpu>(machine: &mut Machine<C>, recipe: &Recipe, dice: &mut Dice) -> Vec<u8> {
    let entry = recipe.entry;
    loop {
        let byte = |at| if at < recipe.opcode_bytes { dice.below(256) as u8 } else { dice.operand() };
        let mut bytes: Vec<u8> = (0..4).map(byte).collect();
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
            None => code.extend(instruction(machine, recipe, dice)),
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
        // The proof is of time, and lets a load through an unknown address reach anywhere.
        if run.as_ref().is_err_and(|stop| matches!(stop.fault, Fault::ReadOutsideMap(_))) {
            continue;
        }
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
    assert!(flows.len() <= 1 || !explorer.forks.is_empty(), "not constant-flow: {calls:02x?}");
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
        opcode_bytes: 1,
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
        opcode_bytes: 1,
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

#[test]
fn no_avr_run_contradicts_a_proof() {
    use crate::avr::{Avr, DATA, with_io_registers};
    let (mut regions, mut config) = flat(DATA + 0x100..=DATA + 0x10FF);
    regions.push(Region { addresses: DATA + 0x100..=DATA + 0xFFFF, writable: true });
    config.settings.insert("elpm".into(), 1);
    let board = with_io_registers(&Board { config, regions, image: Vec::new() }).unwrap();
    check::<Avr>(&Recipe {
        memory: board.regions,
        config: board.config,
        entry: 0x5000,
        secrets: [0x101, 0x102].map(|address| Place::Memory { address: DATA + address, length: 1 }),
        opcode_bytes: 2,
        nop: &[0x00, 0x00],
        ret: &[0x08, 0x95],
        idioms: &[
            &[0x00, 0x91, 0x01, 0x01],                         // lds r16,0x101
            &[0x00, 0x91, 0x01, 0x01, 0x00, 0x0F],             // lds r16,0x101 / lsl r16
            &[0xE0, 0x91, 0x02, 0x01],                         // lds r30,0x102
            &[0xE0, 0x2F, 0xE3, 0x70, 0xF1, 0xE0],             // mov r30,r16 / andi r30,3 / ldi r31,1
            &[0xE0, 0x2F, 0xF0, 0xE0, 0x10, 0x81],             // mov r30,r16 / ldi r31,0 / ld r17,Z
            &[0x10, 0x83],                                     // st Z,r17
            &[0x00, 0x93, 0x03, 0x01],                         // sts 0x103,r16
            &[0x0F, 0x93, 0x1F, 0x91],                         // push r16 / pop r17
            &[0x00, 0xFD, 0x13, 0x95],                         // sbrc r16,0 / inc r17
            &[0x08, 0xF4, 0x10, 0x27],                         // brcc / eor r17,r16
            &[0x01, 0x9F, 0x1F, 0xB7, 0x10, 0x93, 0x04, 0x01], // mul r16,r17 / in r17,SREG / sts 0x104,r17
        ],
    });
}

#[test]
fn no_cortex_m0_run_contradicts_a_proof() {
    let (memory, config) = flat(0..=0xFFFF);
    check::<crate::cortex_m0::CortexM0>(&Recipe {
        memory,
        config,
        entry: 0x5000,
        secrets: [1, 2].map(|address| Place::Memory { address, length: 1 }),
        opcode_bytes: 2,
        nop: &[0x00, 0xBF],
        ret: &[0x70, 0x47],
        idioms: &[
            &[0x00, 0x21, 0x08, 0x68],             // movs r1,#0 / ldr r0,[r1]
            &[0x00, 0x21, 0x48, 0x78, 0x40, 0x08], // movs r1,#0 / ldrb r0,[r1,#1] / lsrs r0,#1
            &[0x0C, 0x22, 0x02, 0x40, 0x53, 0x60], // movs r2,#12 / ands r2,r0 / str r3,[r2,#4]
            &[0xC2, 0xB2, 0x13, 0x78],             // uxtb r2,r0 / ldrb r3,[r2]
            &[0x20, 0x21, 0x0D, 0xC1],             // movs r1,#32 / stm r1!,{r0,r2,r3}
            &[0x01, 0xB4, 0x10, 0xBC],             // push {r0} / pop {r4}
            &[0xC3, 0x41, 0x84, 0x40],             // rors r3,r0 / lsls r4,r0
            &[0x01, 0xD2, 0x01, 0x33, 0x01, 0x3C], // bcs / adds r3,#1 / subs r4,#1
            &[0x01, 0xD0, 0x43, 0x40, 0x43, 0x43], // beq / eors r3,r0 / muls r3,r0
        ],
    });
}
