//! What the rows of one set come to.

use std::mem;

use super::name::trim;
use crate::{Code, Lock};

/// The deadends and the start that a set's rows have given so far, as indices. `P` tells where a row
/// stands.
pub struct Group<P> {
    pub deadends: Vec<u32>,
    pub start: Option<u32>,
    /// Its only row, if that has no deadend. Such a row stands for the empty set. Beside other rows it
    /// is more likely a cell that has lost its code.
    pub blank_row: Option<P>,
    has_rows: bool,
}

impl<P> Group<P> {
    /// Takes a row that is not blank, though its list may be `[]`. It fails with the place of an
    /// earlier blank row.
    #[inline]
    pub fn add_filled_row(&mut self) -> Result<(), P> {
        self.has_rows = true;
        self.blank_row.take().map_or(Ok(()), Err)
    }

    /// [`Group::add_filled_row`] for rows with these `deadends`.
    #[inline]
    pub fn add_deadends(&mut self, deadends: &[u32]) -> Result<(), P> {
        self.deadends.extend(deadends.iter().copied());
        self.add_filled_row()
    }

    /// Adds a row with no deadend. It fails with that row's place, unless the row is the first.
    pub fn add_blank_row(&mut self, place: P) -> Result<(), P> {
        if mem::replace(&mut self.has_rows, true) {
            return Err(place);
        }
        self.blank_row = Some(place);
        Ok(())
    }

    /// Takes the start of a row. It fails with another one that an earlier row has given.
    #[inline]
    pub fn add_start(&mut self, start: u32) -> Result<(), u32> {
        match *self.start.get_or_insert(start) {
            earlier if earlier != start => Err(earlier),
            _ => Ok(()),
        }
    }
}

impl<P> Default for Group<P> {
    fn default() -> Group<P> {
        Group { deadends: Vec::new(), start: None, blank_row: None, has_rows: false }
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

/// Whether a cell of deadends or of starts is empty, or holds what a database writes for no value.
/// Grouping the rows of a left join puts that in brackets.
pub fn is_blank(cell: &[u8]) -> bool {
    let is_null = |text: &[u8]| matches!(text, b"NULL" | b"null" | b"NA" | b"\\N");
    match trim(cell) {
        [] => true,
        [b'[', inside @ .., b']'] | [b'{', inside @ .., b'}'] => is_null(inside.trim_ascii()),
        text => is_null(text),
    }
}
