//! Proving a table from its entries alone, with none of the code that built it.
//!
//! If the start has 0 moves, and every other code that is no deadend has one more than its best
//! neighbour, or no route when no neighbour has one, then all of them are right: following best
//! neighbours walks a real route of that length, and no route can gain more than one move a turn.

use core::ops::Range;

use crate::code::{Code, code_count};
use crate::table::format::{DEADEND, DIRECT};
use crate::table::{Table, TableError};

impl Table<'_> {
    /// Proves that every entry is the true answer for the lock that the table states.
    ///
    /// Opening a table already catches damage. This also catches a faulty builder, and a forgery
    /// with a matching checksum. It looks at every code and all its neighbours.
    ///
    /// # Errors
    ///
    /// The first contradiction that it finds.
    pub fn verify(&self) -> Result<(), TableError> {
        self.verify_deadend_count()?;
        self.verify_entries(0..code_count(self.wheels()))
    }

    pub(crate) fn verify_deadend_count(&self) -> Result<(), TableError> {
        match (self.deadend_count(), self.deadends().count() as u32) {
            (expected, found) if expected == found => Ok(()),
            (expected, found) => Err(TableError::WrongDeadendCount { expected, found }),
        }
    }

    pub(crate) fn verify_entries(&self, indices: Range<u32>) -> Result<(), TableError> {
        let free = indices.filter(|&index| self.entry(index) != DEADEND);
        match free
            .map(|index| Code::at(index, self.wheels()))
            .find(|&code| !self.follows(code))
        {
            Some(code) => Err(TableError::WrongEntry { code }),
            None => Ok(()),
        }
    }

    fn follows(&self, code: Code) -> bool {
        let moves = self.moves_to(code).map(u64::from);
        let mut offers = code
            .turns()
            .filter_map(|near| Some(u64::from(self.moves_to(near)?) + 1));
        if code == self.start() {
            moves == Some(0)
        } else if self.entry(code.index()) == DIRECT {
            // No entry can offer less than no detour, so the first match is the best.
            offers.any(|offer| Some(offer) == moves)
        } else {
            offers.min() == moves
        }
    }
}
