//! Defining and calling macros.

use std::rc::Rc;

use super::expand::Binding;
use super::naming::{add_parameter, defined_name, parameter_names};
use super::{Flow, Pass, sole_name};
use crate::backend::{Error, Result};
use crate::dialect::Dialect;
use crate::program::CallSite;
use crate::source::Statement;
use crate::symbols::Opener;
use crate::token::{Kind, Operand, Span, Token, closing};

const DASM_PARAMETERS: [&str; 9] = ["{1}", "{2}", "{3}", "{4}", "{5}", "{6}", "{7}", "{8}", "{9}"];
const PE_PARAMETERS: [&str; 9] = ["%1", "%2", "%3", "%4", "%5", "%6", "%7", "%8", "%9"];

pub struct Macro<'a> {
    name: Span,
    parameters: Vec<&'a str>,
    /// What each parameter is if its argument is left out; `None` if it must be given.
    defaults: Vec<Option<Vec<Token<'a>>>>,
    /// The arguments and counters of the macro or loop that defined this one.
    captured: Vec<Binding<'a>>,
    /// Through its `endm`.
    body: &'a [Statement<'a>],
}

impl<'a> Pass<'a> {
    pub(super) fn find_macro(&self, name: &str) -> Option<&Rc<Macro<'a>>> {
        let respelt = || self.macros.get(self.macro_spellings.get(&name.to_ascii_lowercase())?);
        self.macros.get(name).or_else(respelt)
    }

    pub(super) fn define_macro(
        &mut self,
        label: Option<&Token<'a>>,
        near: Span,
        tokens: &[Token<'a>],
        body: &'a [Statement<'a>],
    ) -> Result<()> {
        let (name, tokens) = match (label, tokens) {
            (None, [name, comma, rest @ ..]) if comma.is_mark(",") => (Some(name), rest),
            (None, [name, rest @ ..]) => (Some(name), rest),
            other => other,
        };
        let name = defined_name(name, near)?;
        let is_native = self.syntax.dialect == Dialect::Native;
        if is_native && self.macros.get(name.text).is_some_and(|old| old.name != name.span) {
            return Err(Error::new(name.span, format!("the macro '{}' is already defined", name.text)));
        }
        let (mut parameters, mut defaults) = (Vec::new(), Vec::new());
        for part in super::split_tokens(tokens) {
            let (parameter, default) = match part {
                [_, equals, default @ ..] if equals.is_mark("=") => {
                    (&part[..1], split_arguments(default).concat().into())
                }
                _ => (part, (!is_native).then(Vec::new)),
            };
            add_parameter(&mut parameters, sole_name(parameter, near)?)?;
            defaults.push(default);
        }
        if parameters.is_empty() && matches!(self.syntax.dialect, Dialect::Dasm | Dialect::Pe) {
            parameters =
                if self.syntax.dialect == Dialect::Dasm { DASM_PARAMETERS } else { PE_PARAMETERS }.into();
        }
        let captured = self.bindings[self.frame..].to_vec();
        self.spend(captured.len())?;
        self.macros
            .insert(name.text, Rc::new(Macro { name: name.span, parameters, defaults, captured, body }));
        self.macro_spellings.insert(name.text.to_ascii_lowercase(), name.text);
        Ok(())
    }

    pub(super) fn call(
        &mut self,
        called: &Macro<'a>,
        name: &Token<'a>,
        tokens: &[Token<'a>],
    ) -> Result<Flow> {
        let arguments = split_arguments(tokens);
        let miscount = |span| {
            let (wanted, given) = (called.parameters.join(", "), arguments.len());
            Error::new(span, format!("'{}' takes the arguments ({wanted}), and is given {given}", name.text))
        };
        if let Some(extra) = arguments.get(called.parameters.len()) {
            return Err(miscount(Operand::new(extra, name.span).span));
        }
        let mut bindings = called.captured.clone();
        for (index, &parameter) in called.parameters.iter().enumerate() {
            let argument = match (arguments.get(index), called.defaults.get(index)) {
                (Some([]) | None, Some(Some(default))) => default,
                (Some(given), _) => *given,
                (None, Some(None)) => return Err(miscount(name.span)),
                (None, None) => break,
            };
            bindings.push(self.bind(parameter, argument));
        }
        self.spend(bindings.len())?;

        let (frame, origin) = (self.frame, self.origin);
        self.frame = self.bindings.len();
        self.bindings.append(&mut bindings);
        self.calls.push(CallSite { name: called.name, origin });
        self.origin.call = Some(self.calls.len() as u32 - 1);
        let outer = self.symbols.open(Opener::Macro);
        let flow = self.run_body(called.body);
        self.symbols.scope = outer;
        self.bindings.truncate(self.frame);
        (self.frame, self.origin) = (frame, origin);
        self.enter_file(origin.span.file);
        flow.map(|flow| if flow == Flow::ExitMacro { Flow::Onward } else { flow })
    }

    /// Macro-80's `local`: each name stands for itself, tied to this expansion.
    pub(super) fn declare_local(&mut self, near: Span, tokens: &[Token<'a>]) -> Result<()> {
        if !self.symbols.is_in_expansion() {
            return Err(Error::new(near, "'local' belongs in a macro"));
        }
        for text in parameter_names(tokens, near)? {
            let token = Token { kind: Kind::Name, text, span: near, gap: 0, scope: self.symbols.scope };
            self.bindings.push(Binding { name: text, tokens: [token].into(), keeps_place: true });
        }
        Ok(())
    }
}

/// Splits at commas. `{a, b}` and `<a, b>` are one argument each, without their brackets.
pub(super) fn split_arguments<'t, 'a>(mut tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut arguments = Vec::new();
    let mut may_close_angle = true;
    while !tokens.is_empty() || !arguments.is_empty() {
        let ends_argument = |index: &usize| tokens.get(index + 1).is_none_or(|next| next.is_mark(","));
        let close = match tokens.first() {
            Some(first) if first.is_mark("{") => closing(tokens).filter(ends_argument),
            Some(first) if first.is_mark("<>") => Some(0).filter(ends_argument),
            Some(first) if first.is_mark("<") && may_close_angle => {
                let close = (1..tokens.len()).filter(|&index| tokens[index].is_mark(">")).find(ends_argument);
                may_close_angle = close.is_some();
                close
            }
            _ => None,
        };
        let length =
            close.map_or_else(|| super::split_tokens(tokens).next().map_or(0, <[_]>::len), |close| close + 1);
        arguments.push(close.map_or(&tokens[..length], |close| &tokens[close.min(1)..close]));
        let Some(rest) = tokens.get(length + 1..) else { break };
        tokens = rest;
    }
    arguments
}
