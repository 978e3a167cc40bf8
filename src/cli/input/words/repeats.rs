//! The fast path through a list of words.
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

use crate::cli::input::batch::{Record, Sink};
use crate::cli::input::rules::{Rules, ZERO_FRACTION};
use crate::cli::input::text::digits::{EIGHT, leading_digits, load, number, number_of_four};
use crate::cli::input::text::{Cursor, Word};

/// Text is compared this many bytes at a time.
const CHUNK: usize = 64;

/// The offsets in a stretch that the parser has read:
///
/// ```text
///   ,       "      0101         "
/// | gap  | quote | digits | closing quote |
/// begin  word    digits   digits_end      end
/// ```
pub struct Stretch {
    begin: usize,
    word: usize,
    digits: usize,
    digits_end: usize,
    end: usize,
}

impl Stretch {
    /// The stretch from `begin` to the end of `word`, unless its repeats could mean something else.
    pub fn new(
        cursor: &Cursor<'_>,
        begin: usize,
        word: Word<'_>,
        rules: &Rules<'_>,
    ) -> Option<Stretch> {
        // A code with a lone quote, or one that a comment touches, must not be padded.
        let may_be_partial = word.is_partial || matches!(cursor.bytes[begin], b'#' | b'/');
        let digits = word.text.strip_suffix(ZERO_FRACTION).unwrap_or(word.text);
        if !rules.is_code(digits) || rules.pad && may_be_partial {
            return None;
        }
        let raw = cursor.range_of(word.raw);
        let digits = cursor.range_of(digits);
        Some(Stretch {
            begin,
            word: raw.start,
            digits: digits.start,
            digits_end: digits.end,
            end: raw.end,
        })
    }

    /// Adds the codes of all repeats, and gives the offset where they end.
    pub fn repeat(&self, text: &[u8], sink: &mut Sink<'_>) -> usize {
        let end = self.end + self.repeat_exactly(text, &mut sink.batch.indices);
        self.repeat_with_any_digits(text, end, sink.rules, |index, _| {
            sink.batch.indices.push(index)
        })
    }

    /// [`Stretch::repeat`], with each code's word as its record.
    pub fn repeat_with_records(&self, text: &[u8], sink: &mut Sink<'_>) -> usize {
        self.repeat_with_any_digits(text, self.end, sink.rules, |index, record| {
            sink.batch.indices.push(index);
            sink.batch.records.push(record);
        })
    }

    /// Takes the repeats with as many digits, and gives their length.
    fn repeat_exactly(&self, text: &[u8], indices: &mut Vec<u32>) -> usize {
        // This comparison would take `.5` for `.0`.
        if text[self.digits_end..].starts_with(ZERO_FRACTION) {
            return 0;
        }
        let stride = self.end - self.begin;
        // The gap must come again after the last code, to show that its word ends there.
        let margin = EIGHT.max(self.digits - self.begin);
        let count = repeated_len(&text[self.begin..], stride).saturating_sub(margin) / stride;
        if count > 0 {
            // Eight bytes are loaded for each code, also for the last.
            let len = (count - 1) * stride + stride.max(EIGHT);
            let codes = &text[self.digits + stride..][..len];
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
        mut add: impl FnMut(u32, Record),
    ) -> usize {
        let before = &text[self.begin..self.digits];
        let after = &text[self.digits_end..self.end];
        // What stands between the digits of two codes is compared as one number.
        let gap_len = after.len() + before.len();
        if gap_len > EIGHT || !text[end..].starts_with(before) {
            return end;
        }
        let gap = after.iter().chain(before).rfold(0, |gap, &byte| gap << 8 | u64::from(byte));
        let gap_mask = u64::MAX >> (8 * (EIGHT - gap_len));
        let code_lens = rules.shortest()..=rules.wheels;
        let opening_quotes = self.digits - self.word;

        let mut at = end + before.len();
        while let Some(ahead) = text[at..].first_chunk::<{ 2 * EIGHT }>() {
            let digits = load(ahead);
            let len = leading_digits(digits);
            if !code_lens.contains(&len) || load(&ahead[len.min(EIGHT)..]) & gap_mask != gap {
                break;
            }
            end = at + len + after.len();
            add(number(digits, len), Record::new(at - opening_quotes..end));
            at += len + gap_len;
        }
        end
    }
}

/// Turns every digit into 0, and no two other bytes into the same.
#[inline(always)]
pub fn ignoring_digits(byte: u8) -> u8 {
    byte.wrapping_sub(b'0').saturating_sub(9)
}

/// How many bytes after the first `stride` are, but for the values of digits, the byte `stride`
/// before them. It counts whole chunks.
#[multiversion(targets("x86_64+avx2"))]
pub fn repeated_len(text: &[u8], stride: usize) -> usize {
    let (earlier, _) = text.as_chunks::<CHUNK>();
    let (later, _) = text[stride..].as_chunks::<CHUNK>();
    let mut len = 0;
    for (earlier, later) in earlier.iter().zip(later) {
        let mut differences = 0;
        for at in 0..CHUNK {
            differences |= ignoring_digits(earlier[at]) ^ ignoring_digits(later[at]);
        }
        if differences != 0 {
            break;
        }
        len += CHUNK;
    }
    len
}

/// Adds the `count` codes of `len` digits that stand `stride` apart in `text`.
#[multiversion(targets("x86_64+avx2+bmi2"))]
pub fn convert(text: &[u8], stride: usize, len: usize, count: usize, indices: &mut Vec<u32>) {
    // The copies for the usual strides have no bounds checks, and are vectorised.
    match (stride, len) {
        (5, 4) => convert_fours::<5>(text, count, indices),
        (6, 4) => convert_fours::<6>(text, count, indices),
        (7, 4) => convert_fours::<7>(text, count, indices),
        (8, 4) => convert_fours::<8>(text, count, indices),
        _ => {
            let first = indices.len();
            indices.resize(first + count, 0);
            let codes = text.array_windows().step_by(stride);
            for (index, &code) in indices[first..].iter_mut().zip(codes) {
                *index = number(u64::from_le_bytes(code), len);
            }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::input::batch::Batch;
    use crate::cli::input::report::Notes;

    #[test]
    fn codes_of_any_length_repeat_until_the_gap_differs() {
        for gap in ["\n", ", ", " ;      "] {
            let other_gap = format!("{}x", &gap[..gap.len() - 1]);
            let text = ["1", "22", "333", "4", "5555"].join(gap) + &other_gap + &" ".repeat(20);
            let cursor = Cursor::unplaced(text.as_bytes());
            let second = &text.as_bytes()[1 + gap.len()..][..2];
            let word = Word { raw: second, text: second, ..Word::default() };

            let mut batch = Batch::default();
            let rules = &Rules::bare(4, true);
            let sink = &mut Sink { rules, batch: &mut batch, notes: &mut Notes::default() };
            Stretch::new(&cursor, 1, word, rules).unwrap().repeat(text.as_bytes(), sink);
            assert_eq!(batch.indices, [333, 4], "{gap:?}");
        }
    }
}
