//! The quick way through rows of CSV: those with all their cells, a good code, and quotes only
//! around whole cells. It stops at any other row, and leaves that to the real parser.
//!
//! Vector instructions give a mask of each 64 bytes, with a bit for each separator or quote:
//!
//! ```text
//! text         7,"a,b",0201\n
//! quotes       0010001000000
//! inside       0011110000000     each bit is the parity of the quotes up to it
//! separators   0100000100001     those that are not inside
//! ```

use multiversion::multiversion;
use wide::u8x16;

use super::batch::{Batch, Record};
use super::repeats::{leading_digits, load, number};
use super::rows::Keep;
use crate::cli::input::MAX_RECORD;
use crate::cli::input::rules::Rules;

const CHUNK: usize = u64::BITS as usize;
/// A code is loaded as eight bytes, and the byte after a line end is looked at.
const MARGIN: usize = 16;

#[derive(Clone, Copy)]
pub struct Columns {
    pub delimiter: u8,
    pub width: usize,
    /// The one with the codes.
    pub column: usize,
    pub keep: Keep,
}

/// Adds the plain rows from `start` on to `batch`, and gives their length.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub fn read(
    text: &[u8],
    start: usize,
    columns: Columns,
    rules: &Rules<'_>,
    batch: &mut Batch,
) -> usize {
    let Columns { delimiter, width, column, keep } = columns;
    // Runs of spaces are one delimiter, which only the real parser knows.
    if delimiter == b' ' {
        return 0;
    }
    let (mut separators, lens) =
        (Separators::new(text, start, delimiter), rules.shortest()..=rules.wheels);
    let kept_column = if let Keep::Cells(kept) = keep { kept } else { usize::MAX };
    let mut row = start;
    'rows: loop {
        let (mut cell, mut code, mut kept) = (row, 0..0, 0..0);
        for at in 0..width {
            let Some(end) = separators.next() else {
                break 'rows;
            };
            if (text[end] == delimiter) == (at + 1 == width) {
                break 'rows;
            }
            if at == column {
                code = cell..end;
            }
            if at == kept_column {
                kept = cell..end;
            }
            cell = end + 1;
        }
        let end = cell - 1;
        if text[end] == b'\r' && text[cell] == b'\n' && separators.next().is_none() {
            break;
        }

        let quotes = usize::from(text[code.start] == b'"');
        let (word, len) = (load(&text[code.start + quotes..]), code.len().wrapping_sub(2 * quotes));
        // Comments, and spaces or a BOM before a row, are for the real parser.
        if !lens.contains(&len)
            || leading_digits(word) < len
            || matches!(text[row], b'#' | b' ' | 0xef)
            || end - row >= MAX_RECORD
        {
            break;
        }
        batch.indices.push(number(word, len));
        match keep {
            Keep::Nothing => {}
            Keep::Rows => batch.records.push(Record::new(row..end)),
            Keep::Cells(_) => batch.records.push(Record::new(kept)),
        }
        row = cell + usize::from(text[end] == b'\r' && text[cell] == b'\n');
    }
    row - start
}

/// The offsets of the delimiters and line ends outside quotes, as far as the quotes are regular.
struct Separators<'a> {
    text: &'a [u8],
    delimiter: u8,
    /// The offset of the next chunk, and the bits still to give of the one before it.
    next_chunk: usize,
    bits: u64,
    /// All ones if the last chunk ended inside quotes.
    inside: u64,
    /// 1 if it ended with a separator or a quote, after which a quote may open.
    may_open: u64,
    is_irregular: bool,
}

impl<'a> Separators<'a> {
    #[inline(always)]
    fn new(text: &'a [u8], start: usize, delimiter: u8) -> Separators<'a> {
        Separators {
            text,
            delimiter,
            next_chunk: start,
            bits: 0,
            inside: 0,
            may_open: 1,
            is_irregular: false,
        }
    }

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            let ahead = self.text[self.next_chunk..].first_chunk::<{ CHUNK + MARGIN }>();
            self.scan(ahead.filter(|_| !self.is_irregular)?);
        }
        let offset = self.next_chunk - CHUNK + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(offset)
    }

    #[inline(always)]
    fn scan(&mut self, chunk: &[u8; CHUNK + MARGIN]) {
        let (mut separators, mut quotes) = (0, 0);
        for (at, &bytes) in chunk[..CHUNK].as_chunks::<16>().0.iter().enumerate() {
            let is = |byte: u8| u8x16::from(bytes).simd_eq(u8x16::splat(byte));
            separators |=
                u64::from((is(self.delimiter) | is(b'\n') | is(b'\r')).to_bitmask()) << (16 * at);
            quotes |= u64::from(is(b'"').to_bitmask()) << (16 * at);
        }
        (self.bits, self.next_chunk) = (separators, self.next_chunk + CHUNK);
        if quotes | self.inside != 0 {
            let inside = parities(quotes) ^ self.inside;
            // A quote in the middle of a cell is text, which the parities don't know.
            let stray = quotes & inside & !((separators | quotes) << 1 | self.may_open);
            let before_stray = stray.wrapping_sub(1) & !stray;
            self.bits &= !inside & before_stray;
            (self.inside, self.is_irregular) = ((inside >> 63).wrapping_neg(), stray != 0);
        }
        self.may_open = (separators | quotes) >> 63;
    }
}

/// Makes each bit the parity of the bits up to it: `0010010` becomes `0001110`.
#[inline(always)]
fn parities(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_lie_outside_quotes_and_before_a_stray_one() {
        let text =
            format!("7,\"a,\"\"{}\n\",0201\n5\" x,\"a\",b\n{}", "b".repeat(70), " ".repeat(200));
        let mut separators = Separators::new(text.as_bytes(), 0, b',');
        let found: Vec<usize> = std::iter::from_fn(|| separators.next()).collect();
        assert_eq!(found, [1, 79, 84]);
        assert_eq!(parities(0b0010010), 0b0001110);
    }
}
