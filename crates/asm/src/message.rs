//! Errors and warnings as text, with file, line, caret and macro calls.

use crate::File;
use crate::backend::Error;
use crate::program::{Call, CallSite, Origin, Place};
use crate::token::Span;

/// How much of a long line is shown on each side of the caret, and of a long message.
const SHOWN_CHARACTERS: usize = 120;
const SHOWN_CALLS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    /// An undefined name. It often follows from another error, so it is shown after those.
    Unknown,
    Warning,
}

pub struct Message {
    pub error: Error,
    pub severity: Severity,
    pub origin: Origin,
    pub counters: Vec<String>,
}

struct Text {
    name: String,
    content: String,
    line_starts: Vec<u32>,
}

/// The source files and macro calls, to turn positions into places.
pub struct Texts {
    files: Vec<Text>,
    calls: Vec<CallSite>,
}

impl Texts {
    pub fn new(files: &[File], calls: Vec<CallSite>) -> Self {
        let index = |file: &File| Text {
            name: file.name.clone(),
            content: file.text.clone(),
            line_starts: [0]
                .into_iter()
                .chain(file.text.match_indices('\n').map(|(at, _)| at as u32 + 1))
                .collect(),
        };
        Self { files: files.iter().map(index).collect(), calls }
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn line(&self, file: u32, line: usize) -> &str {
        let file = &self.files[file as usize];
        let end = file.line_starts.get(line).map_or(file.content.len(), |&next| next as usize - 1);
        &file.content[file.line_starts[line - 1] as usize..end]
    }

    pub fn place(&self, span: Span) -> Place<'_> {
        let file = &self.files[span.file as usize];
        let line = file.line_starts.partition_point(|&start| start <= span.start);
        Place { file: &file.name, line, text: self.line(span.file, line) }
    }

    /// Innermost first.
    pub fn calls(&self, origin: Origin) -> impl Iterator<Item = Call<'_>> {
        std::iter::successors(origin.call, |&serial| self.calls[serial as usize].origin.call).map(|serial| {
            let CallSite { name, origin } = &self.calls[serial as usize];
            let name = &self.files[name.file as usize].content[name.start as usize..name.end as usize];
            Call { name, place: self.place(origin.span), serial }
        })
    }

    pub fn render(&self, message: &Message) -> String {
        let span = message.error.span;
        let place = self.place(span);
        let kind = if message.severity == Severity::Warning { "warning" } else { "error" };
        let cause: String = message.error.message.chars().take(4 * SHOWN_CHARACTERS).map(printable).collect();
        let mut text =
            format!("{}:{}: {kind}: {cause}\n{}", place.file, place.line, self.excerpt(span, place));
        let statement = message.origin.span;
        if statement.file != span.file || !(statement.start..=statement.end).contains(&span.start) {
            let used = self.place(statement);
            text += &format!("\n  used at {}:{}", used.file, used.line);
        }
        if !message.counters.is_empty() {
            text += &format!("\n  where {}", message.counters.join(", "));
        }
        let count = self.calls(message.origin).count();
        for (index, Call { name, place: call, .. }) in self.calls(message.origin).enumerate() {
            if index < SHOWN_CALLS || index + 1 == count {
                text += &format!("\n  in macro '{name}', called at {}:{}", call.file, call.line);
            } else if index == SHOWN_CALLS {
                text += &format!("\n  in {} more calls", count - 1 - SHOWN_CALLS);
            }
        }
        text
    }

    /// The line, and under it the carets.
    fn excerpt(&self, span: Span, place: Place) -> String {
        let line_start = self.files[span.file as usize].line_starts[place.line - 1];
        let (before, from) = place.text.split_at((span.start - line_start) as usize);
        let marked = &from[..from.len().min((span.end - span.start) as usize)];
        let hidden = before.chars().count().saturating_sub(SHOWN_CHARACTERS);
        let before: String = before.chars().skip(hidden).map(printable).collect();
        let from: String = from.chars().take(SHOWN_CHARACTERS).map(printable).collect();
        let carets = "^".repeat(marked.chars().count().clamp(1, SHOWN_CHARACTERS));
        format!("    {before}{from}\n    {}{carets}", " ".repeat(before.chars().count()))
    }
}

/// Tabs would shift the caret, and other control characters could steer the terminal.
fn printable(character: char) -> char {
    if character.is_control() { ' ' } else { character }
}
