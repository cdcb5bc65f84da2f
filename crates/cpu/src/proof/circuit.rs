//! The proof's values: each bit is a wire in a growing circuit whose inputs are the unknown bits.
//!
//! Only the most recent gates are remembered. An older wire keeps its identity but counts as an input, which
//! can lose precision and never soundness.

use std::array::from_fn;
use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use crate::value::{Bit, Domain, Word};

pub const REMEMBERED_GATES: u32 = 1 << 19;

/// A node's output, perhaps inverted. Node 0 is the constant zero, and a gate comes after its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wire(u32);

impl Wire {
    pub const ZERO: Wire = Wire(0);
    pub const ONE: Wire = Wire(1);

    pub fn node(self) -> u32 {
        self.0 >> 1
    }

    pub fn is_inverted(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn inverted_if(self, condition: bool) -> Wire {
        Wire(self.0 ^ u32::from(condition))
    }
}

/// Two different operands, whose order tells the kind of gate.
#[derive(Clone, Copy)]
pub struct Gate(pub Wire, pub Wire);

impl Gate {
    const INPUT: Gate = Gate(Wire::ZERO, Wire::ZERO);

    /// Otherwise it is an AND.
    pub fn is_xor(self) -> bool {
        self.0 > self.1
    }
}

#[derive(Clone)]
pub struct Circuit {
    ring: Vec<Gate>,
    nodes: u32,
    forgotten_below: u32,
}

thread_local! {
    // The operators have no other way to reach it.
    static CIRCUIT: RefCell<Circuit> = const { RefCell::new(Circuit::EMPTY) };
}

/// Lends this thread's circuit. Inside `work`, the operators on wires must not be used.
pub fn with_circuit<T>(work: impl FnOnce(&mut Circuit) -> T) -> T {
    CIRCUIT.with_borrow_mut(work)
}

impl Circuit {
    pub const EMPTY: Circuit = Circuit { ring: Vec::new(), nodes: 0, forgotten_below: 0 };
    const RING: u32 = 2 * REMEMBERED_GATES;

    pub fn new() -> Circuit {
        Circuit { ring: vec![Gate::INPUT], nodes: 1, forgotten_below: 0 }
    }

    pub fn nodes(&self) -> u32 {
        self.nodes
    }

    /// Forgets old gates. That waits for this call, so that an instruction which is run again does the same.
    pub fn forget_old_gates(&mut self) {
        self.forgotten_below = self.nodes.saturating_sub(REMEMBERED_GATES);
    }

    /// `None` for an input, or a gate that is forgotten.
    pub fn gate(&self, node: u32) -> Option<Gate> {
        let remembered = node >= self.forgotten_below && self.nodes - node <= Self::RING;
        remembered.then(|| self.ring[(node % Self::RING) as usize]).filter(|gate| gate.0 != gate.1)
    }

    fn add(&mut self, gate: Gate) -> Wire {
        if self.nodes < Self::RING {
            self.ring.push(gate);
        } else {
            self.ring[(self.nodes % Self::RING) as usize] = gate;
        }
        assert!(self.nodes < 1 << 31, "the proof's bounds keep the circuit smaller than this");
        self.nodes += 1;
        Wire((self.nodes - 1) << 1)
    }

    pub fn input(&mut self) -> Wire {
        self.add(Gate::INPUT)
    }

    fn and(&mut self, a: Wire, b: Wire) -> Wire {
        let (low, high) = (a.min(b), a.max(b));
        if low == Wire::ZERO || low == !high {
            Wire::ZERO
        } else if low == Wire::ONE || low == high {
            high
        } else {
            self.add(Gate(low, high))
        }
    }

    fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let (low, high) = (Wire(a.min(b).0 & !1), Wire(a.max(b).0 & !1));
        let plain = if low == Wire::ZERO {
            high
        } else if low == high {
            Wire::ZERO
        } else {
            match self.gate(high.node()) {
                // A mask that is put on and taken off again leaves the wire that it covered.
                Some(gate) if gate.is_xor() && gate.0 == low => gate.1,
                Some(gate) if gate.is_xor() && gate.1 == low => gate.0,
                _ => self.add(Gate(high, low)),
            }
        };
        plain.inverted_if(a.is_inverted() != b.is_inverted())
    }

    fn select(&mut self, condition: Wire, then: Wire, otherwise: Wire) -> Wire {
        if then == otherwise {
            return then;
        }
        if then == !otherwise {
            return self.xor(condition, otherwise);
        }
        let (first, second) = (self.and(condition, then), self.and(!condition, otherwise));
        self.or(first, second)
    }
}

impl Not for Wire {
    type Output = Wire;

    fn not(self) -> Wire {
        self.inverted_if(true)
    }
}

impl Bit for Wire {
    fn of(value: bool) -> Self {
        Wire(value.into())
    }

    fn known(self) -> Option<bool> {
        (self.node() == 0).then_some(self.is_inverted())
    }
}

/// A word, least significant bit first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wires<const N: usize>(pub [Wire; N]);

pub type Byte = Wires<8>;

impl<const N: usize> Wires<N> {
    pub fn unknown() -> Self {
        with_circuit(|circuit| Wires(from_fn(|_| circuit.input())))
    }
}

