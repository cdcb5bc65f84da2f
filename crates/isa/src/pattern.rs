//! Decoding of 16-bit opcodes from patterns as the manuals print them.

/// A pattern such as `"0000 11rd dddd rrrr"`, in which a letter stands for either bit; then the operation,
/// and its cycles when it neither branches nor skips.
pub type Row<Op> = (&'static str, Op, u8);

/// The operation and cycles of every opcode.
pub type Decoder<Op> = [Option<(Op, u8)>; 1 << 16];

/// Where two rows match, the earlier one holds.
pub fn decoder<Op: Copy>(rows: &[Row<Op>]) -> Box<Decoder<Op>> {
    let mut table = vec![None; 1 << 16];
    for &(pattern, op, cycles) in rows.iter().rev() {
        let marks = || pattern.bytes().filter(|&mark| mark != b' ');
        assert_eq!(marks().count(), 16, "{pattern}");
        let ones = marks().fold(0, |bits, mark| bits << 1 | usize::from(mark == b'1'));
        let free = marks().fold(0, |bits, mark| bits << 1 | usize::from(mark.is_ascii_alphabetic()));
        let subsets = std::iter::successors(Some(free), |&subset| Some(subset.checked_sub(1)? & free));
        subsets.for_each(|subset| table[ones | subset] = Some((op, cycles)));
    }
    table.try_into().unwrap_or_else(|_| unreachable!("the table has one entry for each opcode"))
}
