//! Reading up to eight digits at once, as one word with the first byte lowest.

use crate::cli::shared::padded;

/// The bytes of a machine word, which is all that "word" means in this file.
pub const EIGHT: usize = size_of::<u64>();
const EACH_BYTE: u64 = u64::MAX / 255;

/// The number that a few digits spell, worked out one by one.
#[inline]
pub fn value(digits: &[u8]) -> u32 {
    digits.iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'))
}

/// The first eight bytes.
#[inline(always)]
pub fn load(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(*bytes.first_chunk().expect("the caller has eight bytes"))
}

/// The eight bytes from an offset on, with zeros where the text has ended.
#[inline(always)]
pub fn load_at(text: &[u8], at: usize) -> u64 {
    match text.get(at..at + EIGHT) {
        Some(bytes) => load(bytes),
        None => u64::from_le_bytes(padded(&text[at..])),
    }
}

/// How many of a word's bytes are digits, before the first that is not.
#[inline(always)]
pub fn leading_digits(word: u64) -> usize {
    non_digits(word).trailing_zeros() as usize / 8
}

/// [`number`], unless one of the `len` bytes is no digit.
#[inline(always)]
pub fn checked_number(word: u64, len: usize) -> Option<u32> {
    (non_digits(word) << (8 * (EIGHT - len)) == 0).then(|| number(word, len))
}

/// The highest bit of the first byte that is no digit, and perhaps of later bytes.
///
/// With `0x30` taken out, a digit is 0 to 9. Adding `0x76` carries anything larger into its byte's
/// highest bit: `2,` is `02 1c`, and then `78 92`.
#[inline(always)]
fn non_digits(word: u64) -> u64 {
    let values = word ^ (0x30 * EACH_BYTE);
    (values | values.wrapping_add(0x76 * EACH_BYTE)) & (0x80 * EACH_BYTE)
}

/// The number that the first `len` bytes of a word spell, which are 1 to 8 digits.
///
/// Each product joins neighbours: `0 0 0 0 1 2 3 4` into `00 00 12 34`, `0000 1234`, and `1234`.
#[inline(always)]
pub fn number(word: u64, len: usize) -> u32 {
    let digits = (word << (8 * (EIGHT - len))) & (0x0f * EACH_BYTE);
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32
}

/// [`number`] for four digits, in lanes half as wide.
#[inline(always)]
pub fn number_of_four(digits: u32) -> u32 {
    let pairs = (digits & 0x0f0f_0f0f).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff;
    pairs.wrapping_mul(100 << 16 | 1) >> 16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_ten_digits_are_digits() {
        for (byte, at) in (0..=u8::MAX).flat_map(|byte| (0..EIGHT).map(move |at| (byte, at))) {
            let mut bytes = *b"90817263";
            bytes[at] = byte;
            assert_eq!(
                leading_digits(load(&bytes)),
                if byte.is_ascii_digit() { EIGHT } else { at }
            );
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
