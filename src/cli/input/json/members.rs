//! Those members of one object whose keys mean something.

use super::Object;
use crate::cli::input::columns::{Meaning, Pick, Picks};
use crate::cli::input::report::{Error, Kind};
use crate::cli::input::rules::Rules;
use crate::cli::input::syntax::CellSyntax;
use crate::cli::input::text::Cursor;

/// A file may have a new key in every object, so the cache is emptied once it has this many.
const MOST_KEYS: usize = 256;

/// What has been worked out for each key, as the same few come in every object.
#[derive(Clone)]
pub struct KeyCache<T> {
    entries: Vec<(Box<[u8]>, T)>,
    /// For each [`hash`], the entry that it last led to.
    hints: Box<[u8; 256]>,
}

impl<T: Copy> KeyCache<T> {
    #[inline(always)]
    pub fn get(&mut self, key: &[u8], work_out: impl FnOnce() -> T) -> T {
        match self.entries.get(usize::from(self.hints[hash(key)])) {
            Some((known, value)) if **known == *key => *value,
            _ => {
                let at = self.search(key, work_out);
                self.hints[hash(key)] = at as u8;
                self.entries[at].1
            }
        }
    }

    #[inline(never)]
    fn search(&mut self, key: &[u8], work_out: impl FnOnce() -> T) -> usize {
        self.entries.iter().position(|(known, _)| **known == *key).unwrap_or_else(|| {
            if self.entries.len() == MOST_KEYS {
                self.entries.clear();
            }
            self.entries.push((key.into(), work_out()));
            self.entries.len() - 1
        })
    }
}

/// It tells most keys of one file apart, and has no branch that their order could upset.
#[inline(always)]
fn hash(key: &[u8]) -> usize {
    let byte = |byte: Option<&u8>| usize::from(*byte.unwrap_or(&0));
    (key.len() * 37 + byte(key.first()) * 11 + byte(key.last())) % 256
}

impl<T> Default for KeyCache<T> {
    fn default() -> KeyCache<T> {
        KeyCache { entries: Vec::new(), hints: Box::new([0; 256]) }
    }
}

/// A cache changes nothing that a parser gives, so it is no part of the parser's state.
impl<T> PartialEq for KeyCache<T> {
    fn eq(&self, _: &KeyCache<T>) -> bool {
        true
    }
}

#[derive(Default)]
pub struct Members<'a> {
    pub meanings: Vec<Meaning>,
    /// Beside each meaning, the key and the text of its value.
    written: Vec<(&'a [u8], &'a [u8])>,
}

impl<'a> Members<'a> {
    pub fn of(
        object: &'a Object<'_>,
        cache: &mut KeyCache<Meaning>,
        rules: &Rules<'_>,
    ) -> Members<'a> {
        let mut members = Members::default();
        object.members().for_each(|(key, value)| members.push(key.as_bytes(), value, cache, rules));
        members
    }

    #[inline(always)]
    pub fn push(
        &mut self,
        key: &'a [u8],
        value: &'a [u8],
        cache: &mut KeyCache<Meaning>,
        rules: &Rules<'_>,
    ) {
        let meaning = cache.get(key, || rules.meaning(key));
        if !meaning.is_nothing() {
            self.meanings.push(meaning);
            self.written.push((key, value));
        }
    }

    pub fn clear(&mut self) {
        self.meanings.clear();
        self.written.clear();
    }

    pub fn position(&self, key: &str) -> Option<usize> {
        self.written.iter().position(|&(found, _)| found == key.as_bytes())
    }

    #[inline]
    pub fn value(&self, pick: Pick) -> &'a [u8] {
        self.written[pick.position].1
    }

    /// The start that the object gives, if it does. The cursor sees its text.
    pub fn start(
        &self,
        picks: Picks,
        cursor: &Cursor<'_>,
        rules: &Rules<'_>,
    ) -> Result<Option<u32>, Error> {
        let Some(value) = picks.start.map(|key| self.value(key)) else {
            return Ok(None);
        };
        CellSyntax::Json.start(value, rules, || cursor.within(value).here())
    }

    /// Fails if a watched key holds codes. The cursor sees the object's text.
    #[inline(always)]
    pub fn expect_no_watched_codes(
        &self,
        picks: Picks,
        cursor: &Cursor<'_>,
        rules: &Rules<'_>,
    ) -> Result<(), Error> {
        for (position, watch) in rules.watched(picks, &self.meanings) {
            let (key, value) = self.written[position];
            if rules.holds_codes(value) {
                let place = cursor.within(value).here();
                return Err(place.error(Kind::watched(key, watch), CellSyntax::Json.content(value)));
            }
        }
        Ok(())
    }
}
