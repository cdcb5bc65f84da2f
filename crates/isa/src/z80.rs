//! The Z80 opcode table, undocumented encodings included.
//!
//! An opcode is the bit fields `xx yyy zzz`, and `yyy` is often `pp q`. A DD or FD prefix puts IX or IY in
//! the place of HL. [`decode`] is `const`, so that the simulator resolves it at compile time.

/// An opcode's prefixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Base,
    Cb,
    Ed,
    Dd,
    Fd,
    /// The displacement comes before the opcode, here and in `FdCb`.
    DdCb,
    FdCb,
}

impl Page {
    pub const ALL: [Page; 7] = [Page::Base, Page::Cb, Page::Ed, Page::Dd, Page::Fd, Page::DdCb, Page::FdCb];

    pub const fn prefix(self) -> &'static [u8] {
        match self {
            Page::Base => &[],
            Page::Cb => &[0xCB],
            Page::Ed => &[0xED],
            Page::Dd => &[0xDD],
            Page::Fd => &[0xFD],
            Page::DdCb => &[0xDD, 0xCB],
            Page::FdCb => &[0xFD, 0xCB],
        }
    }
}

macro_rules! named {
    ($(#[$doc:meta])* $kind:ident: $($name:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $kind { $($name),* }

        impl $kind {
            pub const ALL: &[$kind] = &[$($kind::$name),*];

            /// As in source text, apart from case.
            pub const fn name(self) -> &'static str {
                match self { $($kind::$name => stringify!($name)),* }
            }
        }
    };
}

named! {
    /// What an instruction does.
    Op:
    Ld Push Pop Ex Exx
    Add Adc Sub Sbc And Xor Or Cp Inc Dec Daa Cpl Neg Scf Ccf
    Rlca Rrca Rla Rra Rlc Rrc Rl Rr Sla Sra Sll Srl Rld Rrd Bit Res Set
    Jp Jr Djnz Call Ret Reti Retn Rst Nop Halt Di Ei Im In Out
    Ldi Ldd Ldir Lddr Cpi Cpd Cpir Cpdr Ini Ind Inir Indr Outi Outd Otir Otdr
}

named! {
    /// An 8-bit register.
    Register: B C D E H L A F Ixh Ixl Iyh Iyl I R
}

named! {
    /// A 16-bit register.
    Pair: Bc De Hl Af Ix Iy Sp
}

named! {
    /// In encoding order: each even condition wants a flag clear, and the next wants it set.
    Condition: Nz Z Nc C Po Pe P M
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// Pads the operand list.
    None,
    Register(Register),
    Pair(Pair),
    /// `AF'`
    OtherAf,
    Condition(Condition),
    /// Part of the opcode: a bit number, an interrupt mode or a restart address.
    Fixed(u8),
    /// `n`
    Byte,
    /// `nn`
    Word,
    /// The target of JR and DJNZ.
    Relative,
    /// `(HL)`
    At(Pair),
    /// `(IX+d)`
    Indexed(Pair),
    /// `(nn)`
    Absolute,
    /// `(n)`
    Port,
    /// `(C)`
    PortC,
}

impl Operand {
    /// How many bytes it adds to the instruction.
    pub const fn bytes(self) -> u8 {
        match self {
            Operand::Byte | Operand::Relative | Operand::Indexed(_) | Operand::Port => 1,
            Operand::Word | Operand::Absolute => 2,
            _ => 0,
        }
    }
}

/// One encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub page: Page,
    pub opcode: u8,
    pub op: Op,
    /// In source order. After DD CB or FD CB, a register that follows `(IX+d)` gets a copy of the result.
    pub operands: [Operand; 3],
    /// T-states, prefixes included.
    pub cycles: u8,
    /// T-states when the condition holds, or when a block instruction repeats.
    pub cycles_taken: u8,
}

impl Instruction {
    /// The length, prefixes included.
    pub const fn bytes(&self) -> u8 {
        let [first, second, _] = self.operands;
        self.page.prefix().len() as u8 + 1 + first.bytes() + second.bytes()
    }

