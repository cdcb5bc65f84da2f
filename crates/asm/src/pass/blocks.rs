//! Conditions, loops, assertions and the end of a file.

use super::expand::Binding;
use super::macros::split_arguments;
use super::{Flow, Pass, sole_name, split, split_tokens};
use crate::backend::{Context, Error, Result};
use crate::directive::{Directive, Test};
use crate::literal;
use crate::source::Statement;
use crate::symbols::Opener;
use crate::token::{Kind, Operand, Span, Token};

impl<'a> Pass<'a> {
    /// `block` runs from the statement in hand through the one that closes it.
    pub(super) fn run_opened(
        &mut self,
        directive: Directive,
        label: Option<&Token<'a>>,
        operation: &Token<'a>,
        tokens: &[Token<'a>],
        block: &'a [Statement<'a>],
    ) -> Result<Flow> {
        let near = operation.span;
        if block.len() == 1 {
            return Err(self.unclosed(operation));
        }
        let body = &block[1..];
        match directive {
            Directive::If(test, wanted) => {
                let chosen = self.holds(test, near, tokens)?.map(|holds| holds == wanted);
                self.run_condition(chosen, block)
            }
            Directive::Macro => self.define_macro(label, near, tokens, body).map(|()| Flow::Onward),
            Directive::Each => {
                let name_length = tokens.iter().position(|token| token.is_mark(",")).unwrap_or(tokens.len());
                let name = sole_name(&tokens[..name_length], near)?.text;
                let list = tokens.get(name_length + 1..).unwrap_or_default();
                let items = match split_arguments(list)[..] {
                    [only] if only.len() < list.len() => split_arguments(only),
                    ref items => items.to_vec(),
                };
                let bindings: Vec<_> = items.into_iter().map(|item| Some(self.bind(name, item))).collect();
                self.run_loop(bindings.into_iter(), body)
            }
            _ => {
                let Some((name, first, step, count)) = self.counting(directive, near, tokens)? else {
                    return Ok(Flow::Onward);
                };
                // Each pass counts as a statement, here and at once, so that a huge loop is refused unrun.
                self.count_statements(count as usize)?;
                let arena = self.assembly.arena;
                let counter =
                    |pass| name.map(|name| Binding::counter(name, (first + pass * step) as i32, near, arena));
                self.run_loop((0..count).map(counter), body)
            }
        }
    }

    /// What follows would be read as if outside the block, and only add false errors.
    fn unclosed(&mut self, operation: &Token) -> Error {
        let error = Error::new(operation.span, format!("this '{}' is never closed", operation.text));
        self.stop_with(error)
    }

    /// The counter's name, first value and step, and the number of passes; `None` if not known yet.
    fn counting(
        &mut self,
        directive: Directive,
        near: Span,
        tokens: &[Token<'a>],
    ) -> Result<Option<Counting<'a>>> {
        let parts: Vec<_> = split_tokens(tokens).collect();
        let (name, bounds) = match (directive, &parts[..]) {
            (Directive::For, [name, bounds @ ..]) if matches!(bounds.len(), 2 | 3) => (Some(name), bounds),
            (Directive::For, _) => {
                return Err(Error::new(near, "expected 'for name, first, last' and perhaps a step"));
            }
            (_, [_] | [_, _]) => (parts.get(1), &parts[..1]),
            _ => return Err(Error::new(near, "expected a count")),
        };
        let name = name.map(|name| sole_name(name, near)).transpose()?.map(|name| name.text);
        let mut values = Vec::new();
        for bound in bounds {
            let operand = Operand::new(bound, near);
            let Some(value) = self.value(operand)? else { return Ok(None) };
            if i32::try_from(value).is_err() {
                return Err(Error::new(
                    operand.span,
                    format!("{value} is beyond the 32 signed bits of a loop"),
                ));
            }
            values.push(value);
        }
        let (first, last, step) = match values[..] {
            [count] if count >= 0 => (0, count - 1, 1),
            [first, last] => (first, last, 1),
            [first, last, step] if step != 0 => (first, last, step),
            [_] => return Err(Error::new(Operand::new(bounds[0], near).span, "the count is negative")),
            _ => return Err(Error::new(Operand::new(bounds[2], near).span, "the step is 0")),
        };
        Ok(Some((name, first, step, ((last - first + step) / step).max(0))))
    }

