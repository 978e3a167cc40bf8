//! Knowing a cell by its bytes, which is far quicker than making a name of it.

use foldhash::HashMap;

use crate::cli::input::batch::Span;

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

/// A map from cells, as they were written.
pub struct ByCell<V> {
    short: HashMap<ShortKey, V>,
    others: HashMap<Box<[u8]>, V>,
}

impl<V> ByCell<V> {
    #[inline(always)]
    pub fn get(&self, cell: Span, text: &[u8]) -> Option<&V> {
        match short_key(cell, text) {
            Some(key) => self.short.get(&key),
            None => self.others.get(cell.of(text)),
        }
    }

    pub fn count(&self) -> usize {
        self.short.len() + self.others.len()
    }

    pub fn insert(&mut self, cell: Span, text: &[u8], value: V) {
        match short_key(cell, text) {
            Some(key) => self.short.insert(key, value),
            None => self.others.insert(cell.of(text).into(), value),
        };
    }
}

impl<V> Default for ByCell<V> {
    fn default() -> ByCell<V> {
        ByCell { short: HashMap::default(), others: HashMap::default() }
    }
}

/// How many of the `cells` are known at a glance to be like the first, which counts too.
#[inline(always)]
pub(super) fn run_len(cells: &[Span], text: &[u8]) -> usize {
    let first = short_key(cells[0], text);
    let is_like_first = |&&cell: &&Span| first.is_some() && short_key(cell, text) == first;
    1 + cells[1..].iter().take_while(is_like_first).count()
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
