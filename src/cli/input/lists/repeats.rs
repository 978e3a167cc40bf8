//! The quick way through a list of words.
//!
//! The parser cares whether a byte is a digit, but never which. So once it has read a *stretch*,
//! from the end of one code to the end of the next, the same stretch with other digits is another
//! code. That holds whatever stands between the codes:
//!
//! ```text
//! ["0201", "0101", "0102", "1212", ...
//!        '------''------''------'
//!         parsed  repeats repeats
//! ```

use multiversion::multiversion;

use super::batch::{Batch, Record};
use super::digits::{WORD, leading_digits, load, number, number_of_four};
use crate::cli::input::cursor::Cursor;
use crate::cli::input::rules::Rules;
use crate::cli::input::tokens::Word;

/// Shapes are compared this many bytes at a time.
const BLOCK: usize = 64;

/// The offsets in a stretch that the parser has read.
pub struct Stretch {
    begin: usize,
    /// Where the code's opening quotes begin.
    word: usize,
    digits: usize,
    digits_end: usize,
    end: usize,
}

impl Stretch {
    /// The stretch from `begin` to the end of `word`, which is a code.
    pub fn new(
        cursor: &Cursor<'_>,
        begin: usize,
        word: Word<'_>,
        rules: &Rules<'_>,
    ) -> Option<Stretch> {
        let (raw, digits) = (cursor.range_of(word.raw), cursor.range_of(word.text));
        // Where it may be padded, a comment that touches a code changes what the code means.
        let is_plain = rules.parse(word.text).is_some()
            && !(rules.pad && (word.is_partial || matches!(cursor.bytes[begin], b'#' | b'/')));
        is_plain.then_some(Stretch {
            begin,
            word: raw.start,
            digits: digits.start,
            digits_end: digits.end,
            end: raw.end,
        })
    }

    /// Adds the codes of all repeats to `batch`, and gives the offset where they end.
    pub fn repeat(
        &self,
        text: &[u8],
        rules: &Rules<'_>,
        batch: &mut Batch,
        keeps_rows: bool,
    ) -> usize {
        let mut end = self.end;
        if !keeps_rows {
            end += self.repeat_exactly(text, &mut batch.indices);
        }
        self.repeat_with_any_digits(text, end, rules, batch, keeps_rows)
    }

    /// Takes the repeats with as many digits, and gives their length.
    fn repeat_exactly(&self, text: &[u8], indices: &mut Vec<u32>) -> usize {
        let stride = self.end - self.begin;
        // The shape must go on after the last code, to show that its word ends there.
        let count = repeated_len(&text[self.begin..], stride)
            .saturating_sub(WORD.max(self.digits - self.begin))
            / stride;
        if count > 0 {
            let codes = &text[self.digits + stride..][..count * stride + WORD - stride.min(WORD)];
            convert(codes, stride, self.digits_end - self.digits, count, indices);
        }
        count * stride
    }

    /// Takes the repeats from `end` on, whose numbers of digits may differ, and gives their end.
    fn repeat_with_any_digits(
        &self,
        text: &[u8],
        mut end: usize,
        rules: &Rules<'_>,
        batch: &mut Batch,
        keeps_rows: bool,
    ) -> usize {
        let (before, after) = (&text[self.begin..self.digits], &text[self.digits_end..self.end]);
        let gap_len = after.len() + before.len();
        if gap_len > WORD || !text[end..].starts_with(before) {
            return end;
        }
        let gap = after.iter().chain(before).rfold(0, |gap, &byte| gap << 8 | u64::from(byte));
        let (gap_mask, lens) =
            (u64::MAX >> (8 * (WORD - gap_len)), rules.shortest()..=rules.wheels);
        let mut at = end + before.len();
        while let Some(ahead) = text[at..].first_chunk::<{ 2 * WORD }>() {
            let word = load(ahead);
            let len = leading_digits(word);
            if !lens.contains(&len) || load(&ahead[len.min(WORD)..]) & gap_mask != gap {
                break;
            }
            batch.indices.push(number(word, len));
            end = at + len + after.len();
            if keeps_rows {
                batch.records.push(Record::new(at - (self.digits - self.word)..end));
            }
            at += len + gap_len;
        }
        end
    }
}

/// The codes of a JSON array that is one stretch throughout, as in `["0201", "0101", "0102"]`.
pub fn regular_array(array: &[u8], rules: &Rules<'_>) -> Option<Vec<u32>> {
    let (text, wheels) = (array.strip_prefix(b"[\"")?.strip_suffix(b"\"]")?, rules.wheels);
    let (first, rest) = text.split_at_checked(wheels)?;
    let gap = [&br#"",""#[..], br#"", ""#].into_iter().find(|gap| rest.starts_with(gap))?;
    let (stride, mut indices) = (wheels + gap.len(), Vec::with_capacity(text.len() / wheels));
    let blocks = repeated_len(text, stride);
    let is_regular = rules.parse(first).is_some()
        && rest.len() % stride == 0
        && text[blocks..]
            .iter()
            .zip(&text[blocks + stride..])
            .all(|(&earlier, &later)| shape(earlier) == shape(later));
    if is_regular {
        // The last codes have too few bytes after them for a word.
        let count = text.len().saturating_sub(WORD) / stride;
        convert(text, stride, wheels, count, &mut indices);
        indices.extend(
            text[count * stride..].chunks(stride).filter_map(|code| rules.parse(&code[..wheels])),
        );
    }
    is_regular.then_some(indices)
}

/// Turns every digit into 0, and no two other bytes into the same.
#[inline(always)]
fn shape(byte: u8) -> u8 {
    byte.wrapping_sub(b'0').saturating_sub(9)
}

/// How many bytes after the first `stride` are, but for the values of digits, the byte `stride`
/// before them. It counts whole blocks.
#[multiversion(targets("x86_64+avx2"))]
fn repeated_len(text: &[u8], stride: usize) -> usize {
    let (earlier, later) = (text.as_chunks::<BLOCK>().0, text[stride..].as_chunks::<BLOCK>().0);
    let mut len = 0;
    for (earlier, later) in earlier.iter().zip(later) {
        let mut differences = 0;
        for at in 0..BLOCK {
            differences |= shape(earlier[at]) ^ shape(later[at]);
        }
        if differences != 0 {
            break;
        }
        len += BLOCK;
    }
    len
}

/// Adds the `count` codes of `len` digits that stand `stride` apart in `text`.
#[multiversion(targets("x86_64+avx2+bmi2"))]
fn convert(text: &[u8], stride: usize, len: usize, count: usize, indices: &mut Vec<u32>) {
    // The copies for the usual strides have no bounds checks, and are vectorised.
    match (stride, len) {
        (5, 4) => convert_fours::<5>(text, count, indices),
        (6, 4) => convert_fours::<6>(text, count, indices),
        (7, 4) => convert_fours::<7>(text, count, indices),
        (8, 4) => convert_fours::<8>(text, count, indices),
        _ => {
            let first = indices.len();
            indices.resize(first + count, 0);
            let words = text.array_windows().step_by(stride);
            indices[first..]
                .iter_mut()
                .zip(words)
                .for_each(|(index, &word)| *index = number(u64::from_le_bytes(word), len));
        }
    }
}

#[inline(always)]
fn convert_fours<const STRIDE: usize>(text: &[u8], count: usize, indices: &mut Vec<u32>) {
    let codes = text.as_chunks::<STRIDE>().0[..count].iter();
    indices.extend(
        codes.map(|code| number_of_four(u32::from_le_bytes([code[0], code[1], code[2], code[3]]))),
    );
}
