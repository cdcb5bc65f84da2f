//! Reads the cells that the flow can use from a Liberty file: gates with one output, and plain D flip-flops.

mod function;
mod syntax;
mod tables;

use crate::library::{Arc, CLEAR, CLOCK, Cell, DATA, Edge, FlipFlop, Library, PRESET, Pin};
use crate::truth::{MAX_INPUTS, Sense, Truth};
use crate::{Error, Result};
use syntax::Group;
use tables::{DELAY_AXES, SETUP_AXES, Tables};

const MAX_CELLS: usize = 20_000;
const EDGE_TABLES: [[&str; 2]; 2] = [["cell_rise", "rise_transition"], ["cell_fall", "fall_transition"]];
const SETUP_TABLES: [&str; 2] = ["rise_constraint", "fall_constraint"];
const STRUCTURE: [&str; 6] = ["library", "lu_table_template", "cell", "pin", "ff", "timing"];
/// A cell with one of these groups, or one of these flags, is of no use to us.
const UNUSABLE_GROUPS: [&str; 7] =
    ["latch", "statetable", "bus", "bundle", "ff_bank", "latch_bank", "memory"];
const UNUSABLE_FLAGS: [&str; 5] =
    ["dont_use", "pad_cell", "is_level_shifter", "is_isolation_cell", "always_on"];

pub fn read(text: &str) -> Result<Library> {
    let wanted = [&STRUCTURE[..], &UNUSABLE_GROUPS, EDGE_TABLES.as_flattened(), &SETUP_TABLES].concat();
    let file = syntax::parse(text, &wanted)?;
    let library = file.all("library").next().ok_or_else(|| Error::at(1, "there is no library group"))?;
    if let Some(model) = library.attribute("delay_model").filter(|model| model.values != ["table_lookup"]) {
        return Err(Error::at(model.line, "only the delay model table_lookup is supported"));
    }
    if let Some(cell) = library.all("cell").nth(MAX_CELLS) {
        return Err(Error::at(cell.line, format!("the library has more than {MAX_CELLS} cells")));
    }
    let default_load = library.number("default_input_pin_cap")?.unwrap_or(0.0);
    let reader = Reader { tables: Tables::of(library)?, default_load };
    let cells =
        library.all("cell").filter_map(|cell| reader.cell(cell).transpose()).collect::<Result<_>>()?;
    Library::new(library.name().into(), cells).map_err(|error| Error::at(library.line, error.cause))
}

struct Reader<'a> {
    tables: Tables<'a>,
    default_load: f64,
}

type Named<'a> = (&'a str, &'a Group<'a>);

fn pins<'a>(cell: &'a Group<'a>, direction: &str) -> Vec<Named<'a>> {
    let pins = cell.all("pin").filter(|pin| pin.text("direction") == Some(direction));
    pins.flat_map(|pin| pin.names.iter().map(move |&name| (name, pin))).collect()
}

fn expression(group: &Group, name: &str, inputs: &[&str]) -> Result<Option<Truth>> {
    let Some(attribute) = group.attribute(name) else { return Ok(None) };
    function::evaluate(&attribute.values.concat(), inputs, attribute.line)
}

