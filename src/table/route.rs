//! Shortest routes, traced downhill through the entries.

use core::iter::FusedIterator;

use super::{Table, TableError};
use crate::code::Code;

impl<'a> Table<'a> {
    /// The next code on a shortest route from `code` to the start.
    ///
    /// It is `None` at the start, and where there is no route.
    ///
    /// # Errors
    ///
    /// If `code` has another number of wheels, or the entries around it are forged.
    pub fn towards_start(&self, code: Code) -> Result<Option<Code>, TableError> {
        match self.moves(code)? {
            Some(moves) if moves > 0 => code
                .turns()
                .find(|&near| self.moves_to(near) == Some(moves - 1))
                .map(Some)
                .ok_or(TableError::WrongEntry { code }),
            _ => Ok(None),
        }
    }

    /// A shortest route from `target` back to the start, both included, if there is one.
    ///
    /// Which of several shortest routes it gives may change between releases.
    ///
    /// # Errors
    ///
    /// If `target` has another number of wheels, or the entries along the way are forged.
    ///
    /// # Example
    ///
    /// ```
    /// # let table = locktable::Table::from_bytes(include_bytes!("../../tests/fixtures/v1/example.lkt"))?;
    /// let route = table.route("0008".parse()?)?.expect("0008 is not cut off");
    /// let codes: Vec<String> = route.map(|code| code.to_string()).collect();
    /// assert_eq!(codes, ["0008", "0009", "0000"]);
    /// # Ok::<(), locktable::TableError>(())
    /// ```
    pub fn route(&self, target: Code) -> Result<Option<Route<'a>>, TableError> {
        if self.moves(target)?.is_none() {
            return Ok(None);
        }
        // Walking it once here means that the iterator can't stop short. The moves fall at each
        // step, so even a forged table can't make this loop.
        let (mut code, mut len) = (target, 1);
        while let Some(nearer) = self.towards_start(code)? {
            (code, len) = (nearer, len + 1);
        }
        Ok(Some(Route { table: *self, next: Some(target), len }))
    }
}

/// The codes of a shortest route, from a target back to the start. See [`Table::route`].
#[derive(Clone, Debug)]
pub struct Route<'a> {
    table: Table<'a>,
    next: Option<Code>,
    len: usize,
}

impl Iterator for Route<'_> {
    type Item = Code;

    fn next(&mut self) -> Option<Code> {
        let code = self.next?;
        self.next = self.table.towards_start(code).ok().flatten();
        self.len -= 1;
        Some(code)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl ExactSizeIterator for Route<'_> {}

impl FusedIterator for Route<'_> {}
