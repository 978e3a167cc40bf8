//! The fast path through the keys of objects. It has no rules of its own, and only caches what
//! `keys::pick` has said.
//!
//! Most keys can be dropped on their own: they have no say, and are not watched or hold no code. The others
//! make the object's *shape*, and a file has few of those:
//!
//! ```text
//! {"id": 7, "set": "front", "started": "May", "target": "0202"}    has the shape    set, target
//! ```

use foldhash::HashMap;

use super::keys::{self, Model, Values};
use super::plain::Scanner;
use crate::cli::input::batch::Span;
use crate::cli::input::limits::MIB;
use crate::cli::input::picks::Picks;
use crate::cli::input::report::Watch;
use crate::cli::input::rules::Rules;
use crate::cli::input::text::Cursor;

/// A file may have a new key in every object, so the cache is emptied once it has about this many bytes.
const MOST_BYTES: usize = MIB;
/// What a key takes beside its text.
const ENTRY_BYTES: usize = 64;

#[derive(Default)]
pub struct KeyCache {
    keys: Vec<Key>,
    /// The position of each among the `keys`, by its text with any escapes.
    positions: HashMap<Box<[u8]>, u32>,
    picks: HashMap<Vec<u32>, Picks>,
    bytes: usize,
    /// The shape of the object that is being scanned, and its value for each key of that.
    shape: Vec<u32>,
    values: Vec<Span>,
}

struct Key {
    name: String,
    kept: Kept,
}

/// When a key is a part of the shape.
#[derive(Clone, Copy)]
enum Kept {
    Always,
    IfItHoldsCodes(Watch),
    Never,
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
        let object = cursor.moved_to(scanner.at);
        self.shape.clear();
        self.values.clear();
        scanner.object(|key, value| {
            let position = self.positions.get(key).copied().or_else(|| self.add_key(key, rules))?;
            let is_kept = match self.keys[position as usize].kept {
                Kept::Always => true,
                Kept::IfItHoldsCodes(watch) => {
                    rules.holds_codes(&cursor.bytes[value.clone()], watch)
                }
                Kept::Never => false,
            };
            if is_kept {
                self.shape.push(position);
                self.values.push(Span::new(value));
            }
            Some(())
        })?;
        let picks = match self.picks.get(&self.shape) {
            Some(picks) => picks,
            None => {
                self.add_shape(model, rules)?;
                &self.picks[&self.shape]
            }
        };
        Values::of(picks, &self.values, &object, rules).ok()
    }

    #[cold]
    fn add_key(&mut self, written: &[u8], rules: &Rules<'_>) -> Option<u32> {
        let name: String = serde_json::from_slice(&[b"\"", written, b"\""].concat()).ok()?;
        let meaning = rules.meaning(name.as_bytes());
        let kept = match rules.strictest_watch(&meaning) {
            _ if rules.appends(meaning.name) => return None,
            _ if meaning.has_a_say() => Kept::Always,
            Some(watch) => Kept::IfItHoldsCodes(watch),
            None => Kept::Never,
        };
        self.reserve(ENTRY_BYTES + 2 * written.len())?;
        let position = self.keys.len() as u32;
        self.positions.insert(written.into(), position);
        self.keys.push(Key { name, kept });
        Some(position)
    }

    #[cold]
    fn add_shape(&mut self, model: Option<&Model>, rules: &Rules<'_>) -> Option<()> {
        let names = self.shape.iter().map(|&position| self.keys[position as usize].name.as_bytes());
        let picks = keys::pick(names.clone(), model, rules).ok()??;
        self.reserve(
            size_of::<Picks>() + names.map(|name| ENTRY_BYTES + name.len()).sum::<usize>(),
        )?;
        self.picks.insert(self.shape.clone(), picks);
        Some(())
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

/// A cache changes nothing that a parser gives, so it is no part of the parser's state.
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