impl Reader<'_> {
    fn cell(&self, group: &Group) -> Result<Option<Cell>> {
        let area = group.number("area")?.unwrap_or(0.0);
        let (inputs, outputs) = (pins(group, "input"), pins(group, "output"));
        if area < 1e-9
            || !(1..=MAX_INPUTS).contains(&inputs.len())
            || UNUSABLE_FLAGS.iter().any(|flag| group.text(flag) == Some("true"))
            || group.groups.iter().any(|inner| UNUSABLE_GROUPS.contains(&inner.kind))
            || outputs.iter().any(|(_, pin)| pin.attribute("three_state").is_some())
        {
            return Ok(None);
        }
        let cell = match (group.all("ff").next(), &outputs[..]) {
            (Some(state), _) => self.flip_flop(state, &inputs, &outputs)?,
            (None, &[output]) => self.gate(&inputs, output)?,
            _ => None,
        };
        Ok(cell.map(|cell| Cell { name: group.name().into(), area, ..cell }))
    }

    fn gate(&self, inputs: &[Named], (name, output): Named) -> Result<Option<Cell>> {
        let names: Vec<&str> = inputs.iter().map(|&(name, _)| name).collect();
        let Some(truth) = expression(output, "function", &names)? else { return Ok(None) };
        let mut arcs = Vec::new();
        for timing in output.all("timing") {
            if !timing.text("timing_type").is_none_or(|kind| kind.starts_with("combinational")) {
                continue;
            }
            let related = timing.text("related_pin").unwrap_or_default();
            for input in (0..names.len()).filter(|&i| related.split_whitespace().any(|pin| pin == names[i])) {
                let sense = match timing.text("timing_sense") {
                    Some("positive_unate") => Sense { follows: true, inverts: false },
                    Some("negative_unate") => Sense { follows: false, inverts: true },
                    Some(_) => Sense::BOTH,
                    None => truth.sense(input),
                };
                let when = expression(timing, "when", &names)?.unwrap_or(Truth::TRUE);
                arcs.push(Arc { input, sense, when, edges: self.edges(timing)? });
            }
        }
        // A way through the cell that has no table would cost no time.
        let timed = |input: usize, from: usize, to: usize| {
            !truth.sense(input).passes(from, to)
                || arcs
                    .iter()
                    .any(|arc| arc.input == input && arc.sense.passes(from, to) && arc.edges[to].is_some())
        };
        if !(0..names.len())
            .all(|input| truth.depends_on(input) && (0..4).all(|e| timed(input, e / 2, e % 2)))
        {
            return Ok(None);
        }
        let inputs = inputs.iter().map(|&pin| self.pin(pin)).collect::<Result<_>>()?;
        Ok(Some(Cell {
            name: String::new(),
            area: 0.0,
            inputs,
            output: name.into(),
            truth,
            arcs,
            flip_flop: None,
        }))
    }

    /// A rising-edge D flip-flop whose only other inputs are an active-low clear or preset.
    fn flip_flop(&self, state: &Group, inputs: &[Named], outputs: &[Named]) -> Result<Option<Cell>> {
        let names: Vec<&str> = inputs.iter().map(|&(name, _)| name).collect();
        let mut roles = [None; MAX_INPUTS];
        let mut inverted = false;
        for (role, name) in
            [(DATA, "next_state"), (CLOCK, "clocked_on"), (CLEAR, "clear"), (PRESET, "preset")]
        {
            let truth = expression(state, name, &names)?;
            let find = |flip: u16| (0..names.len()).find(|&i| truth == Some(Truth(Truth::input(i).0 ^ flip)));
            let found = find(if role >= CLEAR { !0 } else { 0 });
            let negated = find(!0).filter(|_| role == DATA);
            inverted |= negated.is_some();
            roles[role] = found.or(negated).map(|index| inputs[index]);
        }
        let (Some((_, data)), Some(_)) = (roles[DATA], roles[CLOCK]) else { return Ok(None) };
        if roles.iter().flatten().count() != inputs.len() || (inverted && inputs.len() > 2) {
            return Ok(None);
        }

        let of_type = |timing: &&Group, kind: &str| timing.text("timing_type") == Some(kind);
        let mut setup = Vec::new();
        for timing in data.all("timing").filter(|timing| of_type(timing, "setup_rising")) {
            for (edge, kind) in SETUP_TABLES.into_iter().enumerate() {
                setup.extend(self.tables.read(timing, kind, SETUP_AXES)?.map(|table| (edge, table)));
            }
        }
        // The first name is the stored value and the second its complement. Prefer an output that follows D.
        let shows =
            |pin: &Group| state.names.iter().take(2).position(|&name| pin.text("function") == Some(name));
        let choices =
            outputs.iter().filter_map(|&(name, pin)| Some(((shows(pin)? == 1) != inverted, name, pin)));
        let Some((inverts, name, output)) = choices.min_by_key(|choice| choice.0) else { return Ok(None) };
        let mut arcs = Vec::new();
        for timing in output.all("timing").filter(|timing| of_type(timing, "rising_edge")) {
            arcs.push(Arc {
                input: CLOCK,
                sense: Sense::BOTH,
                when: Truth::TRUE,
                edges: self.edges(timing)?,
            });
        }
        let timed = |edge: usize| {
            arcs.iter().any(|arc| arc.edges[edge].is_some()) && setup.iter().any(|s| s.0 == edge)
        };
        if !timed(0) || !timed(1) {
            return Ok(None);
        }
        let inputs = roles.map(|role| role.map_or(Ok(Pin::default()), |pin| self.pin(pin)));
        Ok(Some(Cell {
            name: String::new(),
            area: 0.0,
            inputs: inputs.into_iter().collect::<Result<_>>()?,
            output: name.into(),
            truth: if inverts { Truth::INVERTER } else { Truth::BUFFER },
            arcs,
            flip_flop: Some(FlipFlop { setup }),
        }))
    }

    fn pin(&self, (name, group): Named) -> Result<Pin> {
        let either = group.number("capacitance")?.unwrap_or(self.default_load);
        let load = [group.number("rise_capacitance")?, group.number("fall_capacitance")?];
        let load = load.map(|load| load.unwrap_or(either) * self.tables.picofarads);
        if load[0] < 0.0 || load[1] < 0.0 {
            return Err(Error::at(group.line, "this pin has a negative capacitance"));
        }
        Ok(Pin { name: name.into(), load })
    }

    fn edges(&self, timing: &Group) -> Result<[Option<Edge>; 2]> {
        let [rise, fall] = EDGE_TABLES.map(|kinds| {
            let [delay, slew] = kinds.map(|kind| self.tables.read(timing, kind, DELAY_AXES));
            Ok(delay?.zip(slew?).map(|(delay, slew)| Edge { delay, slew }))
        });
        Ok([rise?, fall?])
    }
}
