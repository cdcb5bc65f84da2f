//! Liberty's syntax: nested groups of attributes.

use crate::{Error, Result};

const MAX_DEPTH: usize = 32;

#[derive(Debug, Default)]
pub struct Group<'a> {
    pub kind: &'a str,
    pub names: Vec<&'a str>,
    pub line: usize,
    pub attributes: Vec<Attribute<'a>>,
    pub groups: Vec<Group<'a>>,
}

#[derive(Debug)]
pub struct Attribute<'a> {
    pub name: &'a str,
    pub values: Vec<&'a str>,
    pub line: usize,
}

impl<'a> Group<'a> {
    pub fn name(&self) -> &'a str {
        self.names.first().copied().unwrap_or_default()
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.attribute(name)?.values.first().map(|text| text.trim())
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>> {
        self.attribute(name).map(|attribute| Ok(attribute.numbers()?[0])).transpose()
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Group<'a>> {
        self.groups.iter().filter(move |group| group.kind == kind)
    }
}

impl Attribute<'_> {
    /// All its numbers, of which there is at least one.
    pub fn numbers(&self) -> Result<Vec<f64>> {
        let separates = |c: char| c == ',' || c == '\\' || c.is_whitespace();
        let words = self.values.iter().flat_map(|text| text.split(separates)).filter(|word| !word.is_empty());
        let numbers = words.map(|word| self.number_in(word)).collect::<Result<Vec<f64>>>()?;
        if numbers.is_empty() {
            return Err(Error::at(self.line, format!("{} needs a number", self.name)));
        }
        Ok(numbers)
    }

    pub fn number_in(&self, word: &str) -> Result<f64> {
        let number = word.trim().parse().ok().filter(|number: &f64| number.abs() < 1e15);
        number.ok_or_else(|| Error::at(self.line, format!("{} needs a number, not '{word:.40}'", self.name)))
    }
}

/// Parse a file into a nameless group that holds its top level. Groups of other kinds than `wanted` are dropped.
pub fn parse<'a>(text: &'a str, wanted: &[&str]) -> Result<Group<'a>> {
    let mut scanner = Scanner { rest: text, line: 1 };
    let mut current = Group::default();
    let mut outer: Vec<Group> = Vec::new();
    loop {
        let token = scanner.next()?;
        let line = scanner.line;
        match token {
            Token::Mark(';') => {}
            Token::End if outer.is_empty() => return Ok(current),
            Token::End => {
                let cause = format!("the file ends inside this {:.40} group", current.kind);
                return Err(Error::at(current.line, cause));
            }
            Token::Mark('}') => {
                let parent = outer.pop().ok_or_else(|| Error::at(line, "this '}' closes nothing"))?;
                let closed = std::mem::replace(&mut current, parent);
                if wanted.contains(&closed.kind) {
                    current.groups.push(closed);
                }
            }
            Token::Mark(mark) => return Err(Error::at(line, format!("expected a name, found '{mark}'"))),
            Token::Word(name) => match scanner.next()? {
                Token::Mark(':') => {
                    current.attributes.push(Attribute { name, values: vec![scanner.value(name)?], line });
                }
                Token::Mark('(') => {
                    let values = scanner.arguments(line)?;
                    if !scanner.take('{')? {
                        current.attributes.push(Attribute { name, values, line });
                    } else if outer.len() == MAX_DEPTH {
                        return Err(Error::at(line, format!("groups are nested more than {MAX_DEPTH} deep")));
                    } else {
                        let inner = Group { kind: name, names: values, line, ..Group::default() };
                        outer.push(std::mem::replace(&mut current, inner));
                    }
                }
                _ => {
                    let name = name.escape_debug().to_string();
                    return Err(Error::at(line, format!("expected ':' or '(' after '{name:.40}'")));
                }
            },
        }
    }
}

enum Token<'a> {
    Word(&'a str),
    Mark(char),
    End,
}

struct Scanner<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Scanner<'a> {
    fn advance(&mut self, length: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(length);
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        passed
    }

    fn advance_until(&mut self, stops: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(stops).unwrap_or(self.rest.len()))
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.advance_until(|c| !c.is_whitespace() && c != '\\');
            if let Some(comment) = self.rest.strip_prefix("/*") {
                let end =
                    comment.find("*/").ok_or_else(|| Error::at(self.line, "this comment never ends"))?;
                self.advance(end + 4);
            } else if self.rest.starts_with("//") {
                self.advance_until(|c| c == '\n');
            } else {
                return Ok(());
            }
        }
    }

    fn take(&mut self, mark: char) -> Result<bool> {
        self.skip_blanks()?;
        let found = self.rest.starts_with(mark);
        self.advance(usize::from(found));
        Ok(found)
    }

    fn next(&mut self) -> Result<Token<'a>> {
        let is_mark = |c: char| "(){}:;,".contains(c);
        if self.take('"')? {
            let end = self.rest.find('"').ok_or_else(|| Error::at(self.line, "this string never ends"))?;
            return Ok(Token::Word(&self.advance(end + 1)[..end]));
        }
        Ok(match self.rest.chars().next() {
            None => Token::End,
            Some(mark) if is_mark(mark) => {
                self.advance(1);
                Token::Mark(mark)
            }
            Some(_) => {
                Token::Word(self.advance_until(|c| is_mark(c) || c.is_whitespace() || "\"\\".contains(c)))
            }
        })
    }

    /// A simple attribute's value. Unquoted it may be an expression, and the semicolon may be missing.
    fn value(&mut self, name: &str) -> Result<&'a str> {
        let line = self.line;
        self.skip_blanks()?;
        if !self.rest.starts_with('"') {
            let mut ends = self.rest.match_indices([';', '\n', '}', '/']).map(|(at, _)| at);
            let end = ends.find(|&at| !self.rest[at..].starts_with('/') || self.rest[at..].starts_with("/*"));
            let value = self.advance(end.unwrap_or(self.rest.len())).trim();
            if !value.is_empty() {
                return Ok(value);
            }
        } else if let Token::Word(value) = self.next()? {
            return Ok(value);
        }
        Err(Error::at(line, format!("{name:.40} has no value")))
    }

    fn arguments(&mut self, line: usize) -> Result<Vec<&'a str>> {
        let mut values = Vec::new();
        loop {
            match self.next()? {
                Token::Word(value) => values.push(value),
                Token::Mark(',' | ':') => {}
                Token::Mark(')') => return Ok(values),
                _ => return Err(Error::at(line, "this '(' is never closed")),
            }
        }
    }
}
