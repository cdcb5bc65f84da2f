//! A Z80 operand as the source has it, before an instruction is chosen.

use ciphermeter_isa::z80::{Condition, Op, Operand as Slot, Pair, Register};

use crate::backend::{Error, Result};
use crate::dialect::Dialect;
use crate::token::{Operand, Span, closing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A register or condition, or a register in parentheses.
    Named(Slot),
    Number,
    /// `(expression)`
    Memory,
    /// `(ix)`, `(ix+d)` or `d (ix)`
    Indexed(Pair),
}

#[derive(Clone, Copy)]
pub struct Written<'t> {
    pub form: Form,
    /// The number, address or offset. It is empty for `(ix)`.
    pub value: Operand<'t>,
}

impl<'t> Written<'t> {
    pub fn read(operand: Operand<'t>, dialect: Dialect) -> Result<Self> {
        if operand.is_empty() {
            return Err(Error::new(operand.span, "an operand is missing"));
        }
        if let Some(value) = operand.after_mark("#") {
            return Ok(Self { form: Form::Number, value });
        }
        if let Some(inside) = operand.parenthesised().or_else(|| bracketed(operand)) {
            return Self::memory(inside, dialect);
        }
        if let Some((offset, register)) = operand.offset_and_register()
            && let Some(Slot::Pair(index @ (Pair::Ix | Pair::Iy))) = named(register, dialect)
        {
            return Ok(Self { form: Form::Indexed(index), value: unmarked(offset) });
        }
        let form = operand.name().and_then(|name| named(name, dialect)).map_or(Form::Number, Form::Named);
        Ok(Self { form, value: operand })
    }

    fn memory(inside: Operand<'t>, dialect: Dialect) -> Result<Self> {
        for index in [Pair::Ix, Pair::Iy] {
            let Some(value) = inside.after_word(index.name()) else { continue };
            if value.tokens.first().is_some_and(|sign| !sign.is_mark("+") && !sign.is_mark("-")) {
                return Err(Error::new(value.span, "an index offset starts with + or -"));
            }
            return Ok(Self { form: Form::Indexed(index), value });
        }
        let form = match inside.name().and_then(|name| named(name, dialect)) {
            Some(Slot::Pair(pair)) => Form::Named(Slot::At(pair)),
            Some(Slot::Register(Register::C)) => Form::Named(Slot::PortC),
            _ => Form::Memory,
        };
        Ok(Self { form, value: unmarked(inside) })
    }

    /// An operand that the source may leave out.
    pub fn implied(slot: Slot, near: Span) -> Self {
        Self { form: Form::Named(slot), value: Operand::new(&[], near) }
    }

    pub fn is(&self, slot: Slot) -> bool {
        self.form == Form::Named(slot)
    }

    pub fn pair(&self) -> Option<Pair> {
        if let Form::Named(Slot::Pair(pair)) = self.form { Some(pair) } else { None }
    }

    /// Whether it can stand in `slot` of an instruction `op`.
    pub fn fits(&self, slot: Slot, op: Op) -> bool {
        let is_target = matches!(op, Op::Jp | Op::Jr | Op::Djnz | Op::Call);
        match (self.form, slot) {
            (Form::Named(Slot::Register(Register::C)), Slot::Condition(Condition::C)) => true,
            // Names such as `p`, `m` and `f` are reserved only where they have a meaning.
            (Form::Named(Slot::Condition(_) | Slot::Register(Register::F)), Slot::Byte | Slot::Word) => true,
            (Form::Named(Slot::Condition(_) | Slot::Register(_)), Slot::Word | Slot::Relative) => is_target,
            (Form::Named(named), _) => named == slot,
            (Form::Number, Slot::Byte | Slot::Word | Slot::Relative | Slot::Fixed(_)) => true,
            (Form::Memory, Slot::Absolute | Slot::Port | Slot::Relative) => true,
            (Form::Memory, Slot::Fixed(_)) => op != Op::Out,
            (Form::Indexed(index), Slot::Indexed(pair)) => index == pair,
            (Form::Indexed(index), Slot::At(pair)) => index == pair && self.value.is_empty(),
            _ => false,
        }
    }

    /// As the manual would write it.
    pub fn shape(&self) -> String {
        match self.form {
            Form::Named(slot) => name(slot).unwrap_or_default(),
            Form::Number => "n".to_owned(),
            Form::Memory => "(nn)".to_owned(),
            Form::Indexed(index) => format!("({}+d)", index.name().to_lowercase()),
        }
    }
}

/// The spelling of an operand that holds no number.
pub fn name(slot: Slot) -> Option<String> {
    let name = match slot {
        Slot::Register(register) => register.name().to_owned(),
        Slot::Pair(pair) => pair.name().to_owned(),
        Slot::Condition(condition) => condition.name().to_owned(),
        Slot::OtherAf => "af'".to_owned(),
        Slot::At(pair) => format!("({})", pair.name()),
        Slot::PortC => "(c)".to_owned(),
        _ => return None,
    };
    Some(name.to_lowercase())
}

fn named(name: &str, dialect: Dialect) -> Option<Slot> {
    use Register::{Ixh, Ixl, Iyh, Iyl};
    const SJASMPLUS_HALVES: [(Register, [&str; 2]); 4] =
        [(Ixh, ["xh", "hx"]), (Ixl, ["xl", "lx"]), (Iyh, ["yh", "hy"]), (Iyl, ["yl", "ly"])];
    let is = |word: &str| word.eq_ignore_ascii_case(name);
    let half = || {
        SJASMPLUS_HALVES
            .into_iter()
            .find(|(_, names)| dialect == Dialect::Sjasmplus && names.iter().any(|name| is(name)))
    };
    (Register::ALL
        .iter()
        .copied()
        .find(|register| is(register.name()))
        .or_else(|| Some(half()?.0))
        .map(Slot::Register))
    .or_else(|| Pair::ALL.iter().copied().find(|pair| is(pair.name())).map(Slot::Pair))
    .or_else(|| Condition::ALL.iter().copied().find(|condition| is(condition.name())).map(Slot::Condition))
    .or_else(|| is("af'").then_some(Slot::OtherAf))
}

/// The inside of `[...]`, which pasmo and sjasmplus read as memory.
fn bracketed(operand: Operand) -> Option<Operand> {
    let [first, inside @ .., last] = operand.tokens else { return None };
    let whole = first.is_mark("[") && last.is_mark("]") && closing(operand.tokens) == Some(inside.len() + 1);
    whole.then(|| Operand::new(inside, operand.span))
}

/// SDCC writes `#` even before an address or an offset.
fn unmarked(operand: Operand) -> Operand {
    operand.after_mark("#").unwrap_or(operand)
}