    const fn taken(self, cycles_taken: u8) -> Self {
        Self { cycles_taken, ..self }
    }

    const fn slower(self, extra: u8) -> Self {
        Self { cycles: self.cycles + extra, cycles_taken: self.cycles_taken + extra, ..self }
    }
}

/// Every encoding, page by page. Several may be spelt alike: an assembler should prefer the first.
pub fn instructions() -> impl Iterator<Item = Instruction> {
    let all = || {
        Page::ALL.into_iter().flat_map(|page| (0..=u8::MAX).filter_map(move |opcode| decode(page, opcode)))
    };
    // Of the eight encodings of `BIT n,(IX+d)`, Zilog documents the one that ends in 6.
    let is_twin = |row: &Instruction| matches!(row.page, Page::DdCb | Page::FdCb) && row.opcode & 7 != 6;
    all().filter(move |row| !is_twin(row)).chain(all().filter(is_twin))
}

/// The instruction that `opcode` stands for on `page`, or `None` if it is a further prefix.
pub const fn decode(page: Page, opcode: u8) -> Option<Instruction> {
    let row = match (page, opcode) {
        (Page::Base | Page::Dd | Page::Fd, 0xCB | 0xDD | 0xED | 0xFD) => return None,
        (Page::Base, _) => base(opcode),
        (Page::Cb, _) => bits(opcode),
        (Page::Ed, _) => extended(opcode),
        (Page::Dd, _) => indexed(base(opcode), Pair::Ix),
        (Page::Fd, _) => indexed(base(opcode), Pair::Iy),
        (Page::DdCb, _) => indexed_bits(opcode, Pair::Ix),
        (Page::FdCb, _) => indexed_bits(opcode, Pair::Iy),
    };
    Some(Instruction { page, opcode, ..row })
}

const A: Operand = Operand::Register(Register::A);
const HL: Operand = Operand::Pair(Pair::Hl);
const AT_HL: Operand = Operand::At(Pair::Hl);

const fn row(op: Op, given: &[Operand], cycles: u8) -> Instruction {
    let mut operands = [Operand::None; 3];
    operands.split_at_mut(given.len()).0.copy_from_slice(given);
    Instruction { page: Page::Base, opcode: 0, op, operands, cycles, cycles_taken: cycles }
}

const fn fields(opcode: u8) -> (u8, u8, u8) {
    (opcode >> 6, opcode >> 3 & 7, opcode & 7)
}

const fn register(field: u8) -> Operand {
    match field {
        6 => AT_HL,
        7 => A,
        _ => Operand::Register(Register::ALL[field as usize]),
    }
}

/// `extra` if the register field names `(HL)`.
const fn if_memory(field: u8, extra: u8) -> u8 {
    if field == 6 { extra } else { 0 }
}

const fn pair(y: u8, last: Pair) -> Operand {
    Operand::Pair([Pair::Bc, Pair::De, Pair::Hl, last][y as usize / 2])
}

const fn condition(field: u8) -> Operand {
    Operand::Condition(Condition::ALL[field as usize])
}

/// A load of `register` from `memory` if `y` is odd, else the matching store.
const fn load_or_store(y: u8, register: Operand, memory: Operand, cycles: u8) -> Instruction {
    row(Op::Ld, &if y & 1 == 1 { [register, memory] } else { [memory, register] }, cycles)
}

const fn arithmetic(y: u8, source: Operand, cycles: u8) -> Instruction {
    use Op::*;
    match [Add, Adc, Sub, Sbc, And, Xor, Or, Cp][y as usize] {
        op @ (Add | Adc | Sbc) => row(op, &[A, source], cycles),
        op => row(op, &[source], cycles),
    }
}

