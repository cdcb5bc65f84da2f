//! The Z80 back end: it matches the operands as written against the opcode table.

mod written;

use std::collections::HashMap;
use std::sync::LazyLock;

use ciphermeter_isa::z80::{self, Instruction as Row, Op, Operand as Slot, Page, Pair, Register};

use crate::backend::{Backend, Context, Error, Instruction, Result};
use crate::dialect::Dialect;
use written::{Form, Written};

pub struct Z80;

/// The preferred encoding of each spelling, by mnemonic.
static ROWS: LazyLock<HashMap<String, Vec<Row>>> = LazyLock::new(|| {
    let mut table: HashMap<String, Vec<Row>> = HashMap::new();
    for row in z80::instructions() {
        let rows = table.entry(row.op.name().to_lowercase()).or_default();
        if !rows.iter().any(|known| known.operands == row.operands) {
            rows.push(row);
        }
    }
    table
});

fn rows(mnemonic: &str) -> &'static [Row] {
    let usual = match mnemonic {
        "sli" | "sl1" => "sll",
        "exa" => "ex",
        other => other,
    };
    ROWS.get(usual).map_or(&[], Vec::as_slice)
}

fn slots(row: &Row) -> &[Slot] {
    &row.operands[..row.operands.iter().take_while(|&&slot| slot != Slot::None).count()]
}

impl Backend for Z80 {
    fn big_endian(&self) -> bool {
        false
    }

    fn is_mnemonic(&self, name: &str) -> bool {
        !rows(name).is_empty()
    }

    fn stands_alone(&self, mnemonic: &str) -> bool {
        rows(mnemonic).iter().all(|row| slots(row).is_empty())
    }

    fn index_registers(&self) -> &'static [&'static str] {
        &["ix", "iy"]
    }

    fn encode(
        &self,
        instruction: &Instruction,
        context: &mut dyn Context,
        bytes: &mut Vec<u8>,
    ) -> Result<()> {
        let read = |&operand| Written::read(operand, instruction.dialect);
        let operands = instruction.operands.iter().map(read).collect::<Result<Vec<_>>>()?;
        for operands in standard_forms(instruction, operands) {
            let row = choose(instruction, &operands, context)?;
            emit(row, &operands, instruction.address, context, bytes)?;
        }
        Ok(())
    }

    fn plain(&self, bytes: &[u8], address: u16) -> Option<String> {
        let page = Page::ALL.into_iter().rfind(|page| bytes.starts_with(page.prefix()))?;
        let (opcode, mut values) = match (page, &bytes[page.prefix().len()..]) {
            (Page::DdCb | Page::FdCb, [values @ .., opcode]) | (_, [opcode, values @ ..]) => {
                (*opcode, values)
            }
            _ => return None,
        };
        let row = z80::decode(page, opcode)?;
        let mnemonic = row.op.name().to_lowercase();
        if usize::from(row.bytes()) != bytes.len() || !rows(&mnemonic).contains(&row) || !pasmo_knows(&row) {
            return None;
        }
        let mut operands = Vec::new();
        for &slot in slots(&row) {
            let own = values.split_off(..usize::from(slot.bytes()))?;
            operands.push(spell(
                slot,
                own.iter().rfold(0, |value, &byte| value << 8 | u16::from(byte)),
                address,
            )?);
        }
        Some(format!("{mnemonic} {}", operands.join(",")).trim_end().to_owned())
    }
}

/// Rewrites other usual spellings as the table has them. One of sjasmplus's may be several instructions.
fn standard_forms<'t>(instruction: &Instruction, operands: Vec<Written<'t>>) -> Vec<Vec<Written<'t>>> {
    use Pair::*;
    let implied = |slot| Written::implied(slot, instruction.span);
    let register = |register| implied(Slot::Register(register));
    let sjasmplus = instruction.dialect == Dialect::Sjasmplus;
    let is_a = |operand: &Written| operand.is(Slot::Register(Register::A));
    let one = match (instruction.mnemonic, operands.as_slice()) {
        ("add" | "adc" | "sbc", &[source]) => vec![register(Register::A), source],
        ("sub" | "and" | "xor" | "or" | "cp", &[a, source]) if is_a(&a) => vec![source],
        ("in", &[port]) => vec![register(Register::F), port],
        ("exa", []) => vec![implied(Slot::Pair(Af)), implied(Slot::OtherAf)],
        ("ex", &[first, second]) => match (first.pair(), second.pair()) {
            (Some(Af), Some(Af)) => vec![first, implied(Slot::OtherAf)],
            (Some(Hl), Some(De)) => vec![second, first],
            _ => operands,
        },
        ("jp", [target]) => target.pair().map_or(operands, |pair| vec![implied(Slot::At(pair))]),
        ("push" | "pop" | "inc" | "dec", [_, _, ..]) if sjasmplus => {
            return operands.into_iter().map(|operand| vec![operand]).collect();
        }
        ("ld", [to, from]) if sjasmplus => match (to.pair(), from.pair()) {
            (Some(to @ (Bc | De | Hl)), Some(from @ (Bc | De | Hl))) => {
                let half = |pair: Pair, low: usize| register(Register::ALL[2 * pair as usize + low]);
                return (0..2).map(|low| vec![half(to, low), half(from, low)]).collect();
            }
            _ => operands,
        },
        _ => operands,
    };
    vec![one]
}

