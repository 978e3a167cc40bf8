//! What stands around the digits in a cell, such as the `="` and `"` of `="0201"`, or the `.0` of `201.0`.
//!
//! The real parser cares whether a byte is a digit, but never which. So once it has found a code in a
//! cell, the same affixes around other digits are another code.

use std::ops::Range;

use crate::cli::input::rules::ZERO_FRACTION;
use crate::cli::input::text::digits::{self, EIGHT, load_at};

#[derive(Clone, Copy)]
pub struct Affixes {
    before: Part,
    after: Part,
    /// The number of digits in the first cell. The affixes might forbid padding any fewer.
    fewest_digits: usize,
}

/// Up to eight bytes, to be compared as one number.
#[derive(Clone, Copy)]
struct Part {
    bytes: u64,
    mask: u64,
    len: usize,
}

impl Affixes {
    /// The affixes of a `cell` in which the real parser has found the code with this `index`.
    pub fn of(cell: &[u8], index: u32) -> Option<Affixes> {
        let start = cell.iter().position(u8::is_ascii_digit)?;
        let end = start + cell[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let code = &cell[start..end];
        let rest = cell[end..].strip_prefix(ZERO_FRACTION).unwrap_or(&cell[end..]);
        let has_affixes = !rest.iter().any(u8::is_ascii_digit) && code.len() < cell.len();
        if !has_affixes || code.len() > EIGHT || digits::value(code) != index {
            return None;
        }
        let (before, after) = (Part::new(&cell[..start])?, Part::new(&cell[end..])?);
        Some(Affixes { before, after, fewest_digits: code.len() })
    }

    /// What lies between the affixes, if a `cell` of the text has them.
    #[inline(always)]
    pub fn within(&self, text: &[u8], cell: Range<usize>) -> Option<Range<usize>> {
        let Affixes { before, after, fewest_digits } = *self;
        let has_affixes = cell.len() >= before.len + fewest_digits + after.len
            && before.is_at(text, cell.start)
            && after.is_at(text, cell.end - after.len);
        has_affixes.then(|| cell.start + before.len..cell.end - after.len)
    }
}

impl Part {
    fn new(text: &[u8]) -> Option<Part> {
        let bytes = text.iter().rfold(0, |bytes, &byte| bytes << 8 | u64::from(byte));
        let mask = text.iter().fold(0, |mask, _| mask << 8 | 0xff);
        (text.len() <= EIGHT).then_some(Part { bytes, mask, len: text.len() })
    }

    #[inline(always)]
    fn is_at(self, text: &[u8], at: usize) -> bool {
        load_at(text, at) & self.mask == self.bytes
    }
}
