//! The 68HC05 opcode table.
//!
//! The opcode map is regular: the high nibble picks an addressing mode and its costs, the low nibble an
//! operation. [`decode`] is `const`, so that the simulator resolves it at compile time.

/// How an instruction finds its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Inherent,
    /// Read-modify-write on A, as in `LSLA`.
    RegisterA,
    /// Read-modify-write on X, as in `LSLX`.
    RegisterX,
    Immediate,
    Direct,
    Extended,
    /// `,X`
    Indexed,
    /// `d,X` with an 8-bit offset.
    Indexed8,
    /// `d,X` with a 16-bit offset.
    Indexed16,
    Relative,
    /// `BSET n,addr`
    Bit,
    /// `BRSET n,addr,target`
    BitRelative,
}

impl Mode {
    /// The instruction's length, opcode included.
    pub const fn bytes(self) -> u8 {
        use Mode::*;
        match self {
            Inherent | RegisterA | RegisterX | Indexed => 1,
            Immediate | Direct | Indexed8 | Relative | Bit => 2,
            Extended | Indexed16 | BitRelative => 3,
        }
    }
}

macro_rules! operations {
    ($($name:ident)*) => {
        /// What an instruction does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Op { $($name),* }

        impl Op {
            const fn name(self) -> &'static str {
                match self { $(Op::$name => stringify!($name)),* }
            }
        }
    };
}

operations! {
    Brset Brclr Bset Bclr
    Bra Brn Bhi Bls Bcc Bcs Bne Beq Bhcc Bhcs Bpl Bmi Bmc Bms Bil Bih Bsr
    Neg Com Lsr Ror Asr Lsl Rol Dec Inc Tst Clr
    Mul Rti Rts Swi Stop Wait Tax Clc Sec Cli Sei Rsp Nop Txa
    Sub Cmp Sbc Cpx And Bit Lda Sta Eor Adc Ora Add Jmp Jsr Ldx Stx
}

/// Other usual spellings, each with the mnemonic that it stands for.
pub const ALIASES: &[(&str, &str)] = &[
    ("ASL", "LSL"),
    ("ASLA", "LSLA"),
    ("ASLX", "LSLX"),
    ("BHS", "BCC"),
    ("BLO", "BCS"),
    ("CMPX", "CPX"),
    ("DEX", "DECX"),
    ("INX", "INCX"),
];

/// One defined opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub opcode: u8,
    pub op: Op,
    pub mode: Mode,
    /// Bus cycles on the HC05.
    pub cycles: u8,
    /// Bus cycles on the HMOS 6805, which lacks MUL, STOP and WAIT.
    pub cycles_hmos: Option<u8>,
}

impl Instruction {
    /// In upper case, with the A and X forms spelt out.
    pub fn mnemonic(&self) -> String {
        let register = match self.mode {
            Mode::RegisterA => "A",
            Mode::RegisterX => "X",
            _ => "",
        };
        self.op.name().to_uppercase() + register
    }

    /// The bit number of BSET, BCLR, BRSET and BRCLR.
    pub const fn bit(&self) -> Option<u8> {
        match self.mode {
            Mode::Bit | Mode::BitRelative => Some(self.opcode >> 1 & 7),
            _ => None,
        }
    }
}

/// All 210 instructions, in opcode order.
pub fn instructions() -> impl Iterator<Item = Instruction> {
    (0..=u8::MAX).filter_map(decode)
}

/// The instruction that starts with `opcode`, or `None` if it is illegal.
pub const fn decode(opcode: u8) -> Option<Instruction> {
    use Op::*;
    const BRANCHES: [Op; 16] =
        [Bra, Brn, Bhi, Bls, Bcc, Bcs, Bne, Beq, Bhcc, Bhcs, Bpl, Bmi, Bmc, Bms, Bil, Bih];
    let even = opcode & 1 == 0;
    match opcode {
        0x00..=0x0F => row(opcode, if even { Brset } else { Brclr }, Mode::BitRelative, 5, 10),
        0x10..=0x1F => row(opcode, if even { Bset } else { Bclr }, Mode::Bit, 5, 7),
        0x20..=0x2F => row(opcode, BRANCHES[opcode as usize & 15], Mode::Relative, 3, 4),
        0xAD => row(opcode, Bsr, Mode::Relative, 6, 8),
        0x42 | 0x80..=0x9F => control(opcode),
        0x30..=0x7F => read_modify_write(opcode),
        0xA0..=0xFF => register_and_memory(opcode),
    }
}

