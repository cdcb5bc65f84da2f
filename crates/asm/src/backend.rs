//! What a CPU adds to the assembler, and what the front end offers it.
//!
//! The source is assembled again and again until no symbol changes. A symbol that is defined further down
//! is unknown in the first pass and may be wrong in the next, so only the errors of the last pass count.

use std::ops::RangeInclusive;

use crate::dialect::Dialect;
use crate::token::{Operand, Span};

/// A complaint, with the place for its caret.
#[derive(Clone, Debug)]
pub struct Error {
    pub span: Span,
    pub message: String,
}

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }
}

pub type Result<T> = std::result::Result<T, Error>;

pub struct Instruction<'t> {
    /// In lower case.
    pub mnemonic: &'t str,
    pub operands: &'t [Operand<'t>],
    /// The mnemonic and its operands.
    pub span: Span,
    pub address: u16,
    pub dialect: Dialect,
    /// Where there is a choice of forms, take none shorter. It is 0 unless sizes have failed to settle.
    pub least_size: usize,
}

pub trait Backend: Sync {
    fn big_endian(&self) -> bool;

    /// Whether `name`, in lower case, is an instruction.
    fn is_mnemonic(&self, name: &str) -> bool;

    /// Whether the instruction never has an operand, so that a comment may follow it unmarked.
    fn stands_alone(&self, _mnemonic: &str) -> bool {
        false
    }

    /// Registers that start a sum, as in `ix+3`. A macro argument that starts with one is not grouped.
    fn index_registers(&self) -> &'static [&'static str] {
        &[]
    }

    /// Appends the instruction to `bytes`, which is empty.
    ///
    /// Return an error for what is wrong whatever the symbols are. For a wrong value use
    /// [`Context::complain`] and append bytes all the same, so that later addresses hold still.
    fn encode(&self, instruction: &Instruction, context: &mut dyn Context, bytes: &mut Vec<u8>)
    -> Result<()>;

    /// Spells what `encode` gave with numbers alone, so that the CPU's common assembler gives the same
    /// bytes; `None` if that assembler cannot say it.
    fn plain(&self, bytes: &[u8], address: u16) -> Option<String>;
}

/// The front end's services. The checked readers give a harmless value where theirs is unknown or wrong.
pub trait Context {
    /// Evaluates all of `operand`; `None` if a symbol is not known yet, which the front end reports.
    fn value(&mut self, operand: Operand) -> Result<Option<i64>>;

    /// Whether a label is named in `operand`. To sdas, that makes the value a matter for its linker.
    fn mentions_label(&self, operand: Operand) -> bool;

    /// Records an error and carries on.
    fn complain(&mut self, error: Error);

    fn warn(&mut self, warning: Error);

    /// `what` names the value in the message, as in "a bit number".
    fn within(&mut self, operand: Operand, range: RangeInclusive<i64>, what: &str) -> Result<i64> {
        let (&least, &most) = (range.start(), range.end());
        match self.value(operand)? {
            Some(value) if range.contains(&value) => return Ok(value),
            Some(value) => self.complain(out_of_range(operand.span, value, range, what)),
            None => {}
        }
        Ok(0.clamp(least, most))
    }

    /// A value of `width` bytes, signed or not, or the complement of one.
    fn sized(&mut self, operand: Operand, width: u8) -> Result<i64>;

    fn byte(&mut self, operand: Operand) -> Result<u8> {
        Ok(self.sized(operand, 1)? as u8)
    }

    fn word(&mut self, operand: Operand) -> Result<u16> {
        Ok(self.sized(operand, 2)? as u16)
    }

    /// The displacement to the target `operand` from `next`, the address after the instruction.
    fn relative(&mut self, operand: Operand, next: i64) -> Result<u8> {
        let distance = self.value(operand)?.map_or(0, |target| target.saturating_sub(next));
        if i8::try_from(distance).is_err() {
            let message = format!("the target is {distance} bytes away; a branch reaches -128 to 127");
            self.complain(Error::new(operand.span, message));
        }
        Ok(distance as u8)
    }
}

pub fn out_of_range(span: Span, value: i64, range: RangeInclusive<i64>, what: &str) -> Error {
    let hex = if value > 9 { format!(" (${value:X})") } else { String::new() };
    Error::new(
        span,
        format!("{value}{hex} is out of range for {what} ({} to {})", range.start(), range.end()),
    )
}