// The operators are kept out of line, or each of a CPU's opcodes would be compiled with copies of them.
macro_rules! operators {
    ($($operator:ident $method:ident $gate:ident,)*) => {$(
        impl $operator for Wire {
            type Output = Wire;

            #[inline(never)]
            fn $method(self, other: Wire) -> Wire {
                with_circuit(|circuit| circuit.$gate(self, other))
            }
        }

        impl<const N: usize> $operator for Wires<N> {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: Self) -> Self {
                with_circuit(|circuit| Wires(from_fn(|i| circuit.$gate(self.0[i], other.0[i]))))
            }
        }
    )*};
}

operators! {
    BitAnd bitand and,
    BitOr bitor or,
    BitXor bitxor xor,
}

impl<const N: usize> Not for Wires<N> {
    type Output = Self;

    #[inline(never)]
    fn not(self) -> Self {
        Wires(self.0.map(Wire::not))
    }
}

impl<const N: usize> Shl<u32> for Wires<N> {
    type Output = Self;

    #[inline(never)]
    fn shl(self, places: u32) -> Self {
        Wires(from_fn(|i| i.checked_sub(places as usize).map_or(Wire::ZERO, |from| self.0[from])))
    }
}

impl<const N: usize> Shr<u32> for Wires<N> {
    type Output = Self;

    #[inline(never)]
    fn shr(self, places: u32) -> Self {
        Wires(from_fn(|i| self.0.get(i.saturating_add(places as usize)).copied().unwrap_or(Wire::ZERO)))
    }
}

/// Values that may be partly or wholly unknown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Symbolic;

impl Domain for Symbolic {
    type Bit = Wire;
    type U8 = Wires<8>;
    type U16 = Wires<16>;
    type U32 = Wires<32>;
}

impl<const N: usize> Word<Symbolic> for Wires<N> {
    const WIDTH: u32 = N as u32;

    #[inline(never)]
    fn of(value: u32) -> Self {
        Wires(from_fn(|i| Wire(value >> i & 1)))
    }

    #[inline(never)]
    fn known(self) -> Option<u32> {
        let is_known = self.0.iter().fold(0, |nodes, wire| nodes | wire.node()) == 0;
        is_known.then(|| self.0.iter().rev().fold(0, |value, wire| value << 1 | wire.0))
    }

    #[inline(never)]
    fn widen(self) -> Wires<32> {
        Wires(from_fn(|i| self.0.get(i).copied().unwrap_or(Wire::ZERO)))
    }

    #[inline(never)]
    fn narrow(wide: Wires<32>) -> Self {
        Wires(from_fn(|i| wide.0[i]))
    }

    fn bit(self, position: u32) -> Wire {
        self.0[position as usize]
    }

    #[inline(never)]
    fn from_bit(bit: Wire, position: u32) -> Self {
        Wires(from_fn(|i| if i == position as usize { bit } else { Wire::ZERO }))
    }

    #[inline(never)]
    fn add_carry(self, other: Self, mut carry: Wire) -> (Self, Wire) {
        with_circuit(|circuit| {
            let sum = from_fn(|i| {
                let (a, b) = (self.0[i], other.0[i]);
                let differ = circuit.xor(a, b);
                let sum = circuit.xor(differ, carry);
                // The majority of three, in the form that folds best for these operands.
                carry = match (a.known(), b.known(), carry.known()) {
                    (Some(false), _, _) => circuit.and(b, carry),
                    (Some(true), _, _) => circuit.or(b, carry),
                    (_, Some(false), _) => circuit.and(a, carry),
                    (_, Some(true), _) => circuit.or(a, carry),
                    (_, _, Some(false)) => circuit.and(a, b),
                    (_, _, Some(true)) => circuit.or(a, b),
                    _ => circuit.select(differ, carry, a),
                };
                sum
            });
            (Wires(sum), carry)
        })
    }

    #[inline(never)]
    fn times(self, other: Self) -> Self {
        let rows = (0..N).filter(|&i| other.0[i] != Wire::ZERO);
        rows.fold(Self::of(0), |product, i| product.plus(self << i as u32 & Wires([other.0[i]; N])))
    }

    #[inline(never)]
    fn is_zero(self) -> Wire {
        if self.0.contains(&Wire::ONE) {
            return Wire::ZERO;
        }
        with_circuit(|circuit| {
            // A mask made from a flag repeats one wire, and should test as that wire.
            let distinct = (0..N).filter(|&i| !self.0[..i].contains(&self.0[i]));
            distinct.fold(Wire::ONE, |zero, i| circuit.and(zero, !self.0[i]))
        })
    }

    #[inline(never)]
    fn odd_parity(self) -> Wire {
        with_circuit(|circuit| self.0.iter().fold(Wire::ZERO, |parity, &wire| circuit.xor(parity, wire)))
    }

    #[inline(never)]
    fn select(condition: Wire, then: Self, otherwise: Self) -> Self {
        with_circuit(|circuit| Wires(from_fn(|i| circuit.select(condition, then.0[i], otherwise.0[i]))))
    }
}
