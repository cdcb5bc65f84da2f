//! Tokens, and the runs of them that make operands.

/// Where a token was written. A macro argument keeps the place of the call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: u32,
    /// Byte offsets into the file.
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span from here through `last`, or this one alone if a macro brought `last` from elsewhere.
    pub fn through(self, last: Span) -> Span {
        if last.file == self.file && last.end > self.end { Span { end: last.end, ..self } } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    /// A number as written. Its value may depend on a radix directive.
    Number,
    /// A number that a loop counts with.
    Counter(i32),
    /// Quoted text, with its quotes.
    Text,
    /// An operator or other punctuation.
    Mark,
    /// Parts two statements on a line.
    Separator,
    /// Unwritten brackets that hold a macro argument together. Only expressions heed them.
    GroupOpen,
    GroupClose,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// The blanks before it: 0, 1, or 2 for more than one or a tab.
    pub gap: u8,
    /// For a local name passed to a macro, the caller's scope; otherwise 0.
    pub scope: u32,
}

impl Token<'_> {
    pub fn is_mark(&self, mark: &str) -> bool {
        self.kind == Kind::Mark && self.text == mark
    }

    /// Whether this is the name `word`, in either case.
    pub fn is_word(&self, word: &str) -> bool {
        self.kind == Kind::Name && self.text.eq_ignore_ascii_case(word)
    }

    /// 1 for an opening bracket of any kind, -1 for a closing one, else 0.
    pub fn nesting(&self) -> i32 {
        match (self.kind, self.text.as_bytes()) {
            (Kind::GroupOpen, _) | (Kind::Mark, b"(" | b"[" | b"{") => 1,
            (Kind::GroupClose, _) | (Kind::Mark, b")" | b"]" | b"}") => -1,
            _ => 0,
        }
    }
}

/// The index of the bracket that closes the one at the start of `tokens`.
pub fn closing(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|token| {
        depth += token.nesting();
        depth <= 0
    })
}

/// What stands between two commas, or a part of that. It is empty before the comma of `lda ,x`.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'t> {
    pub tokens: &'t [Token<'t>],
    pub span: Span,
}

impl<'t> Operand<'t> {
    /// `near` is what a caret points at if there are no tokens.
    pub fn new(tokens: &'t [Token<'t>], near: Span) -> Self {
        let span =
            tokens.first().zip(tokens.last()).map_or(near, |(first, last)| first.span.through(last.span));
        Self { tokens, span }
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    /// The name as written, if the operand is just one: `HL`, `af'`, `loop`.
    pub fn name(&self) -> Option<&'t str> {
        match self.tokens {
            [token] if token.kind == Kind::Name => Some(token.text),
            _ => None,
        }
    }

    /// Whether the operand is just the name `word`, in either case.
    pub fn is_word(&self, word: &str) -> bool {
        matches!(self.tokens, [token] if token.is_word(word))
    }

    /// The rest, if the operand starts with `mark`, such as `#`.
    pub fn after_mark(&self, mark: &str) -> Option<Self> {
        self.tokens.first()?.is_mark(mark).then(|| Self::new(&self.tokens[1..], self.span))
    }

    /// The rest, if the operand starts with `word`. Of `ix-n+1` that is `-n+1`, itself an expression.
    pub fn after_word(&self, word: &str) -> Option<Self> {
        self.tokens.first()?.is_word(word).then(|| Self::new(&self.tokens[1..], self.span))
    }

    /// The inside, if one pair of written parentheses encloses all: `(n+1)`, but not `(n+1)*(2)`.
    pub fn parenthesised(&self) -> Option<Self> {
        let [first, inside @ .., last] = self.tokens else { return None };
        let whole = first.is_mark("(") && last.is_mark(")") && closing(self.tokens) == Some(inside.len() + 1);
        whole.then(|| Self::new(inside, self.span))
    }

    /// The offset and the register of the form `4 (ix)`.
    pub fn offset_and_register(&self) -> Option<(Self, &'t str)> {
        let [offset @ .., open, register, close] = self.tokens else { return None };
        let fits =
            !offset.is_empty() && open.is_mark("(") && register.kind == Kind::Name && close.is_mark(")");
        fits.then(|| (Self::new(offset, self.span), register.text))
    }
}
