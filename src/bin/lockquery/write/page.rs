//! A buffer that is quick to write short pieces to.
//!
//! A copy of a fixed size is several times as quick as one of the exact length. So a copy may run
//! past what it means to write, and the next one overwrites the excess.

/// Up to seven bytes as one number, with the first lowest and their count highest. So
/// `0x03_00000000_0a3231` is `12` and a line feed.
pub type Piece = u64;

const PIECE: usize = size_of::<Piece>();
/// The most pieces that one call writes.
pub const GROUP: usize = 8;
/// The most that a pen touches beyond what it keeps.
const EXCESS: usize = (GROUP + 1) * PIECE;

#[derive(Default)]
pub struct Page {
    bytes: Vec<u8>,
    len: usize,
}

impl Page {
    /// One with this many bytes is written before more is added, as routes can be very long.
    pub const FULL: usize = 1536 * 1024;

    /// The text as a piece, if it is short enough.
    pub fn piece(text: &[u8]) -> Option<Piece> {
        let bytes = || text.iter().rfold(0, |piece, &byte| piece << 8 | Piece::from(byte));
        (text.len() < PIECE).then(|| bytes() | (text.len() as Piece) << 56)
    }

    pub fn text(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Lends the text, to add to it in any way.
    #[inline]
    pub fn add(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.bytes.truncate(self.len);
        write(&mut self.bytes);
        self.len = self.bytes.len();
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
    /// Copies all of `text`, and keeps its first `len` bytes.
    #[inline(always)]
    pub fn put(&mut self, text: &[u8], len: usize) {
        self.bytes[self.len..self.len + text.len()].copy_from_slice(text);
        self.len += len;
    }

    #[inline(always)]
    pub fn put_pieces<const N: usize>(&mut self, pieces: [Piece; N]) {
        let window = &mut self.bytes[self.len..self.len + EXCESS];
        let mut len = 0;
        for piece in pieces {
            // The remainder changes nothing, but spares a bounds check.
            window[len % (GROUP * PIECE)..][..PIECE].copy_from_slice(&piece.to_le_bytes());
            len += (piece >> 56) as usize;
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
            pen.put_pieces([super::Page::piece(b"1234567").unwrap(); super::GROUP]);
        });
        page.add(|text| text.push(b'!'));
        assert_eq!(page.text(), format!("0202{}!", "1234567".repeat(8)).as_bytes());
    }
}
