//! The fast lane.
//!
//! The general reader cares whether a byte is a digit, but never which. So when the text ahead has
//! the same *shape* as the stretch that led from one code to the next, digit for digit and byte for
//! byte otherwise, it holds codes in the same places. That is true whatever lies between them, and
//! takes one vectorised comparison of the text with itself.

use multiversion::multiversion;

use super::input::{Input, Place};
use super::tokens::Word;
use crate::code::Code;

const BLOCK: usize = 64;

/// The shape must go on this far after the last code: far enough to hold the character that ends
/// the word, and to load any code as eight bytes.
const MARGIN: usize = 8;

/// Remembers the stretch between the last two codes.
#[derive(Default)]
pub(super) struct Lane {
    last_end: Option<Place>,
    stretch: Option<(Place, Word)>,
}

impl Lane {
    /// Notes that the general reader has just read `word` as a code, and stands at `end`.
    #[inline]
    pub fn saw_code(&mut self, word: Word, end: Place) {
        self.stretch = self.last_end.replace(end).map(|begin| (begin, word));
    }

    /// Consumes the buffered text for as long as it repeats the last stretch.
    #[inline]
    pub fn run<'a>(&mut self, input: &'a mut Input<'_>, wheels: usize) -> Option<Run<'a>> {
        let (begin, word) = self.stretch.take()?;
        let stride = (input.place.offset - begin.offset) as usize;
        let count = repeated_len(input.since(begin.offset)?, stride).checked_sub(MARGIN)? / stride;

        input.place.line += count as u64 * (input.place.line - begin.line);
        input.advance(count * stride);
        self.last_end = Some(input.place);
        let text = input.since(word.offset + stride as u64)?;
        Some(Run {
            text,
            stride,
            count,
            digits: word.len,
            wheels,
        })
    }
}

/// How many bytes after the first `stride` have the shape of the byte `stride` before them,
/// counted in whole blocks.
#[multiversion(targets("x86_64+avx2"))]
fn repeated_len(text: &[u8], stride: usize) -> usize {
    let (earlier, later) = (
        text.as_chunks::<BLOCK>().0,
        text[stride..].as_chunks::<BLOCK>().0,
    );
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

/// Codes that stand at equal distances in a text, already known to be well formed.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// Begins with the first code, and holds `count` strides and eight bytes from the last code.
    pub text: &'a [u8],
    pub stride: usize,
    pub count: usize,
    /// Fewer than the wheels, if the codes are padded.
    pub digits: usize,
    pub wheels: usize,
}

impl<'a> Run<'a> {
    #[inline]
    pub fn codes(self) -> impl Iterator<Item = Code> + use<'a> {
        let windows = self
            .text
            .array_windows()
            .step_by(self.stride)
            .take(self.count);
        windows.map(move |&bytes| {
            let digits =
                u64::from_le_bytes(bytes) << (8 * (8 - self.digits)) & 0x0f0f_0f0f_0f0f_0f0f;
            // Each product joins neighbours: digits into pairs, pairs into fours, fours into one.
            let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
            let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
            Code::at(
                (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32,
                self.wheels,
            )
        })
    }
}
