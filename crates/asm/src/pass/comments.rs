//! Motorola's comments, which follow the operands after a `*` or with no mark at all.

use super::Pass;
use crate::backend::{Context, Error};
use crate::directive::Directive;
use crate::expression::{Parser, is_binary_operator, is_word_operator};
use crate::lower_case;
use crate::token::{Kind, Token};

impl<'a> Pass<'a> {
    pub(super) fn without_comment<'t>(
        &mut self,
        operation: &Token,
        directive: Option<Directive>,
        tokens: &'t [Token<'a>],
    ) -> &'t [Token<'a>] {
        use Directive::*;
        let unmarked = self.syntax.dialect.has_unmarked_comments();
        // A star that starts no product can only be a comment, in any dialect of the HC05.
        let starred =
            !self.syntax.cpu.zilog_syntax && tokens.iter().any(|token| token.is_mark("*") && token.gap > 1);
        if !(unmarked || starred) || matches!(directive, Some(Define | ContinueDefine | Function | Macro)) {
            return tokens;
        }
        if lower_case(operation.text, |name| self.syntax.cpu.backend.stands_alone(name)) {
            return if unmarked || tokens[0].is_mark("*") { &[] } else { tokens };
        }
        if directive == Some(End)
            && tokens.first().is_some_and(|first| self.symbols.find(first.into()).is_none())
        {
            // Nothing tells a misspelt entry from a one-word comment; the former is the safer guess.
            if tokens[0].is_mark("*") || tokens.get(1).is_some_and(|second| second.kind == Kind::Name) {
                return &[];
            }
        }
        let (mut depth, mut after_value) = (0, false);
        for (index, token) in tokens.iter().enumerate() {
            let may_start_comment = unmarked || token.is_mark("*") && token.gap > 1;
            if depth == 0
                && after_value
                && token.gap > 0
                && may_start_comment
                && self.is_comment(&tokens[index..])
            {
                return &tokens[..index];
            }
            depth += token.nesting();
            after_value = match token.kind {
                Kind::Mark if matches!(token.text, "*" | "$" | ".") => !after_value,
                Kind::Mark | Kind::GroupOpen => token.nesting() < 0,
                Kind::Name if is_word_operator(token) => !after_value && is_binary_operator(token),
                _ => true,
            };
        }
        tokens
    }

    /// Whether `rest`, which follows a value and a blank, is a comment rather than more of the operand.
    fn is_comment(&mut self, rest: &[Token<'a>]) -> bool {
        let first = &rest[0];
        if !is_binary_operator(first) {
            return !matches!(first.text, "," | "?" | ":");
        }
        // It goes on if known values follow, up to the end of the operand or a wide gap.
        let mut depth = 0;
        let length = rest[1..].iter().enumerate().position(|(index, token)| {
            depth += token.nesting();
            depth == 0 && (token.is_mark(",") || index > 0 && token.gap > 1)
        });
        let more = &rest[1..length.map_or(rest.len(), |length| length + 1)];
        let is_expression = Parser::new(more, first.span, self.style()).parse().is_ok();
        if !self.syntax.dialect.has_unmarked_comments() {
            return !is_expression
                && more.windows(2).any(|pair| pair.iter().all(|token| token.kind == Kind::Name));
        }
        let is_known = |token: &Token| {
            let name = token.into();
            token.kind != Kind::Name
                || self.symbols.find(name).is_some()
                || self.symbols.spelling(name).is_some()
        };
        let reads_as_comment = first.is_mark("*") || first.kind == Kind::Name || first.gap > 1;
        if !is_expression || !more.iter().all(is_known) {
            if !reads_as_comment && !is_expression {
                self.warn(Error::new(first.span, "the rest of the line is taken for a comment"));
            }
            return reads_as_comment || !is_expression;
        }
        let is_comment = first.gap > 1 && first.is_mark("*");
        if first.is_mark("*") {
            let reading = if is_comment { "a comment, not a product" } else { "a product, not a comment" };
            self.warn(Error::new(first.span, format!("this is read as {reading}")));
        }
        is_comment
    }
}
