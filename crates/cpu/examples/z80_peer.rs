//! Times our Z80 and the crate `z80` on one routine. `benchmarks/z80_speed.py` builds the image and runs this.
//!
//! Arguments: a flat image that starts at address 0, then the address of each routine to call, in decimal.
//! Prints the T-states a second of ours, then of the peer.

use std::time::Instant;

use ciphermeter_cpu::cpu::Config;
use ciphermeter_cpu::machine::Board;
use ciphermeter_cpu::memory::Region;
use ciphermeter_cpu::registry::simulator;

const ROUNDS: usize = 200;
const CYCLES_A_ROUND: u64 = 2_000_000;
const RETURN_ADDRESS: u16 = 0xFFFF;
const SPACE: usize = 0x1_0000;

struct Flat(Box<[u8; SPACE]>);

impl z80::Z80_io for Flat {
    fn read_byte(&self, address: u16) -> u8 {
        self.0[usize::from(address)]
    }

    fn write_byte(&mut self, address: u16, value: u8) {
        self.0[usize::from(address)] = value;
    }
}

fn peer_call(cpu: &mut z80::Z80, memory: &mut Flat, entry: u16) -> u64 {
    memory.0[SPACE - 2..].copy_from_slice(&RETURN_ADDRESS.to_le_bytes());
    (cpu.pc, cpu.sp) = (entry, 0xFFFE);
    let mut cycles = 0;
    while cpu.pc != RETURN_ADDRESS {
        cycles += u64::from(cpu.step(memory));
    }
    cycles
}

/// Calls the routines in turn for a round's worth of T-states. Gives those, and their number a second.
fn round(entries: &[u16], mut call: impl FnMut(u16) -> u64) -> (u64, f64) {
    let (start, mut cycles) = (Instant::now(), 0);
    while cycles < CYCLES_A_ROUND {
        cycles += entries.iter().map(|&entry| call(entry)).sum::<u64>();
    }
    (cycles, cycles as f64 / start.elapsed().as_secs_f64())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut image = std::fs::read(arguments.next().ok_or("give an image and its routines")?)?;
    let entries = arguments.map(|entry| entry.parse()).collect::<Result<Vec<u16>, _>>()?;
    image.resize(SPACE, 0);

    let board = Board {
        config: Config { stack: 0..=0xFFFF, settings: Default::default() },
        regions: vec![Region { addresses: 0..=0xFFFF, writable: true }],
        image: vec![(0, image.clone())],
    };
    let mut ours = simulator("z80", &board)?;
    let (mut peer, mut memory) = (z80::Z80::new(), Flat(image.try_into().expect("it was resized")));

    // Short rounds in turn, and the best of each, leave out whatever else the machine is doing.
    let (mut our_best, mut peer_best) = (0f64, 0f64);
    for _ in 0..ROUNDS {
        let (our_cycles, our_rate) =
            round(&entries, |entry| ours.call(entry.into(), u64::MAX).expect("it returns"));
        let (peer_cycles, peer_rate) = round(&entries, |entry| peer_call(&mut peer, &mut memory, entry));
        assert_eq!(our_cycles, peer_cycles, "the T-states differ");
        (our_best, peer_best) = (our_best.max(our_rate), peer_best.max(peer_rate));
    }
    // The top of the stack may hold registers that the two start differently.
    assert!(ours.read(0, 0xFF00).is_ok_and(|bytes| bytes == memory.0[..0xFF00]), "the memories differ");
    println!("{our_best:.0} {peer_best:.0}");
    Ok(())
}
