//! A library's units and templates, which turn its table groups into tables in our units and axis order.

use std::collections::HashMap;

use super::syntax::Group;
use crate::table::Table;
use crate::{Error, Result};

const LOAD: &str = "total_output_net_capacitance";
/// The axes of a delay or slew table, and those of a set-up table.
pub const DELAY_AXES: [&str; 2] = ["input_net_transition", LOAD];
pub const SETUP_AXES: [&str; 2] = ["related_pin_transition", "constrained_pin_transition"];

pub struct Tables<'a> {
    nanoseconds: f64,
    pub picofarads: f64,
    templates: HashMap<&'a str, &'a Group<'a>>,
}

impl<'a> Tables<'a> {
    pub fn of(library: &'a Group<'a>) -> Result<Self> {
        Ok(Self {
            nanoseconds: unit(library, "time_unit", &[("fs", 1e-6), ("ps", 1e-3), ("ns", 1.0), ("us", 1e3)])?,
            picofarads: unit(library, "capacitive_load_unit", &[("ff", 1e-3), ("pf", 1.0)])?,
            templates: library.all("lu_table_template").map(|group| (group.name(), group)).collect(),
        })
    }

    /// The table of this kind in a timing group, if it has one.
    pub fn read(&self, timing: &Group, kind: &str, wanted: [&str; 2]) -> Result<Option<Table>> {
        let Some(group) = timing.all(kind).next() else { return Ok(None) };
        let fault = |cause: String| Error::at(group.line, format!("this {kind} table {cause}"));
        let template = self.templates.get(group.name());
        if template.is_none() && group.name() != "scalar" {
            return Err(fault(format!("has the unknown template '{:.60}'", group.name())));
        }

        let mut axes = [None, None];
        let mut swapped = false;
        for number in 1..=3 {
            let Some(variable) = template.and_then(|t| t.text(&format!("variable_{number}"))) else { break };
            let place = wanted.iter().position(|&name| name == variable).filter(|&at| axes[at].is_none());
            let place =
                place.ok_or_else(|| fault(format!("varies with {variable:.60}, which is not supported")))?;
            let index = format!("index_{number}");
            let points = group.attribute(&index).or_else(|| template?.attribute(&index));
            let points = points.ok_or_else(|| fault(format!("has no {index}")))?.numbers()?;
            if points.windows(2).any(|pair| pair[1] - pair[0] < 1e-12) {
                return Err(fault(format!("has an {index} that does not rise")));
            }
            axes[place] =
                Some(scaled(points, if variable == LOAD { self.picofarads } else { self.nanoseconds }));
            swapped |= number == 1 && place == 1;
        }

        let [first, second] = axes.map(|axis| axis.unwrap_or_else(|| vec![0.0]));
        let values = group.attribute("values").ok_or_else(|| fault("has no values".into()))?.numbers()?;
        if values.len() != first.len() * second.len() {
            return Err(fault(format!(
                "has {} values for {} points",
                values.len(),
                first.len() * second.len()
            )));
        }
        let values = scaled(values, self.nanoseconds);
        Ok(Some(if swapped {
            Table { first: second, second: first, values }.transposed()
        } else {
            Table { first, second, values }
        }))
    }
}

fn scaled(numbers: Vec<f64>, factor: f64) -> Vec<f64> {
    numbers.into_iter().map(|number| number * factor).collect()
}

/// Reads `"10ps"` as well as `(1, ff)`. Without the attribute the unit is ours.
fn unit(library: &Group, name: &str, suffixes: &[(&str, f64)]) -> Result<f64> {
    let Some(attribute) = library.attribute(name) else { return Ok(1.0) };
    let text = attribute.values.concat().trim().to_lowercase();
    for (suffix, factor) in suffixes {
        if let Some(count) = text.strip_suffix(suffix) {
            let count = attribute.number_in(count)?;
            if count > 1e-9 {
                return Ok(count * factor);
            }
        }
    }
    Err(Error::at(attribute.line, format!("{name} '{text:.40}' is not a unit that Liberty knows")))
}