const fn base(opcode: u8) -> Instruction {
    use Op::*;
    use Operand::{Absolute, At, Byte, Port, Relative, Word};
    let (x, y, z) = fields(opcode);
    match (x, z, y) {
        (0, 0, 0) => row(Nop, &[], 4),
        (0, 0, 1) => row(Ex, &[Operand::Pair(Pair::Af), Operand::OtherAf], 4),
        (0, 0, 2) => row(Djnz, &[Relative], 8).taken(13),
        (0, 0, 3) => row(Jr, &[Relative], 12),
        (0, 0, _) => row(Jr, &[condition(y - 4), Relative], 7).taken(12),
        (0, 1, 0 | 2 | 4 | 6) => row(Ld, &[pair(y, Pair::Sp), Word], 10),
        (0, 1, _) => row(Add, &[HL, pair(y, Pair::Sp)], 11),
        (0, 2, 0 | 1) => load_or_store(y, A, At(Pair::Bc), 7),
        (0, 2, 2 | 3) => load_or_store(y, A, At(Pair::De), 7),
        (0, 2, 4 | 5) => load_or_store(y, HL, Absolute, 16),
        (0, 2, _) => load_or_store(y, A, Absolute, 13),
        (0, 3, _) => row([Inc, Dec][y as usize & 1], &[pair(y, Pair::Sp)], 6),
        (0, 4, _) => row(Inc, &[register(y)], 4 + if_memory(y, 7)),
        (0, 5, _) => row(Dec, &[register(y)], 4 + if_memory(y, 7)),
        (0, 6, _) => row(Ld, &[register(y), Byte], 7 + if_memory(y, 3)),
        (0, _, _) => row([Rlca, Rrca, Rla, Rra, Daa, Cpl, Scf, Ccf][y as usize], &[], 4),
        (1, 6, 6) => row(Halt, &[], 4),
        (1, _, _) => row(Ld, &[register(y), register(z)], 4 + if_memory(y, 3) + if_memory(z, 3)),
        (2, _, _) => arithmetic(y, register(z), 4 + if_memory(z, 3)),
        (_, 0, _) => row(Ret, &[condition(y)], 5).taken(11),
        (_, 1, 1) => row(Ret, &[], 10),
        (_, 1, 3) => row(Exx, &[], 4),
        (_, 1, 5) => row(Jp, &[AT_HL], 4),
        (_, 1, 7) => row(Ld, &[Operand::Pair(Pair::Sp), HL], 6),
        (_, 1, _) => row(Pop, &[pair(y, Pair::Af)], 10),
        (_, 2, _) => row(Jp, &[condition(y), Word], 10),
        (_, 3, 0) => row(Jp, &[Word], 10),
        (_, 3, 2) => row(Out, &[Port, A], 11),
        (_, 3, 3) => row(In, &[A, Port], 11),
        (_, 3, 4) => row(Ex, &[At(Pair::Sp), HL], 19),
        (_, 3, 5) => row(Ex, &[Operand::Pair(Pair::De), HL], 4),
        (_, 3, 6) => row(Di, &[], 4),
        (_, 3, _) => row(Ei, &[], 4),
        (_, 4, _) => row(Call, &[condition(y), Word], 10).taken(17),
        (_, 5, 1) => row(Call, &[Word], 17),
        (_, 5, _) => row(Push, &[pair(y, Pair::Af)], 11),
        (_, 6, _) => arithmetic(y, Byte, 7),
        _ => row(Rst, &[Operand::Fixed(y * 8)], 11),
    }
}

const fn bits(opcode: u8) -> Instruction {
    use Op::*;
    let (x, y, z) = fields(opcode);
    match x {
        0 => row([Rlc, Rrc, Rl, Rr, Sla, Sra, Sll, Srl][y as usize], &[register(z)], 8 + if_memory(z, 7)),
        1 => row(Bit, &[Operand::Fixed(y), register(z)], 8 + if_memory(z, 4)),
        _ => row([Res, Set][x as usize - 2], &[Operand::Fixed(y), register(z)], 8 + if_memory(z, 7)),
    }
}

