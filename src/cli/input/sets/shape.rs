//! The fast path through rows of sets in JSON: objects with the keys of the one before them.

use crate::cli::input::batch::{Batch, Span};
use crate::cli::input::columns::{Pick, SetKeys};
use crate::cli::input::json::{Object, Scanner};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::Cursor;

/// The keys of a row that the real parser has read, in their order.
///
/// Another object with one code means the same by its keys if it has all those that were picked. It may
/// lack any of the others, since they lost to these.
pub struct Shape {
    keys: Vec<(Box<[u8]>, Holds)>,
    picked_count: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Deadend,
    Name,
    Start,
    Nothing,
}

impl Shape {
    pub fn of(row: &Object<'_>, picked: &SetKeys) -> Shape {
        let holds = |position| {
            let is = |pick: Option<Pick>| pick.is_some_and(|pick| pick.position == position);
            match position {
                _ if is(Some(picked.deadends)) => Holds::Deadend,
                _ if is(picked.name) => Holds::Name,
                _ if is(picked.start) => Holds::Start,
                _ => Holds::Nothing,
            }
        };
        let keys = row.keys().enumerate().map(|(at, key)| (key.as_bytes().into(), holds(at)));
        // If two picks share a key, no row comes to this count, and each takes the slow path.
        let picked_count = 1 + picked.name.iter().chain(&picked.start).count();
        Shape { keys: keys.collect(), picked_count }
    }

    /// Adds the rows of this shape that come next, and moves the cursor over them.
    pub fn take_rows(&self, cursor: &mut Cursor<'_>, rules: &Rules<'_>, rows: &mut Batch) {
        while let Some(end) = self.take_row(cursor, rules, rows) {
            cursor.at = end;
        }
    }

    /// Adds the next row if it has this shape and one code, and gives the offset where it ends.
    #[inline(always)]
    fn take_row(&self, cursor: &Cursor<'_>, rules: &Rules<'_>, rows: &mut Batch) -> Option<usize> {
        let is_gap = |byte: &u8| matches!(byte, b'\n' | b'\r' | b',' | b' ' | b'\t');
        let begin = cursor.at + cursor.rest().iter().position(|byte| !is_gap(byte))?;

        let mut keys = self.keys.iter();
        let mut values = [Span::default(); 4];
        let mut picked_count = 0;
        let mut scanner = Scanner::new(cursor.bytes, begin);
        scanner.object(|key, value| {
            let &(_, holds) = keys.find(|(known, _)| **known == *key)?;
            values[holds as usize] = Span::new(value);
            picked_count += usize::from(holds != Holds::Nothing);
            Some(())
        })?;
        let [deadend, name, start, _] = values;
        let index = rules.parse_maybe_quoted(deadend.of(cursor.bytes))?;
        if picked_count != self.picked_count {
            return None;
        }
        rows.indices.push(index);
        rows.sets.push(name);
        if start != Span::default() {
            rows.starts.resize(rows.indices.len() - 1, Span::default());
            rows.starts.push(start);
        }
        Some(scanner.at)
    }
}
