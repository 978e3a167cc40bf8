//! Finding the delimiters and line ends of CSV with vector instructions.
//!
//! They give masks of 64 bytes at a time, with a bit for each byte:
//!
//! ```text
//! text         7,"a,b",0201␊
//! quotes       0010001000000
//! inside       0011110000000     each bit is the parity of the quotes up to it
//! separators   0100000100001     those that are not inside
//! ```
//!
//! The parities take every quote for one that opens or closes a cell. To the real parser, a quote in
//! the middle of a cell is text. The two agree on where such a cell ends, unless the parities have
//! hidden a separator in it. So the search stops at a cell that has both, unless `real_quotes` has
//! taken out the quotes that are text.

use std::ops::Range;

use multiversion::multiversion;
use wide::u8x16;

use super::real_quotes::{RealQuotes, SortedQuotes};
use crate::cli::shared::padded;

pub const CHUNK: usize = u64::BITS as usize;
/// Offsets are written this many at a time, wanted or not, which spares a branch for each.
const GROUP: usize = 12;

/// How many ends have been found.
#[derive(Default)]
pub struct Counts {
    pub cells: usize,
    /// Those of them that are line ends.
    pub lines: usize,
    /// A further line may end inside quotes.
    pub hides_lines: bool,
    /// A quote out of place may have hidden a line end.
    pub has_misplaced_quote: bool,
}

/// Puts into `offsets` where the cells end, in the rows of the text that begin in `starts`. It stops at the
/// end of a chunk, so there may be a few more.
pub fn find(
    text: &[u8],
    starts: Range<usize>,
    delimiter: u8,
    real_quotes: Option<RealQuotes>,
    offsets: &mut Vec<u32>,
) -> Counts {
    match real_quotes {
        Some(mut real) => {
            find_with(text, starts, delimiter, offsets, |at, quotes| real.sort(text, at, quotes))
        }
        None => find_with(text, starts, delimiter, offsets, |_, real| SortedQuotes {
            real,
            ..SortedQuotes::default()
        }),
    }
}

/// `sort` is given the offset of each chunk, and its quotes.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn find_with<Sort: FnMut(usize, u64) -> SortedQuotes>(
    text: &[u8],
    starts: Range<usize>,
    delimiter: u8,
    offsets: &mut Vec<u32>,
    mut sort: Sort,
) -> Counts {
    let mut counts = Counts::default();
    let mut was_cr = 0;
    let mut quoting = Quoting::at_row_start();

    let mut chunk_start = starts.start;
    while chunk_start < text.len() {
        let rest = &text[chunk_start..];
        let (chunk, beyond_text) = match rest.first_chunk() {
            Some(chunk) => (chunk, 0),
            None => (&padded(rest), u64::MAX << rest.len()),
        };
        let [delimiters, crs, lfs, quotes] =
            [delimiter, b'\r', b'\n', b'"'].map(|byte| mask(chunk, byte));
        // The LF of a CRLF ends nothing more.
        let separators = delimiters | crs | lfs & !(crs << 1 | was_cr);
        was_cr = crs >> 63;
        let quotes = sort(chunk_start, quotes);
        let CellEnds { all, doubtful } = quoting.cell_ends(separators, lfs | beyond_text, &quotes);
        let doubtful = doubtful | quotes.doubtful;
        let before_doubt = doubtful.wrapping_sub(1) & !doubtful;
        counts.hides_lines |= separators & !delimiters & !all != 0;

        let mut ends = all & before_doubt;
        let line_ends = ends & !delimiters;
        if offsets.len() < counts.cells + CHUNK + GROUP {
            grow(offsets);
        }
        let mut at = counts.cells;
        counts.cells += ends.count_ones() as usize;
        counts.lines += line_ends.count_ones() as usize;
        while at < counts.cells {
            for offset in &mut offsets[at..at + GROUP] {
                *offset = chunk_start as u32 + ends.trailing_zeros();
                ends &= ends.wrapping_sub(1);
            }
            at += GROUP;
        }
        if doubtful != 0 {
            return Counts { has_misplaced_quote: true, ..counts };
        }
        if chunk_start >= starts.end && line_ends != 0 {
            break;
        }
        chunk_start += CHUNK;
        if quoting.was_inside & quoting.has_hidden != 0 {
            chunk_start = skip_quoted_text(text, chunk_start);
            counts.hides_lines = true;
        }
    }
    counts.has_misplaced_quote = quoting.has_misplaced & quoting.has_hidden != 0;
    counts
}

/// The fast path through a cell of prose, from an offset inside its quotes to the first that may close it.
#[inline(always)]
fn skip_quoted_text(text: &[u8], mut at: usize) -> usize {
    while let Some(chunk) = text.get(at..).and_then(<[u8]>::first_chunk) {
        let quotes = mask(chunk, b'"');
        let alone = quotes & !(quotes << 1) & !(quotes >> 1);
        let first_of_three = quotes & quotes >> 1 & quotes >> 2;
        let len = (alone | first_of_three).trailing_zeros() as usize;
        at += len;
        // A quote at the very end may be the first of two.
        if len < CHUNK - 1 {
            break;
        }
    }
    at
}