const fn extended(opcode: u8) -> Instruction {
    use Op::*;
    use Operand::{Absolute, Fixed, PortC};
    const BLOCK: [[Op; 4]; 4] =
        [[Ldi, Cpi, Ini, Outi], [Ldd, Cpd, Ind, Outd], [Ldir, Cpir, Inir, Otir], [Lddr, Cpdr, Indr, Otdr]];
    const SPECIAL: [Operand; 2] = [Operand::Register(Register::I), Operand::Register(Register::R)];
    let (x, y, z) = fields(opcode);
    match (x, z, y) {
        (1, 0, 6) => row(In, &[Operand::Register(Register::F), PortC], 12),
        (1, 0, _) => row(In, &[register(y), PortC], 12),
        (1, 1, 6) => row(Out, &[PortC, Fixed(0)], 12),
        (1, 1, _) => row(Out, &[PortC, register(y)], 12),
        (1, 2, _) => row([Sbc, Adc][y as usize & 1], &[HL, pair(y, Pair::Sp)], 15),
        (1, 3, _) => load_or_store(y, pair(y, Pair::Sp), Absolute, 20),
        (1, 4, _) => row(Neg, &[], 8),
        (1, 5, 1) => row(Reti, &[], 14),
        (1, 5, _) => row(Retn, &[], 14),
        (1, 6, _) => row(Im, &[Fixed((y & 3).saturating_sub(1))], 8),
        (1, 7, 0 | 1) => row(Ld, &[SPECIAL[y as usize], A], 9),
        (1, 7, 2 | 3) => row(Ld, &[A, SPECIAL[y as usize - 2]], 9),
        (1, 7, 4) => row(Rrd, &[], 18),
        (1, 7, 5) => row(Rld, &[], 18),
        (2, 0..=3, 4 | 5) => row(BLOCK[y as usize - 4][z as usize], &[], 16),
        (2, 0..=3, 6 | 7) => row(BLOCK[y as usize - 4][z as usize], &[], 16).taken(21),
        _ => row(Nop, &[], 8),
    }
}

/// What a DD or FD prefix makes of an instruction. It always costs its own fetch.
const fn indexed(mut row: Instruction, index: Pair) -> Instruction {
    match (row.op, row.operands) {
        (Op::Ex, [Operand::Pair(Pair::De), ..]) => {}
        (Op::Jp, [AT_HL, ..]) => row.operands[0] = Operand::At(index),
        // Beside a displacement, H and L stay themselves. Adding it overlaps the fetch of an immediate.
        (_, [AT_HL, source, _]) => {
            row.operands[0] = Operand::Indexed(index);
            row = row.slower(if matches!(source, Operand::Byte) { 5 } else { 8 });
        }
        (_, [_, AT_HL, _]) => {
            row.operands[1] = Operand::Indexed(index);
            row = row.slower(8);
        }
        (_, [first, second, _]) => {
            row.operands = [instead_of_hl(first, index), instead_of_hl(second, index), Operand::None]
        }
    }
    row.slower(4)
}

const fn instead_of_hl(operand: Operand, index: Pair) -> Operand {
    match (operand, index) {
        (HL, _) => Operand::Pair(index),
        (Operand::Register(Register::H), Pair::Ix) => Operand::Register(Register::Ixh),
        (Operand::Register(Register::L), Pair::Ix) => Operand::Register(Register::Ixl),
        (Operand::Register(Register::H), _) => Operand::Register(Register::Iyh),
        (Operand::Register(Register::L), _) => Operand::Register(Register::Iyl),
        _ => operand,
    }
}

const fn indexed_bits(opcode: u8, index: Pair) -> Instruction {
    let mut row = bits(opcode & !7 | 6).slower(8);
    let memory = if matches!(row.operands[0], AT_HL) { 0 } else { 1 };
    row.operands[memory] = Operand::Indexed(index);
    if opcode & 7 != 6 && !matches!(row.op, Op::Bit) {
        row.operands[memory + 1] = register(opcode & 7);
    }
    row
}
