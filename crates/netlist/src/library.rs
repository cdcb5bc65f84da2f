//! A cell library, and the cells and yardsticks that the flow picks from it.

use crate::table::Table;
use crate::truth::{Sense, Truth};
use crate::{Error, Result};

/// The roles of a flip-flop's four inputs. Clear and preset are active low.
pub const DATA: usize = 0;
pub const CLOCK: usize = 1;
pub const CLEAR: usize = 2;
pub const PRESET: usize = 3;

pub type CellId = u32;

/// An input. Pairs indexed by edge hold the rise first. A flip-flop's missing inputs have no name.
#[derive(Debug, Clone, Default)]
pub struct Pin {
    pub name: String,
    pub load: [f64; 2],
}

/// One edge of the output, by input slew and then load.
#[derive(Debug, Clone)]
pub struct Edge {
    pub delay: Table,
    pub slew: Table,
}

#[derive(Debug, Clone)]
pub struct Arc {
    pub input: usize,
    pub sense: Sense,
    pub when: Truth,
    pub edges: [Option<Edge>; 2],
}

#[derive(Debug, Clone)]
pub struct FlipFlop {
    /// Set-up times for an edge of the data, by clock slew and then data slew.
    pub setup: Vec<(usize, Table)>,
}

#[derive(Debug, Clone)]
pub struct Cell {
    pub name: String,
    pub area: f64,
    pub inputs: Vec<Pin>,
    pub output: String,
    /// For a flip-flop, the output as a function of the stored data.
    pub truth: Truth,
    pub arcs: Vec<Arc>,
    pub flip_flop: Option<FlipFlop>,
}

impl Pin {
    pub fn mean_load(&self) -> f64 {
        (self.load[0] + self.load[1]) / 2.0
    }
}

impl Cell {
    pub fn is_gate(&self, truth: Truth) -> bool {
        self.flip_flop.is_none() && self.truth == truth
    }

    /// The worst delay and the worst slew from one input to one edge of the output.
    pub fn response(&self, input: usize, edge: usize, slew: f64, load: f64) -> (f64, f64) {
        let edges = self.arcs.iter().filter(|arc| arc.input == input).flat_map(|arc| &arc.edges[edge]);
        edges.fold((f64::MIN, 0.0), |worst, edge| {
            (worst.0.max(edge.delay.at(slew, load)), worst.1.max(edge.slew.at(slew, load)))
        })
    }

    /// The delay from one input, averaged over both edges.
    pub fn mean_delay(&self, input: usize, slew: f64, load: f64) -> f64 {
        (self.response(input, 0, slew, load).0 + self.response(input, 1, slew, load).0) / 2.0
    }
}

#[derive(Debug)]
pub struct Library {
    pub name: String,
    pub cells: Vec<Cell>,
    /// The area of the smallest two-input NAND: one gate equivalent.
    pub unit_area: f64,
    /// The capacitance of an input of that NAND.
    pub unit_load: f64,
    /// The time that the `driver` takes to drive four copies of itself.
    pub unit_delay: f64,
    /// The strongest of the smallest inverters, which drives the inputs of a circuit.
    pub driver: CellId,
}

impl Library {
    pub fn new(name: String, cells: Vec<Cell>) -> Result<Self> {
        let smallest = |truth, what: &str| {
            let gates = cells.iter().enumerate().filter(|(_, cell)| cell.is_gate(truth));
            let load = |cell: &Cell| cell.inputs[0].mean_load();
            let found =
                gates.min_by(|(_, a), (_, b)| a.area.total_cmp(&b.area).then(load(b).total_cmp(&load(a))));
            found.ok_or_else(|| {
                Error::new(format!("the library has no usable {what} with an area and timing"))
            })
        };
        let (_, nand) = smallest(Truth::NAND, "two-input NAND")?;
        let (driver, inverter) = smallest(Truth::INVERTER, "inverter")?;
        smallest(Truth::BUFFER, "buffer")?;

        let unit_load = (nand.inputs[0].mean_load() + nand.inputs[1].mean_load()) / 2.0;
        let load = 4.0 * inverter.inputs[0].mean_load();
        let slew = (inverter.response(0, 0, 0.0, load).1 + inverter.response(0, 1, 0.0, load).1) / 2.0;
        let unit_delay = inverter.mean_delay(0, slew, load);
        if !(1e-7..1e3).contains(&unit_load) || !(1e-5..1e6).contains(&unit_delay) {
            return Err(Error::new(format!(
                "the library's units must be wrong: a NAND's input has {unit_load} pF and an inverter takes {unit_delay} ns"
            )));
        }
        Ok(Self { name, unit_area: nand.area, unit_load, unit_delay, driver: driver as CellId, cells })
    }

    pub fn cell(&self, id: CellId) -> &Cell {
        &self.cells[id as usize]
    }

    pub fn all(&self) -> impl Iterator<Item = (CellId, &Cell)> {
        (0..).zip(&self.cells)
    }

    /// The load on each output of a circuit.
    pub fn port_load(&self) -> f64 {
        3.0 * self.unit_load
    }

    /// The smallest flip-flop, with the asynchronous input `reset` if one is asked for.
    pub fn flip_flop(&self, reset: Option<usize>) -> Result<CellId> {
        let suits = |cell: &Cell| {
            cell.flip_flop.is_some()
                && reset.is_none_or(|role| !cell.inputs[role].name.is_empty() && cell.truth == Truth::BUFFER)
        };
        let area = |cell: &Cell| {
            cell.area + if cell.truth == Truth::BUFFER { 0.0 } else { self.cell(self.driver).area }
        };
        let found = self.all().filter(|(_, cell)| suits(cell)).min_by(|a, b| area(a.1).total_cmp(&area(b.1)));
        found.map(|(id, _)| id).ok_or_else(|| {
            let with = match reset {
                None => "",
                Some(CLEAR) => " with an active-low asynchronous clear",
                Some(_) => " with an active-low asynchronous preset",
            };
            Error::new(format!("the library {} has no rising-edge D flip-flop{with}", self.name))
        })
    }
}
