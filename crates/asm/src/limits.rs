//! Bounds that keep any input from exhausting time, stack or memory. The manual lists them.

pub const SOURCE_BYTES: usize = 16 << 20;
/// Macro calls, includes, loops and conditions inside one another.
pub const NESTING: usize = 1_000;
pub const STATEMENTS_A_PASS: usize = 1_000_000;
/// Tokens expanded, operators applied and bytes emitted, over all passes.
pub const STEPS: usize = 100_000_000;
/// What a statement costs besides its tokens.
pub const STEPS_A_STATEMENT: usize = 10;
pub const TOKENS_A_STATEMENT: usize = 200_000;
pub const TERMS_AN_EXPRESSION: usize = 1_000;
/// Operators waiting for their operands, through all function calls.
pub const EVALUATION_DEPTH: usize = 10_000;
pub const PARAMETERS: usize = 256;
/// Of a name or string that a macro puts together.
pub const JOINED_LENGTH: usize = 255;
pub const PASSES: usize = 1_000;
/// After this many passes no instruction may shrink, which ends any back and forth.
pub const FREE_PASSES: usize = 8;
/// Forward constants are guessed after this many passes only, so that a wrong guess cannot persist.
pub const GUESSING_PASSES: usize = 4;
pub const MESSAGES: usize = 10;
/// Ample for `NESTING` and `EVALUATION_DEPTH`, whatever stack the caller has.
pub const STACK_BYTES: usize = 64 << 20;
