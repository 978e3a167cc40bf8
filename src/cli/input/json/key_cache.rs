//! The fast path through the keys of objects. It has no rules of its own, and only caches what
//! `keys::pick` has said.
//!
//! Only a key that could be picked matters, or a watched one that holds a code. Those keys are the object's
//! *shape*, and a file has few shapes:
//!
//! ```text
//! {"id": 7, "set": "front", "started": "May", "target": "0202"}    has the shape    set, target
//! ```
//!
//! A nested key is looked up, by its path, only if its value holds codes.
//!
//! Most files also repeat one order of keys. So the text that first came after a key's value is tried before
//! anything is scanned or looked up: here `, "set":` after `id`.

use std::iter;

use arrayvec::ArrayVec;
use foldhash::HashMap;
use wide::u8x32;

use super::keys::{self, Key, Model, Values};
use super::plain::{Path, Scanner};
use crate::cli::input::batch::Span;
use crate::cli::input::limits::MIB;
use crate::cli::input::picks::Picks;
use crate::cli::input::report::Sign;
use crate::cli::input::rules::{Role, Rules};
use crate::cli::input::text::Cursor;
use crate::cli::shared::{ByCell, padded};

/// A file may have a new key in every object, so the cache is emptied once it has about this many bytes.
const MOST_BYTES: usize = 2 * MIB;
/// What a key takes beside its text.
const ENTRY_BYTES: usize = 160;
/// An object with more keys in its shape is left to the real parser. So the positions of all fit in a `u128`.
const SHAPE_LEN: usize = 8;
const _: () = assert!(MOST_BYTES / ENTRY_BYTES < u16::MAX as usize);
/// A guess that misses costs about as much time as this many hits save.
const COST_OF_MISS: i64 = 3;
const FIRST_TRUST: i64 = 16 * COST_OF_MISS;

#[derive(Default)]
pub struct KeyCache {
    keys: Vec<Entry>,
    /// The position of each among the `keys`, by its text with any escapes.
    positions: ByCell<u16>,
    /// How an object is likely to begin.
    first: Option<Guess>,
    /// By the shape.
    picks: HashMap<u128, Picks>,
    bytes: usize,
    /// Room for the text that a nested key is cached by.
    path: Vec<u8>,
}

struct Entry {
    key: Key,
    kept: Kept,
    /// What is likely to come after its value.
    next: Option<Guess>,
}

/// A text that the scanner has accepted before, from a brace or a comma to a colon.
struct Guess {
    /// As much as there is room for. A longer text never matches.
    text: [u8; 32],
    len: usize,
    spans_lines: bool,
    /// That of the key in it.
    position: u16,
    /// It grows with each hit. Once misses have used it up, trying would cost more than it saves.
    trust: i64,
}

/// When a key is a part of the shape.
#[derive(Clone, Copy)]
enum Kept {
    Always,
    IfItHoldsCodes(Sign),
    Never,
}

/// The keys of one object that matter, and their values.
#[derive(Default)]
struct Shape {
    positions: ArrayVec<u16, SHAPE_LEN>,
    values: ArrayVec<Span, SHAPE_LEN>,
}

impl Shape {
    #[inline(always)]
    fn push(&mut self, position: u16, value: Span) -> Option<()> {
        self.positions.try_push(position).ok()?;
        self.values.push(value);
        Some(())
    }

    #[inline(always)]
    fn packed(&self) -> u128 {
        self.positions
            .iter()
            .fold(0, |packed, &position| packed << u16::BITS | u128::from(position + 1))
    }
}

impl KeyCache {
    /// Moves over the object at the `scanner` and gives its values, unless anything about it is unusual.
    #[inline(always)]
    pub fn scan(
        &mut self,
        scanner: &mut Scanner<'_>,
        cursor: &Cursor<'_>,
        model: Option<&Model>,
        rules: &Rules<'_>,
    ) -> Option<Values> {
        let (text, watches_nested) = (cursor.bytes, rules.role() == Role::Deadends);
        let mut shape = Shape::default();
        let mut previous = None;
        while let Some(position) = self.next_key(previous, scanner, text, rules)? {
            let value = match watches_nested && scanner.is_at_bracket() {
                true => self.scan_nested(position, scanner, text, &mut shape, rules)?,
                false => scanner.next_value(&mut |_: &Path<'_>, _| Some(()))?,
            };
            let is_kept = match self.keys[usize::from(position)].kept {
                Kept::Always => true,
                Kept::IfItHoldsCodes(sign) => rules.holds_codes_at(text, value.range(), sign),
                Kept::Never => false,
            };
            if is_kept {
                shape.push(position, value)?;
            }
            previous = Some(position);
        }
        let picks = match self.picks.get(&shape.packed()) {
            Some(picks) => picks,
            None => self.add_shape(&shape, model, rules)?,
        };
        keys::check(picks, &shape.values, cursor, rules).ok()?;
        Some(Values::of(picks, &shape.values))
    }

    /// Moves over the value of the `root`, and adds to the `shape` the watched keys in it that hold codes.
    #[inline(never)]
    fn scan_nested(
        &mut self,
        root: u16,
        scanner: &mut Scanner<'_>,
        text: &[u8],
        shape: &mut Shape,
        rules: &Rules<'_>,
    ) -> Option<Span> {
        scanner.next_value(&mut |path: &Path<'_>, value: Span| {
            if !rules.holds_codes_at(text, value.range(), Sign::Code) {
                return Some(());
            }
            let position = self.nested_key(root, path, text, rules)?;
            // An array may have it in each of its objects.
            let is_new = !shape.positions.contains(&position);
            match self.keys[usize::from(position)].kept {
                Kept::IfItHoldsCodes(_) if is_new => shape.push(position, value),
                _ => Some(()),
            }
        })
    }

