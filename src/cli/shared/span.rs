//! A range that takes half the memory, as there is one for each row.

use std::ops::Range;

/// Where something lies in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub fn new(range: Range<usize>) -> Span {
        // No batch of rows, and no cell, comes near 4 GiB.
        Span { start: range.start as u32, end: range.end as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Its part of the `text`.
    #[inline]
    pub fn of(self, text: &[u8]) -> &[u8] {
        &text[self.range()]
    }
}
