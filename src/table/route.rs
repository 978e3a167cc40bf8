//! Shortest routes, traced downhill through the entries.
//!
//! A turn takes a code either one notch nearer to the start or one further away. So no moves need be
//! worked out: the next code is a nearer one with the same entry, or a further one whose entry is one
//! less. Most codes have no detour, and for them the first nearer code that is tried nearly always does.

use core::iter::FusedIterator;

use super::format::DIRECT;
use super::{Table, TableError};
use crate::code::{Code, OpenWay};

/// A route holds so many of its codes at a time. That is all of any route without a detour.
const HELD: usize = 48;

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
            Some(moves) if moves > 0 => Walk::at(self, code).step(),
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
    #[inline]
    pub fn route(&self, target: Code) -> Result<Option<Route<'a>>, TableError> {
        if self.moves(target)?.is_none() {
            return Ok(None);
        }
        let mut held = [0; HELD];
        let mut walk = Walk::at(self, target);
        let mut len = walk.fill(&mut held)?;
        // Walking to the end here means that the iterator can't stop short. The moves fall at each
        // step, so even a forged table can't make this loop.
        while len >= HELD && walk.step()?.is_some() {
            len += 1;
        }
        Ok(Some(Route { table: *self, held, position: 0, len }))
    }
}

/// A code that has a route, on its way to the start.
struct Walk<'a> {
    table: Table<'a>,
    code: Code,
    entry: u32,
    /// From the code to the start.
    way: OpenWay,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    fn at(table: &Table<'a>, code: Code) -> Walk<'a> {
        let entry = table.entry(code.index());
        Walk { table: *table, code, entry, way: code.open_way(table.start()) }
    }

    /// Puts the indices of this code and the next ones into `held`, and gives their number.
    #[inline(always)]
    fn fill(&mut self, held: &mut [u32; HELD]) -> Result<usize, TableError> {
        held[0] = self.code.index();
        for (count, slot) in held.iter_mut().enumerate().skip(1) {
            match self.step()? {
                Some(code) => *slot = code.index(),
                None => return Ok(count),
            }
        }
        Ok(HELD)
    }

    /// Moves on to the next code, unless this is the start.
    #[inline(always)]
    fn step(&mut self) -> Result<Option<Code>, TableError> {
        if self.entry == DIRECT {
            if self.way.notches == 0 {
                return Ok(None);
            }
            // The last wheel that is not yet right.
            let place = self.way.notches.trailing_zeros() as usize / 8;
            let nearer = self.code.turned(place, self.way.downward >> (8 * place) & 1 == 0);
            if self.table.entry(nearer.index()) == DIRECT {
                self.way.notches -= 1 << (8 * place);
                self.code = nearer;
                return Ok(Some(nearer));
            }
        }
        let next = self.try_each_turn().ok_or(TableError::WrongEntry { code: self.code })?;
        *self = Walk::at(&self.table, next);
        Ok(Some(next))
    }

    #[inline(always)]
    fn try_each_turn(&self) -> Option<Code> {
        for place in 0..self.code.wheels() {
            let notches = (self.way.notches >> (8 * place)) as u8;
            let goes_upward = self.way.downward >> (8 * place) & 1 == 0;
            for is_upward in [true, false] {
                let is_nearer = (notches == 5) | (notches > 0) & (is_upward == goes_upward);
                let wanted = self.entry - u32::from(!is_nearer);
                let near = self.code.turned(place, is_upward);
                if (wanted >= DIRECT) & (self.table.entry(near.index()) == wanted) {
                    return Some(near);
                }
            }
        }
        None
    }
}

/// The codes of a shortest route, from a target back to the start. See [`Table::route`].
#[derive(Clone, Debug)]
pub struct Route<'a> {
    table: Table<'a>,
    /// The indices of the next codes, from `position` on.
    held: [u32; HELD],
    position: usize,
    /// How many codes are left.
    len: usize,
}

impl Route<'_> {
    /// Walks on from the last code that it holds.
    #[cold]
    fn hold_more(&mut self) {
        let last = Code::at(self.held[HELD - 1], self.table.wheels());
        // It has been walked before, without an error.
        let _ = Walk::at(&self.table, last).fill(&mut self.held);
        self.position = 1;
    }
}

impl Iterator for Route<'_> {
    type Item = Code;

    #[inline]
    fn next(&mut self) -> Option<Code> {
        self.len = self.len.checked_sub(1)?;
        if self.position >= HELD {
            self.hold_more();
        }
        let index = self.held[self.position];
        self.position += 1;
        Some(Code::at(index, self.table.wheels()))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl ExactSizeIterator for Route<'_> {}

impl FusedIterator for Route<'_> {}
