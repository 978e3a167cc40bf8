//! Memory that text is read into.

use std::ops::Range;

use crate::cli::input::limits::KIB;

/// The system copies several times as fast to an address that is a multiple of this.
const CACHE_LINE: usize = 64;
/// Room for what a parser usually leaves over, so that the buffer seldom grows.
const SPARE: usize = 4 * KIB;

#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    /// The part that has been read, and is still needed.
    pub held: Range<usize>,
}

impl Buffer {
    /// All the bytes up to the end of those that are held, so that `held` indexes them.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.held.end]
    }

    pub fn held_bytes(&self) -> &[u8] {
        &self.bytes[self.held.clone()]
    }

    /// Holds `text`, and nothing else.
    pub fn replace(&mut self, text: &[u8]) {
        self.held.start = self.held.end;
        self.space(text.len()).copy_from_slice(text);
        self.held.end += text.len();
    }

    /// Room for `len` bytes right after the held ones, which may have to move for that.
    pub fn space(&mut self, len: usize) -> &mut [u8] {
        if self.bytes.len() < self.held.end + len {
            let held_len = self.held.len();
            if self.bytes.len() < CACHE_LINE + held_len + len {
                // Doubling keeps the time linear for a long case.
                let mut larger = vec![0; CACHE_LINE + 2 * held_len + len + SPARE];
                larger[..held_len].copy_from_slice(self.held_bytes());
                *self = Buffer { bytes: larger, held: 0..held_len };
            }
            let start = self.bytes[held_len..].as_ptr().align_offset(CACHE_LINE);
            self.bytes.copy_within(self.held.clone(), start);
            self.held = start..start + held_len;
        }
        &mut self.bytes[self.held.end..][..len]
    }
}
