//! The coprocessor's operations: their limits, their time and their arithmetic.

use num_bigint::BigUint;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Move,
    And,
    Or,
    Xor,
    Arithmetic(Arithmetic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    ModularMultiply,
    MontgomeryMultiply,
    Exponentiate,
    Euclid,
}

use Arithmetic::*;

/// Up to this many bytes, every operation but exponentiation ends within the instruction that starts it.
const SHORT: usize = 32;

impl Operation {
    pub fn from_code(code: u8) -> Option<Self> {
        const LOGIC: [Operation; 4] = [Operation::Move, Operation::And, Operation::Or, Operation::Xor];
        const ARITHMETIC: [Arithmetic; 8] =
            [Add, Subtract, Multiply, Divide, ModularMultiply, MontgomeryMultiply, Exponentiate, Euclid];
        LOGIC.into_iter().chain(ARITHMETIC.map(Self::Arithmetic)).nth(usize::from(code).checked_sub(1)?)
    }

    pub fn is_modular(self) -> bool {
        matches!(self, Self::Arithmetic(ModularMultiply | MontgomeryMultiply | Exponentiate | Euclid))
    }

    /// The longest operand, in bytes.
    pub fn limit(self) -> usize {
        if self.is_modular() || self == Self::Arithmetic(Multiply) { 128 } else { 256 }
    }

    /// How many bytes it writes at the target and at the source.
    pub fn result_lengths(self, length: usize) -> (usize, usize) {
        match self {
            Self::Arithmetic(Multiply) => (2 * length, 0),
            Self::Arithmetic(Divide | Euclid) => (length, length),
            _ => (length, 0),
        }
    }

    /// The T-states for which it holds the Z80.
    pub fn cycles(self, length: usize) -> u32 {
        let Self::Arithmetic(arithmetic) = self else { return 0 };
        let (words, bits) = (length.div_ceil(4) as u32, 8 * length as u32);
        let modular_product = 2 * words * words;
        match arithmetic {
            Exponentiate => 2 * bits * modular_product,
            Add | Subtract => 0,
            _ if length <= SHORT => 0,
            Multiply => words * words,
            Divide | ModularMultiply | MontgomeryMultiply => modular_product,
            Euclid => 2 * bits * words,
        }
    }
}

impl Arithmetic {
    /// The bytes for the target, followed by those for the source. All numbers are little-endian.
    ///
    /// A divisor must not be zero, and a Montgomery modulus must be odd.
    pub fn apply(self, target: &[u8], source: &[u8], modulus: &[u8]) -> Vec<u8> {
        let wrap = BigUint::from(1u8) << (8 * target.len());
        let [t, s, m] = [target, source, modulus].map(BigUint::from_bytes_le);
        let m = if m == BigUint::ZERO { &wrap } else { &m };
        let (for_target, for_source) = match self {
            Add => (t + s, BigUint::ZERO),
            Subtract => (t + &wrap - s, BigUint::ZERO),
            Multiply => (t * s, BigUint::ZERO),
            Divide => (&t / &s, t % s),
            ModularMultiply => (t * s % m, BigUint::ZERO),
            MontgomeryMultiply => (t * s * euclid(&wrap, m).0 % m, BigUint::ZERO),
            Exponentiate => (t.modpow(&s, m), BigUint::ZERO),
            Euclid => euclid(&t, m),
        };
        let (target_length, source_length) = Operation::Arithmetic(self).result_lengths(target.len());
        let mut bytes = for_target.to_bytes_le();
        bytes.resize(target_length, 0);
        bytes.extend(for_source.to_bytes_le());
        bytes.resize(target_length + source_length, 0);
        bytes
    }
}

/// The least x with x * value = g (mod modulus), and g, their greatest common divisor.
fn euclid(value: &BigUint, modulus: &BigUint) -> (BigUint, BigUint) {
    let divisor = num_integer::Integer::gcd(value, modulus);
    let inverse = (value / &divisor).modinv(&(modulus / &divisor)).expect("the common factor is divided out");
    (inverse, divisor)
}
