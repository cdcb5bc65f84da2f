//! Source lines from a compiler's debug information, each with the inlined calls that led to it.

use std::collections::BTreeMap;
use std::ops::Range;

use gimli::{AttributeValue, EndianSlice, RunTimeEndian};

pub use gimli::Error;

type Reader<'a> = EndianSlice<'a, RunTimeEndian>;
type Unit<'a, 'b> = gimli::UnitRef<'a, Reader<'b>>;
type Entry<'a, 'b> = gimli::DebuggingInformationEntry<'a, 'a, Reader<'b>>;

/// A chain of origins that is longer than this is a loop.
const MAX_ORIGINS: usize = 8;

#[derive(Clone, Debug)]
pub struct InlinedCall {
    pub function: String,
    pub file: String,
    pub line: u64,
    /// Tells one expansion from another.
    pub serial: usize,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub addresses: Range<u64>,
    pub file: String,
    pub line: u64,
    /// Outermost first.
    pub calls: Vec<InlinedCall>,
}

/// Reads the sections, given by name. Linkers leave at address 0 the lines of all the code that they drop, so
/// code that starts there is believed only if it stops at one of `ends_from_zero`.
pub fn lines(
    sections: &BTreeMap<String, Vec<u8>>,
    little_endian: bool,
    ends_from_zero: &[u64],
) -> Result<Vec<Line>, Error> {
    let endian = if little_endian { RunTimeEndian::Little } else { RunTimeEndian::Big };
    let section = |id: gimli::SectionId| sections.get(id.name()).map_or(&[][..], Vec::as_slice);
    let dwarf = gimli::Dwarf::load(|id| Ok::<_, Error>(Reader::new(section(id), endian)))?;
    let is_kept = |code: &Range<u64>| code.start != 0 || ends_from_zero.contains(&code.end);
    let (mut all, mut headers) = (Vec::new(), dwarf.units());
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        let unit = unit.unit_ref(&dwarf);
        let mut lines = rows(unit, is_kept)?;
        lines.sort_by_key(|line| line.addresses.start);
        add_calls(unit, &mut lines, is_kept)?;
        all.extend(lines);
    }
    all.sort_by_key(|line| line.addresses.start);
    Ok(all)
}

fn rows(unit: Unit, is_kept: impl Fn(&Range<u64>) -> bool) -> Result<Vec<Line>, Error> {
    let Some(program) = unit.line_program.clone() else { return Ok(Vec::new()) };
    let (mut lines, mut sequence, mut rows) = (Vec::new(), Vec::new(), program.rows());
    while let Some((_, &row)) = rows.next_row()? {
        sequence.push(row);
        if !row.end_sequence() {
            continue;
        }
        if is_kept(&(sequence[0].address()..row.address())) {
            for pair in sequence.windows(2).filter(|pair| pair[0].address() < pair[1].address()) {
                if let Some(line) = pair[0].line() {
                    let (addresses, file) = (pair[0].address()..pair[1].address(), pair[0].file_index());
                    lines.push(Line {
                        addresses,
                        file: path(unit, file)?,
                        line: line.get(),
                        calls: Vec::new(),
                    });
                }
            }
        }
        sequence.clear();
    }
    Ok(lines)
}

fn path(unit: Unit, index: u64) -> Result<String, Error> {
    let Some(header) = unit.line_program.as_ref().map(|program| program.header()) else {
        return Ok("?".into());
    };
    let Some(file) = header.file(index) else { return Ok("?".into()) };
    let name = text(unit, file.path_name())?;
    match file.directory(header) {
        // Folder 0 is the one in which the compiler ran.
        Some(folder) if file.directory_index() != 0 && !name.starts_with('/') => {
            Ok(format!("{}/{name}", text(unit, folder)?))
        }
        _ => Ok(name),
    }
}

fn text<'a>(unit: Unit<'_, 'a>, value: AttributeValue<Reader<'a>>) -> Result<String, Error> {
    Ok(unit.attr_string(value)?.to_string_lossy().into_owned())
}

/// `lines` are in rising order. The entries come parents first, and so the calls come outermost first.
fn add_calls(unit: Unit, lines: &mut [Line], is_kept: impl Fn(&Range<u64>) -> bool) -> Result<(), Error> {
    let (mut entries, mut in_kept_function) = (unit.entries(), false);
    while let Some((_, entry)) = entries.next_dfs()? {
        if entry.tag() == gimli::DW_TAG_subprogram {
            in_kept_function = ranges(unit, entry)?.iter().any(&is_kept);
        } else if entry.tag() == gimli::DW_TAG_inlined_subroutine
            && in_kept_function
            && let Some(call) = inlined_call(unit, entry)?
        {
            for range in ranges(unit, entry)? {
                let first = lines.partition_point(|line| line.addresses.start < range.start);
                let inside = lines[first..].iter_mut().take_while(|line| line.addresses.start < range.end);
                inside.for_each(|line| line.calls.push(call.clone()));
            }
        }
    }
    Ok(())
}

fn ranges<'a>(unit: Unit<'_, 'a>, entry: &Entry<'_, 'a>) -> Result<Vec<Range<u64>>, Error> {
    let (mut found, mut ranges) = (Vec::new(), unit.die_ranges(entry)?);
    while let Some(range) = ranges.next()? {
        found.push(range.begin..range.end);
    }
    Ok(found)
}

fn inlined_call<'a>(unit: Unit<'_, 'a>, entry: &Entry<'_, 'a>) -> Result<Option<InlinedCall>, Error> {
    let number = |name| Ok::<_, Error>(entry.attr(name)?.and_then(|attribute| attribute.udata_value()));
    let (Some(file), Some(line)) = (number(gimli::DW_AT_call_file)?, number(gimli::DW_AT_call_line)?) else {
        return Ok(None);
    };
    let function = name(unit, entry, MAX_ORIGINS)?.unwrap_or_else(|| "(inlined)".into());
    let serial = unit.header.offset().as_debug_info_offset().map_or(0, |start| start.0) + entry.offset().0;
    Ok(Some(InlinedCall { function, file: path(unit, file)?, line, serial }))
}

fn name<'a>(unit: Unit<'_, 'a>, entry: &Entry<'_, 'a>, origins: usize) -> Result<Option<String>, Error> {
    match (entry.attr_value(gimli::DW_AT_name)?, entry.attr_value(gimli::DW_AT_abstract_origin)?) {
        (Some(name), _) => text(unit, name).map(Some),
        (_, Some(AttributeValue::UnitRef(origin))) if origins > 0 => {
            name(unit, &unit.entry(origin)?, origins - 1)
        }
        _ => Ok(None),
    }
}