#[cold]
fn grow(offsets: &mut Vec<u32>) {
    offsets.resize(2 * offsets.len() + CHUNK + GROUP, 0);
}

struct CellEnds {
    all: u64,
    /// The ends of the cells that only the real parser can judge.
    doubtful: u64,
}

/// What one chunk tells the next about its quotes. Each field is a single bit.
struct Quoting {
    /// Its last byte was inside quotes.
    was_inside: u64,
    /// Its last byte was a separator or a quote, after which a quote is in its place.
    was_mark: u64,
    was_closing: u64,
    /// Its last cell, which goes on, has a quote out of place.
    has_misplaced: u64,
    /// That cell has a separator inside quotes.
    has_hidden: u64,
}

impl Quoting {
    fn at_row_start() -> Quoting {
        Quoting { was_inside: 0, was_mark: 1, was_closing: 0, has_misplaced: 0, has_hidden: 0 }
    }

    /// Which of the `separators` of the next chunk end cells. A quote may stand beside those and the `gaps`.
    #[inline(always)]
    fn cell_ends(&mut self, separators: u64, gaps: u64, sorted: &SortedQuotes) -> CellEnds {
        let quotes = sorted.real;
        let marks = separators | gaps | quotes;
        let after_mark = marks << 1 | self.was_mark | sorted.spaced;
        self.was_mark = marks >> 63;
        let carried = self.was_inside | self.was_closing | self.has_misplaced | self.has_hidden;
        if quotes | carried == 0 {
            return CellEnds { all: separators, doubtful: 0 };
        }

        let inside = parities(quotes) ^ self.was_inside.wrapping_neg();
        self.was_inside = inside >> 63;
        let closing = quotes & !inside;
        let after_closing = closing << 1 | self.was_closing;
        self.was_closing = closing >> 63;

        let all = separators & !inside;
        let misplaced = quotes & inside & !after_mark | after_closing & !marks;
        let doubtful = next_ends(misplaced, all, &mut self.has_misplaced)
            & next_ends(separators & inside, all, &mut self.has_hidden);
        CellEnds { all, doubtful }
    }
}

/// The first of `ends` after each of `bits`. Between two ends `!ends` is all ones, so adding a bit
/// there carries into the next end, or out of the chunk and into the next one.
#[inline(always)]
fn next_ends(bits: u64, ends: u64, carry: &mut u64) -> u64 {
    let (sum, overflows) = (!ends).carrying_add(bits, *carry != 0);
    *carry = u64::from(overflows);
    sum & ends
}

/// The chunk at an offset, with zeros where the text has ended.
#[inline(always)]
pub fn chunk_at(text: &[u8], at: usize) -> [u8; CHUNK] {
    text[at..].first_chunk().copied().unwrap_or_else(|| padded(&text[at..]))
}

#[inline(always)]
pub fn mask(chunk: &[u8; CHUNK], byte: u8) -> u64 {
    mask_where(chunk, |bytes| bytes.simd_eq(u8x16::splat(byte)))
}

#[inline(always)]
pub fn mask_where(chunk: &[u8; CHUNK], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let quarter = |&bytes: &[u8; 16]| u64::from(test(u8x16::from(bytes)).to_bitmask());
    chunk.as_chunks().0.iter().rfold(0, |mask, bytes| mask << 16 | quarter(bytes))
}

/// Makes each bit the parity of the bits up to it.
#[inline(always)]
pub fn parities(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends_in(text: &str) -> Vec<u32> {
        let mut offsets = Vec::new();
        let count = find(text.as_bytes(), 0..text.len(), b',', None, &mut offsets).cells;
        offsets[..count].to_vec()
    }

    #[test]
    fn cells_end_outside_quotes() {
        assert_eq!(ends_in(&format!("7,\"a,\"\"{}\n\",0201\r\n", "b".repeat(70))), [1, 79, 84]);
        assert_eq!(ends_in("7, \"a\",\"b\"c\n"), [1, 6, 11]);
        assert_eq!(parities(0b0010010), 0b0001110);
    }

    #[test]
    fn a_misplaced_quote_must_hide_nothing_wherever_a_chunk_ends() {
        for cell in ["5\" x,\"a", "\"a\nb\"c", "\"a\"b\"c,d\""] {
            for len in 0..2 * CHUNK {
                let first = "w".repeat(len);
                assert_eq!(
                    ends_in(&format!("{first},{cell},x\n")),
                    [len as u32],
                    "{cell} at {len}"
                );
            }
        }
    }
}
