//! A table in the making.
//!
//! Most codes have no detour, so a draft begins as if none had one, and the search corrects the
//! rest. The entries double in width whenever a detour outgrows them.

use crate::lock::Lock;
use crate::search::all_codes::Findings;
use crate::table::OwnedTable;
use crate::table::format::{self, CHECKSUM_LEN, DIRECT, HEADER_LEN, Header, SIGNATURE, VERSION};

pub struct Draft {
    header: Header,
    /// Room for the header, the entries, and room for the checksum.
    bytes: Vec<u8>,
    /// The entry for the codes that the search reports now.
    entry: u32,
}

impl Draft {
    #[inline(always)]
    pub fn new(lock: &Lock) -> Draft {
        let header = Header {
            signature: SIGNATURE,
            version: VERSION,
            wheels: lock.wheels() as u8,
            entry_bits: 2,
            start: lock.start().index(),
            deadends: lock.deadend_count(),
        };
        // Inverted, the deadend bits are entries of one bit: DEADEND or DIRECT.
        let bytes = widened::<1>(&header, lock.deadend_bytes(), u32::MAX);
        Draft { header, bytes, entry: DIRECT }
    }

    #[inline(always)]
    fn widen(&mut self) {
        let entries = &self.bytes[HEADER_LEN..self.bytes.len() - CHECKSUM_LEN];
        self.header.entry_bits *= 2;
        self.bytes = match self.header.entry_bits {
            4 => widened::<2>(&self.header, entries, 0),
            8 => widened::<4>(&self.header, entries, 0),
            16 => widened::<8>(&self.header, entries, 0),
            _ => widened::<16>(&self.header, entries, 0),
        };
    }

    pub fn finish(mut self) -> OwnedTable<Vec<u8>> {
        let end = self.bytes.len() - CHECKSUM_LEN;
        if (self.header.wheels, self.header.entry_bits) == (1, 2) {
            // The only table whose entries end inside a byte.
            self.bytes[end - 1] &= 0x0f;
        }
        bincode::encode_into_slice(self.header, &mut self.bytes, format::encoding())
            .expect("a draft has room for its header");
        let checksum = format::checksum(&self.bytes[..end]);
        self.bytes[end..].copy_from_slice(&checksum.to_le_bytes());
        OwnedTable::trusted(self.header, self.bytes)
    }
}

impl Findings for Draft {
    #[inline(always)]
    fn begin_detour(&mut self, detour: u32) {
        self.entry = DIRECT + detour / 2;
        if self.entry == format::cut_off(self.header.entry_bits) {
            self.widen();
        }
    }

    #[inline(always)]
    fn begin_cut_off(&mut self) {
        self.entry = format::cut_off(self.header.entry_bits);
    }

    #[inline(always)]
    fn code(&mut self, index: u32) {
        let bit = index * u32::from(self.header.entry_bits);
        let word = &mut self.bytes[HEADER_LEN..].as_chunks_mut().0[(bit / 32) as usize];
        *word = (u32::from_le_bytes(*word) ^ (DIRECT ^ self.entry) << (bit % 32)).to_le_bytes();
    }
}

/// The bytes of a draft for `header`, from entries of `BITS` bits: half the width that it states.
#[inline(always)]
fn widened<const BITS: u32>(header: &Header, entries: &[u8], invert: u32) -> Vec<u8> {
    let widen = |word: [u8; 4]| spread::<BITS>(u32::from_le_bytes(word) ^ invert).to_le_bytes();
    let (words, rest) = entries.as_chunks();
    let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));

    let mut bytes = vec![0; HEADER_LEN + 8 * (words.len() + 1) + CHECKSUM_LEN];
    let wide = bytes[HEADER_LEN..].as_chunks_mut().0;
    for (wide, &word) in wide.iter_mut().zip(words) {
        *wide = widen(word);
    }
    wide[words.len()] = widen(last);
    bytes.truncate(header.table_len());
    bytes
}

/// Puts `BITS` zero bits above each field of `BITS` bits, by moving halves apart, then quarters...
///
/// Fields of one bit take `abcd` to `00ab00cd` and then to `0a0b0c0d`. Each mask is all ones divided
/// by 2^`shift` + 1, which alternates `shift` zeros and ones: 255 / 5 is `00110011`.
#[inline(always)]
fn spread<const BITS: u32>(word: u32) -> u64 {
    let mut wide = u64::from(word);
    for shift in [16, 8, 4, 2, 1] {
        if shift >= BITS {
            wide = (wide | wide << shift) & (u64::MAX / ((1 << shift) + 1));
        }
    }
    wide
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreading_keeps_each_field_and_doubles_its_width() {
        fn check<const BITS: u32>(word: u32) {
            let field = |at: u32| u64::from(word >> (at * BITS)) % (1 << BITS);
            let expected: u64 = (0..32 / BITS).map(|at| field(at) << (2 * at * BITS)).sum();
            assert_eq!(spread::<BITS>(word), expected, "{word:#x}, {BITS} bits");
        }
        assert_eq!(spread::<1>(0b1011), 0b0100_0101);
        let mut random = fastrand::Rng::with_seed(0);
        for word in (0..1000).map(|_| random.u32(..)).chain([0, u32::MAX]) {
            for check in [check::<1>, check::<2>, check::<4>, check::<8>, check::<16>] {
                check(word);
            }
        }
    }
}
