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
use crate::cli::input::cursor::Cursor;
use crate::cli::input::rules::Rules;
use crate::cli::input::tokens::Word;

const WORD: usize = size_of::<u64>();
const EACH_BYTE: u64 = u64::MAX / 255;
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

/// How many bytes after the first `stride` are, but for the values of digits, the byte `stride`
/// before them. It counts whole blocks.
#[multiversion(targets("x86_64+avx2"))]
fn repeated_len(text: &[u8], stride: usize) -> usize {
    let (earlier, later) = (text.as_chunks::<BLOCK>().0, text[stride..].as_chunks::<BLOCK>().0);
    // Turns every digit into 0, and no two other bytes into the same.
    let shape = |byte: u8| byte.wrapping_sub(b'0').saturating_sub(9);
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
    let first = indices.len();
    if len <= 4 {
        // Gathering the digits first leaves a loop that the compiler vectorises.
        let quads = text[..count * stride].chunks_exact(stride);
        match stride {
            4.. => indices.extend(
                quads.map(|code| u32::from_le_bytes(*code.first_chunk().unwrap_or(&[0; 4]))),
            ),
            _ => indices.extend((0..count).map(|code| load(&text[code * stride..]) as u32)),
        }
        for index in &mut indices[first..] {
            *index = number_of_four(*index << (8 * (4 - len)));
        }
    } else {
        indices.extend((0..count).map(|code| number(load(&text[code * stride..]), len)));
    }
}

/// The first eight bytes, the first one lowest.
#[inline(always)]
pub fn load(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(*bytes.first_chunk().expect("the caller has eight bytes"))
}

/// How many of a word's bytes are digits, before the first that is not.
///
/// With `0x30` taken out, a digit is 0 to 9. Adding `0x76` carries anything larger into its byte's
/// highest bit: `2,` is `02 1c`, and then `78 92`.
#[inline(always)]
pub fn leading_digits(word: u64) -> usize {
    let values = word ^ (0x30 * EACH_BYTE);
    let others = (values | values.wrapping_add(0x76 * EACH_BYTE)) & (0x80 * EACH_BYTE);
    others.trailing_zeros() as usize / 8
}

/// The number that the first `len` bytes of a word spell, which are 1 to 8 digits.
///
/// Each product joins neighbours: `0 0 0 0 1 2 3 4` into `00 00 12 34`, `0000 1234`, and `1234`.
#[inline(always)]
pub fn number(word: u64, len: usize) -> u32 {
    let digits = (word << (8 * (WORD - len))) & (0x0f * EACH_BYTE);
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32
}

/// [`number`] for four digits, in lanes half as wide.
#[inline(always)]
fn number_of_four(digits: u32) -> u32 {
    let pairs = (digits & 0x0f0f_0f0f).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff;
    pairs.wrapping_mul(100 << 16 | 1) >> 16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_ten_digits_are_digits() {
        for (byte, at) in (0..=u8::MAX).flat_map(|byte| (0..WORD).map(move |at| (byte, at))) {
            let mut bytes = *b"90817263";
            bytes[at] = byte;
            assert_eq!(leading_digits(load(&bytes)), if byte.is_ascii_digit() { WORD } else { at });
        }
    }

    #[test]
    fn digits_spell_their_number() {
        for wanted in (0..10_000).chain((10_000..100_000_000).step_by(9973)) {
            let text = format!("{wanted},~~~~~~~");
            let word = load(text.as_bytes());
            assert_eq!(number(word, leading_digits(word)), wanted);
            let last_four = load(format!("{:04}~~~~", wanted % 10_000).as_bytes());
            assert_eq!(number_of_four(last_four as u32), wanted % 10_000);
        }
    }
}