fn choose(
    instruction: &Instruction,
    operands: &[Written],
    context: &mut dyn Context,
) -> Result<&'static Row> {
    let fits = |row: &&Row| {
        let slots = slots(row);
        slots.len() == operands.len()
            && operands.iter().zip(slots).all(|(operand, &slot)| operand.fits(slot, row.op))
    };
    let candidates = rows(instruction.mnemonic).iter().filter(fits);
    let first = candidates.clone().next().ok_or_else(|| no_such_form(instruction, operands))?;
    let Some(place) = first.operands.iter().position(|slot| matches!(slot, Slot::Fixed(_))) else {
        return Ok(first);
    };
    let Some(value) = context.value(operands[place].value)? else { return Ok(first) };
    let number = |row: &Row| {
        if let Slot::Fixed(number) = row.operands[place] { Some(i64::from(number)) } else { None }
    };
    Ok(candidates.clone().find(|row| number(row) == Some(value)).unwrap_or_else(|| {
        let allowed: Vec<_> = candidates.filter_map(number).map(|number| number.to_string()).collect();
        let message =
            format!("{value} is out of range for `{}` ({})", instruction.mnemonic, allowed.join(", "));
        context.complain(Error::new(operands[place].value.span, message));
        first
    }))
}

fn no_such_form(instruction: &Instruction, operands: &[Written]) -> Error {
    let mnemonic = instruction.mnemonic;
    let takes_as_number = |row: &Row, place: usize| {
        let slots = slots(row);
        let others_fit = || (0..slots.len()).all(|i| i == place || operands[i].fits(slots[i], row.op));
        slots.len() == operands.len() && matches!(slots[place], Slot::Byte | Slot::Word) && others_fit()
    };
    for (place, operand) in operands.iter().enumerate() {
        if operand.form == Form::Memory && rows(mnemonic).iter().any(|row| takes_as_number(row, place)) {
            let message = format!(
                "parentheses round a whole operand mean memory, which this `{mnemonic}` cannot read; \
                 for a number, leave them out"
            );
            return Error::new(operand.value.span, message);
        }
    }
    let shapes: Vec<_> = operands.iter().map(Written::shape).collect();
    let message = match shapes.is_empty() {
        true => format!("`{mnemonic}` needs an operand"),
        false => format!("the Z80 has no `{mnemonic} {}`", shapes.join(",")),
    };
    Error::new(instruction.span, message)
}

fn emit(
    row: &Row,
    operands: &[Written],
    address: u16,
    context: &mut dyn Context,
    bytes: &mut Vec<u8>,
) -> Result<()> {
    bytes.extend(row.page.prefix());
    bytes.push(row.opcode);
    for (&Written { value, .. }, slot) in operands.iter().zip(row.operands) {
        match slot {
            Slot::Byte => bytes.push(context.byte(value)?),
            Slot::Port => bytes.push(context.within(value, 0..=0xFF, "a port")? as u8),
            Slot::Word | Slot::Absolute => bytes.extend(context.word(value)?.to_le_bytes()),
            Slot::Relative => bytes.push(context.relative(value, i64::from(address) + 2)?),
            Slot::Indexed(_) if value.is_empty() => bytes.push(0),
            Slot::Indexed(_) => bytes.push(context.within(value, -128..=127, "an index offset")? as u8),
            _ => {}
        }
    }
    if matches!(row.page, Page::DdCb | Page::FdCb) {
        let end = bytes.len();
        bytes.swap(end - 2, end - 1);
    }
    Ok(())
}

fn pasmo_knows(row: &Row) -> bool {
    let copies_result = matches!(slots(row), [.., Slot::Indexed(_), Slot::Register(_)]) && row.op != Op::Ld;
    !copies_result && !matches!(slots(row), [Slot::Register(Register::F), _] | [Slot::PortC, Slot::Fixed(_)])
}

/// An operand of the instruction at `address`, whose own bytes hold `value`.
fn spell(slot: Slot, value: u16, address: u16) -> Option<String> {
    Some(match slot {
        Slot::Fixed(number) => number.to_string(),
        Slot::Byte => format!("${value:02X}"),
        Slot::Word => format!("${value:04X}"),
        Slot::Port => format!("(${value:02X})"),
        Slot::Absolute => format!("(${value:04X})"),
        Slot::Relative => format!("${:04X}", address.checked_add_signed(i16::from(value as i8) + 2)?),
        Slot::Indexed(pair) => format!("({}{:+})", pair.name().to_lowercase(), value as i8),
        named => written::name(named)?,
    })
}