    fn run_loop(
        &mut self,
        passes: impl Iterator<Item = Option<Binding<'a>>>,
        body: &'a [Statement<'a>],
    ) -> Result<Flow> {
        for binding in passes {
            let (bound, outer) = (self.bindings.len(), self.symbols.open(Opener::LoopPass));
            self.bindings.extend(binding);
            let flow = self.run_body(body);
            self.bindings.truncate(bound);
            self.symbols.scope = outer;
            if !matches!(flow, Ok(Flow::Onward)) {
                return flow;
            }
        }
        Ok(Flow::Onward)
    }

    /// Runs a block whose last statement closes it, and may bear a label.
    pub(super) fn run_body(&mut self, body: &'a [Statement<'a>]) -> Result<Flow> {
        let (statements, closer) = body.split_at(body.len() - 1);
        let flow = self.run_block(statements)?;
        if flow == Flow::Onward && closer[0].tokens.len() > 1 {
            let tokens = self.take_up(&closer[0])?;
            self.define_label(self.head(&tokens).label)?;
        }
        Ok(flow)
    }

    /// `chosen` tells whether the first branch is taken. While that is unknown, none is.
    fn run_condition(&mut self, mut chosen: Option<bool>, mut block: &'a [Statement<'a>]) -> Result<Flow> {
        let closer = &block[block.len() - 1..];
        let last = closer[0].tokens;
        if !last.iter().any(|token| self.syntax.directive(token) == Some(Directive::EndIf)) {
            let divider = self.head(last).rest.first().unwrap_or(&last[0]);
            return Err(self.unclosed(divider));
        }
        while let (Some(taken), Some(length)) = (chosen, block[0].block_length) {
            if taken {
                match self.run_block(&block[1..length])? {
                    Flow::Onward => break,
                    flow => return Ok(flow),
                }
            }
            block = &block[length..];
            if block.len() > 1 {
                chosen = self.next_branch(&block[0])?;
            }
        }
        self.run_body(closer)
    }

    fn next_branch(&mut self, statement: &Statement<'a>) -> Result<Option<bool>> {
        let tokens = self.take_up(statement)?;
        let head = self.head(&tokens);
        self.define_label(head.label)?;
        let [operation, operands @ ..] = head.rest else { return Ok(Some(true)) };
        let directive = self.syntax.directive(operation);
        let operands = self.without_comment(operation, directive, operands);
        // P&E spells `else` as `$elseif`.
        if directive == Some(Directive::ElseIf) && !operation.is_word("$elseif") {
            return self.holds(Test::NonZero, operation.span, operands);
        }
        match operands.first().filter(|_| !self.syntax.dialect.has_unmarked_comments()) {
            Some(extra) => Err(Error::new(extra.span, "'else' takes no condition; use 'elif'")),
            None => Ok(Some(true)),
        }
    }

    fn holds(&mut self, test: Test, near: Span, tokens: &[Token<'a>]) -> Result<Option<bool>> {
        Ok(match test {
            Test::NonZero => self.value(Operand::new(tokens, near))?.map(|value| value != 0),
            Test::Defined => Some(self.is_defined(sole_name(tokens, near)?.into())),
            Test::Blank => {
                Some(tokens.iter().all(|token| {
                    token.kind == Kind::Mark && ["<", ">", "<>", "{", "}"].contains(&token.text)
                }))
            }
            Test::Identical => {
                let spelling = |part: &[Token]| part.iter().map(|token| token.text).collect::<String>();
                let [left, right] = split_arguments(tokens)[..] else {
                    return Err(Error::new(near, "expected two arguments to compare"));
                };
                Some(spelling(left).eq_ignore_ascii_case(&spelling(right)))
            }
        })
    }

    pub(super) fn check_assertion(&mut self, near: Span, tokens: &[Token]) -> Result<()> {
        let condition = split(tokens, near).first().copied().unwrap_or(Operand::new(&[], near));
        if self.value(condition)? == Some(0) {
            let text = tokens.get(condition.tokens.len() + 1..).unwrap_or_default();
            return Err(Error::new(condition.span, message_text(text, "the assertion fails")));
        }
        Ok(())
    }

    pub(super) fn end(&mut self, entry: Operand) -> Result<Flow> {
        if !entry.is_empty() {
            self.entry = Some(self.within(entry, 0..=0xFFFF, "an address")? as u16);
        }
        Ok(Flow::EndFile)
    }
}

type Counting<'a> = (Option<&'a str>, i64, i64, i64);

/// `opening`, and then the words of the source.
pub(super) fn message_text(tokens: &[Token], opening: &str) -> String {
    let mut text = opening.to_owned();
    for (index, token) in tokens.iter().enumerate() {
        text += if index == 0 { ": " } else { &" "[..token.gap.min(1).into()] };
        text += if token.kind == Kind::Text { literal::unquoted(token) } else { token.text };
    }
    text
}
