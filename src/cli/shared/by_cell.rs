//! A map whose keys are the bytes of cells, which are found far more quickly than a name is made of them.

use std::hash::BuildHasher;
use std::{array, slice};

use foldhash::HashMap;
use hashbrown::HashTable;
use prefetch_index::prefetch_index;

use super::padded::padded;
use super::span::Span;

/// A cell of fewer bytes than this is its own key. That holds a UUID in quotes. With any more, an entry
/// of `lockquery` would grow by a third.
const SHORT: usize = 40;
const WORDS: usize = SHORT / 8;
/// So many entries need no prefetch.
const STAY_IN_CACHE: usize = 1024;

/// A short cell as it was written, filled up with zeros, and last its length. With names of mixed
/// lengths, this is found several times as fast as text, since nothing branches on the length.
///
/// It is a tuple because an array would be compared and hashed as a slice of any length.
type ShortKey = (u64, u64, u64, u64, u64);

/// For each length, the bits of a [`ShortKey`] that hold text.
static MASKS: [[u64; WORDS]; SHORT] = {
    let mut masks = [[0; WORDS]; SHORT];
    let mut len = 1;
    while len < SHORT {
        masks[len] = masks[len - 1];
        masks[len][(len - 1) / 8] |= 0xff << (8 * ((len - 1) % 8));
        len += 1;
    }
    masks
};

/// A map from cells, as they were written.
pub struct ByCell<V> {
    short: HashTable<Entry<V>>,
    others: HashMap<Box<[u8]>, V>,
    long_bytes: usize,
}

/// Aligned so that it lies on as few cache lines as its size allows.
#[repr(C, align(32))]
struct Entry<V> {
    key: ShortKey,
    value: V,
}

impl<V> ByCell<V> {
    #[inline(always)]
    pub fn get(&self, cell: Span, text: &[u8]) -> Option<&V> {
        match short_key(cell, text) {
            Some(key) => Some(&self.short.find(self.hash(key), |entry| entry.key == key)?.value),
            None => self.others.get(cell.of(text)),
        }
    }

    /// The values of the `cells`, up to the first that has none.
    ///
    /// Thousands of entries don't stay in the processor's cache. So it first prefetches the entry that each cell's
    /// hash most likely leads to, and only then reads them.
    #[inline(never)]
    pub fn get_many(&self, cells: &[Span], text: &[u8]) -> Vec<&V> {
        let mut values = Vec::with_capacity(cells.len());
        if self.short.len() <= STAY_IN_CACHE {
            values.extend(cells.iter().map_while(|&cell| self.get(cell, text)));
            return values;
        }
        let mut guesses = Vec::with_capacity(cells.len());
        guesses.extend(cells.iter().map_while(|&cell| match short_key(cell, text) {
            Some(key) => self.short.find(self.hash(key), |_| true).map(Entry::prefetch).map(Some),
            None => Some(None),
        }));
        values.extend(guesses.iter().zip(cells).map_while(|(guess, &cell)| match guess {
            Some(entry) if Some(entry.key) == short_key(cell, text) => Some(&entry.value),
            _ => self.get(cell, text),
        }));
        values
    }

    pub fn count(&self) -> usize {
        self.short.len() + self.others.len()
    }

    /// The bytes of the cells that are not their own key.
    pub fn long_bytes(&self) -> usize {
        self.long_bytes
    }

    /// Adds a cell that it hasn't got.
    pub fn insert(&mut self, cell: Span, text: &[u8], value: V) {
        let Some(key) = short_key(cell, text) else {
            self.long_bytes += cell.range().len();
            self.others.insert(cell.of(text).into(), value);
            return;
        };
        let hash_of = |entry: &Entry<V>| self.others.hasher().hash_one(entry.key);
        let entry = Entry { key, value };
        self.short.insert_unique(hash_of(&entry), entry, hash_of);
    }

    #[inline(always)]
    fn hash(&self, key: ShortKey) -> u64 {
        self.others.hasher().hash_one(key)
    }
}

impl<V> Default for ByCell<V> {
    fn default() -> ByCell<V> {
        ByCell { short: HashTable::new(), others: HashMap::default(), long_bytes: 0 }
    }
}

impl<V> Entry<V> {
    /// Prefetches the cache lines of its first and its last word.
    #[inline(always)]
    fn prefetch(&self) -> &Entry<V> {
        prefetch_index(slice::from_ref(&self.key.0), 0);
        prefetch_index(slice::from_ref(&self.key.0), size_of::<Self>() / 8 - 1);
        self
    }
}

/// How many `cells` in a row have the short key of the first. A long first cell gives 1.
#[inline(always)]
pub fn run_len(cells: &[Span], text: &[u8]) -> usize {
    let first = short_key(cells[0], text);
    let is_like_first = |&&cell: &&Span| first.is_some() && short_key(cell, text) == first;
    1 + cells[1..].iter().take_while(is_like_first).count()
}

/// The key of a cell, unless that is long.
#[inline(always)]
fn short_key(cell: Span, text: &[u8]) -> Option<ShortKey> {
    let len = cell.range().len();
    let mask = MASKS.get(len)?;
    let key_in = |bytes: &[u8; SHORT]| {
        let (words, _) = bytes.as_chunks();
        let mut key: [u64; WORDS] = array::from_fn(|at| u64::from_le_bytes(words[at]) & mask[at]);
        key[WORDS - 1] |= (len as u64) << 56;
        key.into()
    };
    let rest = &text[cell.range().start..];
    Some(rest.first_chunk().map_or_else(|| key_in(&padded(rest)), key_in))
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

    #[test]
    fn a_cell_is_found_however_much_text_follows_it() {
        let (cell, text) = (Span::new(0..5), format!("front{}", ",".repeat(SHORT)));
        for (stored, asked) in [("front", &*text), (&*text, "front")] {
            let mut map = ByCell::default();
            map.insert(cell, stored.as_bytes(), 7);
            assert_eq!(map.get(cell, asked.as_bytes()), Some(&7));
        }
    }

    /// Among so many, some hashes lead to another's entry first.
    #[test]
    fn many_cells_of_any_length_each_get_their_own_value() {
        let mut text = String::new();
        let cells = Vec::from_iter((0..5000).map(|number| {
            let start = text.len();
            text += &format!("{number:0width$}", width = 4 + number % SHORT);
            Span::new(start..text.len())
        }));
        let mut map = ByCell::default();
        for (number, &cell) in cells.iter().enumerate().filter(|&(number, _)| number != 4990) {
            map.insert(cell, text.as_bytes(), number);
        }
        assert!(map.get_many(&cells, text.as_bytes()).into_iter().copied().eq(0..4990));
    }
}
