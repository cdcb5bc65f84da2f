//! Buffer trees for nets that turn out overloaded once the modules are joined.
//!
//! A tree grows from its leaves, as a Huffman code does: the sinks with the most time to spare share a buffer,
//! which becomes a sink itself, until the driver can bear what is left.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BinaryHeap};

use crate::Result;
use crate::library::{Cell, CellId, Library};
use crate::netlist::{Gate, Net, Netlist, ZERO};
use crate::truth::Truth;

const MAX_FANOUT: usize = 16;

/// A cell's delay as a line in its load, at a common slew.
#[derive(Clone, Copy)]
struct Drive {
    intrinsic: f64,
    resistance: f64,
    /// The most load that it should drive.
    capacity: f64,
}

impl Drive {
    fn of(cell: &Cell, library: &Library, effort: f64) -> Self {
        let at = |load: f64| {
            cell.arcs
                .iter()
                .map(|arc| cell.mean_delay(arc.input, library.unit_delay, load))
                .fold(0.0, f64::max)
        };
        let (light, heavy) = (2.0 * library.unit_load, 10.0 * library.unit_load);
        let resistance = ((at(heavy) - at(light)) / (heavy - light)).max(1e-9);
        Self {
            intrinsic: at(light) - resistance * light,
            resistance,
            capacity: effort * library.unit_delay / resistance,
        }
    }

    fn delay(self, load: f64) -> f64 {
        self.intrinsic + self.resistance * load
    }
}

struct Sink {
    /// The longest delay from here to an end.
    remaining: f64,
    load: f64,
    /// An index into the gates and then the registers, and then the new buffers.
    cell: usize,
    pin: usize,
}

impl Ord for Sink {
    /// The greatest is the least urgent.
    fn cmp(&self, other: &Self) -> Ordering {
        other.remaining.total_cmp(&self.remaining).then((other.cell, other.pin).cmp(&(self.cell, self.pin)))
    }
}

impl PartialOrd for Sink {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Sink {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Sink {}

/// `effort` is how much of a cell's delay may come from its load, in the library's unit delays.
pub fn insert_trees(netlist: &mut Netlist, effort: f64) -> Result<()> {
    let library = netlist.library.clone();
    let drives: Vec<Drive> = library.cells.iter().map(|cell| Drive::of(cell, &library, effort)).collect();
    let overloaded = overloaded_nets(netlist, &drives);

    let (gate_count, register_count) = (netlist.gates.len(), netlist.registers.len());
    let mut cells = std::mem::take(&mut netlist.gates);
    cells.append(&mut netlist.registers);
    let buffers = library.all().filter(|(_, cell)| cell.is_gate(Truth::BUFFER)).map(|(id, _)| id).collect();
    let mut grower = Grower { netlist, drives: &drives, buffers, cells };
    for (net, (driver, sinks)) in overloaded {
        grower.grow(net, driver, sinks);
    }
    let mut cells = grower.cells;
    netlist.registers = cells.drain(gate_count..gate_count + register_count).collect();
    netlist.gates = cells;
    netlist.sort()
}

fn overloaded_nets(netlist: &Netlist, drives: &[Drive]) -> BTreeMap<Net, (Drive, Vec<Sink>)> {
    let loads: Vec<f64> = netlist.loads().into_iter().map(|[rise, fall]| (rise + fall) / 2.0).collect();
    let mut drivers = vec![netlist.library.driver; loads.len()];
    let mut fanouts = vec![0; loads.len()];
    for gate in netlist.cells() {
        drivers[gate.output as usize] = gate.cell;
        netlist.signals(gate).for_each(|(_, net)| fanouts[net as usize] += 1);
    }

    let mut remaining = vec![0.0_f64; loads.len()];
    let mut overloaded = BTreeMap::new();
    let registers =
        netlist.registers.iter().enumerate().map(|(index, gate)| (netlist.gates.len() + index, gate));
    for (index, gate) in registers.chain(netlist.gates.iter().enumerate().rev()) {
        let (output, drive) = (gate.output as usize, drives[gate.cell as usize]);
        let is_gate = index < netlist.gates.len();
        let after =
            if is_gate { remaining[output] + drive.delay(loads[output].min(drive.capacity)) } else { 0.0 };
        for (pin, net) in netlist.signals(gate) {
            let at = net as usize;
            remaining[at] = remaining[at].max(after);
            let driver = drives[drivers[at] as usize];
            if fanouts[at] > MAX_FANOUT || (fanouts[at] > 2 && loads[at] > driver.capacity) {
                let load = netlist.cell(gate).inputs[pin].mean_load() + netlist.wire;
                let sink = Sink { remaining: after, load, cell: index, pin };
                overloaded.entry(net).or_insert((driver, Vec::new())).1.push(sink);
            }
        }
    }
    overloaded
}

struct Grower<'a> {
    netlist: &'a mut Netlist,
    drives: &'a [Drive],
    buffers: Vec<CellId>,
    cells: Vec<Gate>,
}

impl Grower<'_> {
    fn grow(&mut self, net: Net, driver: Drive, sinks: Vec<Sink>) {
        let mut load: f64 = sinks.iter().map(|sink| sink.load).sum();
        let mut sinks = BinaryHeap::from(sinks);
        while sinks.len() > MAX_FANOUT || (sinks.len() > 2 && load > driver.capacity) {
            // Leave the most urgent sinks on the driver when one buffer is enough for the others.
            let mut group = Vec::new();
            while group.len() < 2
                || (group.len() < MAX_FANOUT && (sinks.len() >= MAX_FANOUT || load > driver.capacity / 2.0))
            {
                let Some(sink) = sinks.pop() else { break };
                load -= sink.load;
                group.push(sink);
            }
            let buffer = self.buffer(net, &group);
            load += buffer.load;
            sinks.push(buffer);
        }
    }

    /// Move `group` from `net` to a new buffer, and give that buffer as a sink.
    fn buffer(&mut self, net: Net, group: &[Sink]) -> Sink {
        let library = self.netlist.library.clone();
        let load = group.iter().map(|sink| sink.load).sum();
        let upstream = self.drives[library.driver as usize].resistance;
        // One gate equivalent is worth a tenth of a unit delay.
        let cost = |&id: &CellId| {
            let cell = library.cell(id);
            let area = cell.area / library.unit_area * library.unit_delay / 10.0;
            self.drives[id as usize].delay(load) + upstream * cell.inputs[0].mean_load() + area
        };
        let cell = self
            .buffers
            .iter()
            .copied()
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .expect("a library has a buffer");

        let output = self.netlist.new_net();
        group.iter().for_each(|sink| self.cells[sink.cell].inputs[sink.pin] = output);
        let owners = group.iter().map(|sink| self.cells[sink.cell].owner);
        let owner = owners.reduce(|a, b| self.common_ancestor(a, b)).unwrap_or(0);
        self.cells.push(Gate { cell, owner, inputs: [net, ZERO, ZERO, ZERO], output });
        Sink {
            remaining: group.iter().map(|sink| sink.remaining).fold(0.0, f64::max)
                + self.drives[cell as usize].delay(load),
            load: library.cell(cell).inputs[0].mean_load() + self.netlist.wire,
            cell: self.cells.len() - 1,
            pin: 0,
        }
    }

    fn common_ancestor(&self, mut a: u32, mut b: u32) -> u32 {
        while a != b {
            (a, b) = (a.min(b), self.netlist.instances[a.max(b) as usize].parent);
        }
        a
    }
}
