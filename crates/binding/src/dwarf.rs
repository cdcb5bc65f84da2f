//! Binds `ciphermeter-dwarf`.

use std::collections::BTreeMap;

use ciphermeter_dwarf::{InlinedCall, Line};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

type Call = (String, String, u64, usize);
type Row = (u64, u64, String, u64, Vec<Call>);

#[pyfunction]
fn lines(
    sections: BTreeMap<String, Vec<u8>>,
    little_endian: bool,
    ends_from_zero: Vec<u64>,
) -> PyResult<Vec<Row>> {
    let call = |call: InlinedCall| (call.function, call.file, call.line, call.serial);
    let row = |Line { addresses, file, line, calls }| {
        (addresses.start, addresses.end, file, line, calls.into_iter().map(call).collect())
    };
    match ciphermeter_dwarf::lines(&sections, little_endian, &ends_from_zero) {
        Ok(lines) => Ok(lines.into_iter().map(row).collect()),
        Err(error) => Err(PyValueError::new_err(error.to_string())),
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(lines, module)?)
}
