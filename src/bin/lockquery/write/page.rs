//! A buffer that is quick to write short pieces to.
//!
//! A copy of a fixed size is several times as quick as one of the exact length. So a piece may run
//! past what it means to write, and the next one overwrites the excess.

const WORD: usize = size_of::<u64>();
/// The most words that one call writes.
pub const GROUP: usize = 8;
/// The most that a pen touches beyond what it keeps.
const EXCESS: usize = (GROUP + 1) * WORD;

#[derive(Default)]
pub struct Page {
    bytes: Vec<u8>,
    len: usize,
}

impl Page {
    pub fn text(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn push(&mut self, text: &[u8]) {
        self.write(text.len(), |pen| pen.put(text, text.len()));
    }

    /// Lends a pen that may keep up to `room` bytes.
    #[inline(always)]
    pub fn write(&mut self, room: usize, write: impl FnOnce(&mut Pen<'_>)) {
        self.bytes.resize(self.bytes.len().max(self.len + room + EXCESS), 0);
        let mut pen = Pen { bytes: &mut self.bytes, len: self.len };
        write(&mut pen);
        self.len = pen.len;
    }
}

pub struct Pen<'a> {
    bytes: &'a mut [u8],
    len: usize,
}

impl Pen<'_> {
    /// Copies all of `piece`, and keeps its first `len` bytes.
    #[inline(always)]
    pub fn put(&mut self, piece: &[u8], len: usize) {
        self.bytes[self.len..self.len + piece.len()].copy_from_slice(piece);
        self.len += len;
    }

    /// Writes pieces of up to seven bytes. Each is a word with its first byte lowest and its length
    /// highest, so `0x03_00000000_0a3231` is `12` and a line feed.
    #[inline(always)]
    pub fn put_words<const N: usize>(&mut self, words: [u64; N]) {
        let (window, mut len) = (&mut self.bytes[self.len..self.len + EXCESS], 0);
        for word in words {
            // The remainder changes nothing, but spares a bounds check.
            window[len % (GROUP * WORD)..][..WORD].copy_from_slice(&word.to_le_bytes());
            len += (word >> 56) as usize;
        }
        self.len += len;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_is_meant_stays() {
        let mut page = super::Page::default();
        page.write(60, |pen| {
            pen.put(b"0202....", 4);
            pen.put_words([u64::from_le_bytes(*b"1234567\x07"); super::GROUP]);
        });
        page.push(b"!");
        assert_eq!(page.text(), format!("0202{}!", "1234567".repeat(8)).as_bytes());
    }
}
