//! Entries a word at a time: 32 of the usual width in one comparison.
//!
//! A set of a word's entries is written as *marks*, the top bit of each entry in the set.

use core::ops::Range;

use super::Table;

/// The entries of consecutive codes.
#[derive(Clone, Copy)]
pub(super) struct Word {
    /// The index of the code whose entry is lowest.
    first: u32,
    entries: u64,
    entry_bits: u32,
    /// The lowest bit of every entry.
    lowest: u64,
    /// Marks the entries that were asked for. At the end of a range, others follow them.
    wanted: u64,
}

impl<'a> Table<'a> {
    /// The entries of `indices`, which begin at a whole byte.
    #[inline(always)]
    pub(super) fn words(&self, indices: Range<u32>) -> impl Iterator<Item = Word> + use<'a> {
        let (table, entry_bits) = (*self, u32::from(self.header.entry_bits));
        debug_assert!((indices.start * entry_bits).is_multiple_of(8));
        let lowest = lowest_bits(self.header.entry_bits);
        let Range { mut start, end } = indices;
        core::iter::from_fn(move || {
            let first = (start < end).then_some(start)?;
            start += 64 >> entry_bits.ilog2();
            let unwanted_bits = start.saturating_sub(end) * entry_bits;
            Some(Word {
                first,
                entries: load(table.body(), (first * entry_bits / 8) as usize),
                entry_bits,
                lowest,
                wanted: lowest << (entry_bits - 1) >> unwanted_bits,
            })
        })
    }

    /// As many entries as `word` has, `step` codes further on. They too begin at a whole byte.
    #[inline(always)]
    pub(super) fn word_beside(&self, word: Word, step: i32) -> Word {
        let first = word.first.wrapping_add_signed(step);
        debug_assert!((first * word.entry_bits).is_multiple_of(8));
        Word { first, entries: load(self.body(), (first * word.entry_bits / 8) as usize), ..word }
    }
}

impl Word {
    /// Marks the entries that are not `entry`.
    ///
    /// Those that differ are not 0 after an exclusive or. Adding all ones to an entry's lower bits
    /// then carries into its top bit unless they are 0, and never into the next entry:
    ///
    /// ```text
    /// differences              0000 0010 1000
    /// lower bits + 0111        0111 1001 0111
    /// or the differences       0111 1011 1111
    /// top bits                 0000 1000 1000
    /// ```
    #[inline(always)]
    pub fn other_than(self, entry: u32) -> u64 {
        let differences = self.entries ^ (self.lowest * u64::from(entry));
        let lower = !(self.lowest << (self.entry_bits - 1));
        (((differences & lower) + lower) | differences) & self.wanted
    }

    /// Marks the entries that are `entry`.
    #[inline(always)]
    pub fn equal_to(self, entry: u32) -> u64 {
        self.wanted ^ self.other_than(entry)
    }

    /// The indices of the marked entries, in order.
    #[inline(always)]
    pub fn indices(self, marks: u64) -> impl Iterator<Item = u32> {
        ones(marks).map(move |bit| self.first + (bit >> self.entry_bits.ilog2()))
    }
}

/// A word with the lowest bit of every entry set: for 4 bits, `0xffff… / 0xf` is `0x1111…`.
#[inline(always)]
pub(super) fn lowest_bits(entry_bits: u8) -> u64 {
    const BY_WIDTH: [u64; 6] = [!0, !0 / 3, !0 / 0xf, !0 / 0xff, !0 / 0xffff, !0 / 0xffff_ffff];
    BY_WIDTH[entry_bits.ilog2() as usize]
}

/// Eight bytes from `at` on, the first lowest, with zeros for any past the end.
#[inline(always)]
pub(crate) fn load(bytes: &[u8], at: usize) -> u64 {
    let bytes = bytes.get(at..).unwrap_or_default();
    match bytes.first_chunk() {
        Some(&word) => u64::from_le_bytes(word),
        None => bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::super::format::{Header, SIGNATURE, VERSION, cut_off};
    use super::*;

    #[test]
    fn words_mark_the_entries_that_a_look_up_of_each_would() {
        let mut random = fastrand::Rng::with_seed(0);
        for entry_bits in [2, 4, 8, 16, 32] {
            let header = Header {
                signature: SIGNATURE,
                version: VERSION,
                wheels: 3,
                entry_bits,
                start: 0,
                deadends: 0,
            };
            let bytes: [u8; 4024] =
                core::array::from_fn(|_| [0, 0, 0, 1, 0x80, 0xff, 0xff][random.usize(..7)]);
            let table = Table::trusted(header, &bytes[..header.table_len()]);
            for entry in [0, 1, 1 << (entry_bits - 1), cut_off(entry_bits)] {
                for indices in [0..1000, 100..200, 996..999, 4..4] {
                    let words = table.words(indices.clone());
                    let found = words.flat_map(|word| word.indices(word.equal_to(entry)));
                    assert!(found.eq(indices.filter(|&index| table.entry(index) == entry)));
                }
            }
        }
    }

    #[test]
    fn a_load_is_filled_with_zeros() {
        let bytes = [1, 2, 3, 4, 5, 6, 7, 8, 9];
        let loads = [0, 1, 7, 9, 10].map(|at| load(&bytes, at));
        assert_eq!(loads, [0x0807_0605_0403_0201, 0x0908_0706_0504_0302, 0x0908, 0, 0]);
    }

    #[test]
    fn ones_come_lowest_first() {
        assert!(ones(1 << 63 | 0b1001).eq([0, 3, 63]));
    }
}