/// `hmos` is 0 where that part lacks the instruction.
const fn row(opcode: u8, op: Op, mode: Mode, cycles: u8, hmos: u8) -> Option<Instruction> {
    Some(Instruction { opcode, op, mode, cycles, cycles_hmos: if hmos == 0 { None } else { Some(hmos) } })
}

const fn control(opcode: u8) -> Option<Instruction> {
    use Op::*;
    let (op, cycles, hmos) = match opcode {
        0x42 => (Mul, 11, 0),
        0x80 => (Rti, 9, 9),
        0x81 => (Rts, 6, 6),
        0x83 => (Swi, 10, 11),
        0x8E => (Stop, 2, 0),
        0x8F => (Wait, 2, 0),
        0x97 => (Tax, 2, 2),
        0x98 => (Clc, 2, 2),
        0x99 => (Sec, 2, 2),
        0x9A => (Cli, 2, 2),
        0x9B => (Sei, 2, 2),
        0x9C => (Rsp, 2, 2),
        0x9D => (Nop, 2, 2),
        0x9F => (Txa, 2, 2),
        _ => return None,
    };
    row(opcode, op, Mode::Inherent, cycles, hmos)
}

const fn read_modify_write(opcode: u8) -> Option<Instruction> {
    use Op::*;
    let op = match opcode & 15 {
        0x0 => Neg,
        0x3 => Com,
        0x4 => Lsr,
        0x6 => Ror,
        0x7 => Asr,
        0x8 => Lsl,
        0x9 => Rol,
        0xA => Dec,
        0xC => Inc,
        0xD => Tst,
        0xF => Clr,
        _ => return None,
    };
    let write = !matches!(op, Tst) as u8;
    match opcode >> 4 {
        0x3 => row(opcode, op, Mode::Direct, 4 + write, 6),
        0x4 => row(opcode, op, Mode::RegisterA, 3, 4),
        0x5 => row(opcode, op, Mode::RegisterX, 3, 4),
        0x6 => row(opcode, op, Mode::Indexed8, 5 + write, 7),
        _ => row(opcode, op, Mode::Indexed, 4 + write, 6),
    }
}

const fn register_and_memory(opcode: u8) -> Option<Instruction> {
    use Op::*;
    const OPS: [Op; 16] = [Sub, Cmp, Sbc, Cpx, And, Bit, Lda, Sta, Eor, Adc, Ora, Add, Jmp, Jsr, Ldx, Stx];
    let op = OPS[opcode as usize & 15];
    // The cost of a load in each mode; the other operations are a fixed distance from it.
    let (mode, load, hmos_load) = match opcode >> 4 {
        0xA => (Mode::Immediate, 2, 2),
        0xB => (Mode::Direct, 3, 4),
        0xC => (Mode::Extended, 4, 5),
        0xD => (Mode::Indexed16, 5, 6),
        0xE => (Mode::Indexed8, 4, 5),
        _ => (Mode::Indexed, 3, 4),
    };
    match (op, mode) {
        (Sta | Stx | Jmp | Jsr, Mode::Immediate) => None,
        (Sta | Stx, _) => row(opcode, op, mode, load + 1, hmos_load + 1),
        (Jmp, _) => row(opcode, op, mode, load - 1, hmos_load - 1),
        (Jsr, _) => row(opcode, op, mode, load + 2, hmos_load + 3),
        _ => row(opcode, op, mode, load, hmos_load),
    }
}
