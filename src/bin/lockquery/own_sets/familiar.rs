//! The sets that a thread has answered for before. Nothing is left to be said about them, and each
//! has a table, so their rows need only a look-up.

use foldhash::HashMap;
use locktable::cli::input::{NameSyntax, Span};
use locktable::{Source, Table};

/// A cell of fewer bytes than this is its own key.
const SHORT: usize = 32;

/// A short cell as it was written, filled up with zeros, and last its length. With names of mixed
/// lengths, this is found several times as fast as text, since nothing branches on the length.
type ShortKey = (u128, u128);

/// For each length, the bits of a [`ShortKey`] that hold text.
static MASKS: [[u128; 2]; SHORT] = {
    let mut masks = [[0; 2]; SHORT];
    let mut len = 1;
    while len < SHORT {
        masks[len] = masks[len - 1];
        masks[len][(len - 1) / 16] |= 0xff << (8 * ((len - 1) % 16));
        len += 1;
    }
    masks
};

#[derive(Clone, Copy)]
pub struct Answers {
    pub table: Table<'static>,
    pub source: Source,
}

pub struct Familiar {
    syntax: NameSyntax,
    by_short_cell: HashMap<ShortKey, Answers>,
    by_name: HashMap<Box<[u8]>, Answers>,
}

impl Familiar {
    pub fn new(syntax: NameSyntax) -> Familiar {
        Familiar { syntax, by_short_cell: HashMap::default(), by_name: HashMap::default() }
    }

    /// The set that a `cell` of the text names.
    #[inline(always)]
    pub fn get(&self, cell: Span, text: &[u8]) -> Option<&Answers> {
        match short_key(cell, text) {
            Some(key) => self.by_short_cell.get(&key),
            None => self.by_name.get(&*self.syntax.read(cell.of(text))),
        }
    }

    pub fn add(&mut self, cell: Span, text: &[u8], answers: Answers) {
        match short_key(cell, text) {
            Some(key) => self.by_short_cell.insert(key, answers),
            None => self.by_name.insert(self.syntax.read(cell.of(text)).into(), answers),
        };
    }
}

/// There is none for a long cell, nor for one at the very end of the text.
#[inline(always)]
fn short_key(cell: Span, text: &[u8]) -> Option<ShortKey> {
    let len = cell.range().len();
    let mask = MASKS.get(len)?;
    let (halves, _) = text.get(cell.range().start..)?.first_chunk::<SHORT>()?.as_chunks();
    let [low, high] = [0, 1].map(|half| u128::from_le_bytes(halves[half]) & mask[half]);
    Some((low, high | (len as u128) << 120))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_depends_on_all_of_its_cell_and_on_nothing_else() {
        let key = |text: &[u8], len: usize| short_key(Span { start: 0, end: len as u32 }, text);
        for len in 0..SHORT {
            for at in 0..SHORT {
                let mut other = [0; SHORT];
                other[at] = 0x80;
                assert_eq!(key(&[0; SHORT], len) == key(&other, len), at >= len);
                assert_eq!(key(&[0; SHORT], len) == key(&[0; SHORT], at), at == len);
            }
        }
        assert_eq!(key(&[0; 2 * SHORT], SHORT), None);
    }
}
