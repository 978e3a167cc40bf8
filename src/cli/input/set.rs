//! One set of deadends, with its start.

use std::collections::BTreeSet;

use super::cursor::Cursor;
use super::error::Error;
use super::json::Object;
use super::lists;
use super::rules::Rules;
use crate::{Code, Lock};

/// A lock as it was written, which is much smaller than a [`Lock`] of many wheels.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    pub start: Code,
    /// As indices, in the order of the text and with its repeats.
    pub deadends: Vec<u32>,
}

impl Set {
    /// Parses all of `cursor` as a JSON object with `deadends` and perhaps `start`. `more` takes
    /// whatever else is wanted from the object.
    pub(super) fn from_object<T>(
        cursor: Cursor<'_>,
        start: Code,
        rules: &Rules<'_>,
        more: impl Fn(&Object<'_>) -> Result<T, Error>,
    ) -> Result<(Set, T), Error> {
        let finish = |object: &Object<'_>, deadends| {
            let own_start =
                object.get("start")?.map(|value| object.code(value, rules)).transpose()?;
            Ok((
                Set { start: own_start.map_or(start, |index| rules.code(index)), deadends },
                more(object)?,
            ))
        };
        // The JSON parser spends most of its time on the deadends. If they are regular it gets a
        // 0 in their place, and only has to confirm that this is the value of that key.
        let quickly = || {
            let text = cursor.rest();
            let (open, close) = (memchr::memchr(b'[', text)?, memchr::memchr(b']', text)?);
            let deadends = lists::regular_array(text.get(open..=close)?, rules)?;
            let shortened = [&text[..open], b"0", &text[close + 1..]].concat();
            let object = Object::parse(Cursor::unplaced(&shortened)).ok()?;
            let value = object.cursor.range_of(object.require("deadends").ok()?);
            finish(&object, deadends).ok().filter(|_| value == (open..open + 1))
        };
        quickly().map_or_else(
            || {
                let object = Object::parse(cursor)?;
                let list = cursor.within(object.require("deadends")?);
                finish(&object, lists::read_whole(list, &Rules { appended: &[], ..*rules })?)
            },
            Ok,
        )
    }

    pub fn lock(&self) -> Lock {
        let mut lock = Lock::new(self.start);
        add_deadends(&mut lock, &self.deadends);
        lock
    }

    /// Whether both come to the same lock.
    pub fn is_same_lock(&self, other: &Set) -> bool {
        // Nearly all sets that differ show it here, before anything is sorted.
        let ends = |Set { start, deadends }: &Set| {
            (
                *start,
                deadends.iter().copied().fold(u32::MAX, u32::min),
                deadends.iter().copied().fold(0, u32::max),
            )
        };
        let sorted = |set: &Set| set.deadends.iter().copied().collect::<BTreeSet<u32>>();
        self == other || ends(self) == ends(other) && sorted(self) == sorted(other)
    }
}

/// Adds deadends that were read for the lock's number of wheels.
pub fn add_deadends(lock: &mut Lock, indices: &[u32]) {
    let wheels = lock.wheels();
    for &index in indices {
        let added = Code::from_index(index, wheels).and_then(|code| lock.add_deadend(code));
        added.expect("the index has no more digits than the wheels");
    }
}
