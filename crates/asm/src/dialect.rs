//! The families of assembly source, where they read the same text differently.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Native,
    Motorola,
    Pe,
    Zilog,
    Macro80,
    Sjasmplus,
    Dasm,
    Tasm,
    Sdas,
}