    /// Moves over the key after the `previous` one, as [`Scanner::next_key`] does, and gives its position.
    #[inline(always)]
    fn next_key(
        &mut self,
        previous: Option<u16>,
        scanner: &mut Scanner<'_>,
        text: &[u8],
        rules: &Rules<'_>,
    ) -> Option<Option<u16>> {
        let start = scanner.at;
        if let Some(guess) = self.guess_after(previous).as_mut().filter(|guess| guess.trust > 0) {
            let equal = scanner.ahead(u8x32::from_array).simd_eq(u8x32::from_array(guess.text));
            if equal.to_bitmask().trailing_ones() as usize >= guess.len {
                guess.trust += 1;
                scanner.at += guess.len;
                scanner.spans_lines |= guess.spans_lines;
                return Some(Some(guess.position));
            }
            guess.trust -= COST_OF_MISS;
        }
        let Some(key) = scanner.next_key(previous.is_none())? else {
            return Some(None);
        };
        let position = match self.positions.get(key, text) {
            Some(&position) => position,
            None => self.add_key(Key::new(decoded(key.of(text))?), key.of(text), rules)?,
        };
        self.guess_after(previous).get_or_insert_with(|| {
            let text = &text[start..scanner.at];
            let spans_lines = memchr::memchr2(b'\n', b'\r', text).is_some();
            Guess { text: padded(text), len: text.len(), spans_lines, position, trust: FIRST_TRUST }
        });
        Some(Some(position))
    }

    #[inline(always)]
    fn guess_after(&mut self, previous: Option<u16>) -> &mut Option<Guess> {
        match previous {
            Some(position) => &mut self.keys[usize::from(position)].next,
            None => &mut self.first,
        }
    }

    /// The position of the key at this `path` inside the value of the `root`.
    #[inline(never)]
    fn nested_key(
        &mut self,
        root: u16,
        path: &Path<'_>,
        text: &[u8],
        rules: &Rules<'_>,
    ) -> Option<u16> {
        let names =
            || iter::successors(Some(path), |path| path.outer).map(|path| path.key.of(text));
        // No key has a bare quote, so this text is like none of the object's own.
        self.path.clear();
        self.path.push(b'"');
        self.path.extend(root.to_le_bytes());
        for name in names() {
            self.path.extend(name);
            self.path.push(b'"');
        }
        if let Some(&position) = self.positions.get(Span::new(0..self.path.len()), &self.path) {
            return Some(position);
        }
        let names: Vec<String> = names().map(decoded).collect::<Option<_>>()?;
        let key = names
            .iter()
            .rfold(self.keys[usize::from(root)].key.clone(), |key, name| key.join(name));
        self.add_key(key, &self.path.clone(), rules)
    }

    /// Adds a `key` that is `written` so.
    #[cold]
    fn add_key(&mut self, key: Key, written: &[u8], rules: &Rules<'_>) -> Option<u16> {
        let meaning = key.meaning(rules);
        let kept = match rules.strictest_sign(&meaning) {
            _ if meaning.root.is_none() && rules.appends(meaning.name) => return None,
            _ if meaning.has_a_say() => Kept::Always,
            Some(sign) => Kept::IfItHoldsCodes(sign),
            None => Kept::Never,
        };
        self.reserve(ENTRY_BYTES + written.len() + key.path().len())?;
        let position = self.keys.len() as u16;
        self.positions.insert(Span::new(0..written.len()), written, position);
        self.keys.push(Entry { key, kept, next: None });
        Some(position)
    }

    #[cold]
    fn add_shape(
        &mut self,
        shape: &Shape,
        model: Option<&Model>,
        rules: &Rules<'_>,
    ) -> Option<&Picks> {
        let meanings = shape
            .positions
            .iter()
            .map(|&position| self.keys[usize::from(position)].key.meaning(rules));
        let picks = keys::pick(meanings.collect(), model, rules).ok()??;
        self.reserve(ENTRY_BYTES * shape.positions.len())?;
        Some(self.picks.entry(shape.packed()).or_insert(picks))
    }

    /// Counts so many more `bytes`. If there is no room for them, it empties the cache and fails.
    fn reserve(&mut self, bytes: usize) -> Option<()> {
        self.bytes += bytes;
        if self.bytes > MOST_BYTES {
            *self = KeyCache::default();
            return None;
        }
        Some(())
    }
}

/// The key that is `written` so between its quotes.
fn decoded(written: &[u8]) -> Option<String> {
    serde_json::from_slice(&[b"\"", written, b"\""].concat()).ok()
}

/// A cache changes nothing that a parser gives, so it is no part of the parser's state, nor of its copy.
impl PartialEq for KeyCache {
    fn eq(&self, _: &KeyCache) -> bool {
        true
    }
}

impl Clone for KeyCache {
    fn clone(&self) -> KeyCache {
        KeyCache::default()
    }
}
