//! Table or live search: the one place that chooses.

use std::fmt;

use crate::code::{Code, CodeError, code_count};
use crate::lock::{Difference, Lock};
use crate::search::both_ends::{self, OverBudget};
use crate::table::{OwnedTable, Table, TableError};

/// A search from both ends spends about as long on one code as the full search on this many.
const BOTH_ENDS_COST: u32 = 512;

/// Up to here the full search takes microseconds, and is quicker than setting up the other. It is
/// public for the commands alone.
#[doc(hidden)]
pub const SMALL_LOCK_WHEELS: usize = 4;

/// Answers for one lock: from a table if that is for the lock, and by a live search if not.
///
/// A live search of a large lock looks for each target from both ends. Once that has cost about as
/// much as searching the whole lock, it does so, and every later answer takes constant time.
///
/// # Example
///
/// ```
/// use locktable::{Lock, Solver, Source, Table};
///
/// let bytes = Lock::with_deadends(["0001"])?.build_table();
/// let table = Table::from_bytes(&bytes)?;
///
/// let mut same = Solver::new(Lock::with_deadends(["0001"])?, Some(table));
/// assert_eq!((same.moves("0002".parse()?)?, same.source()), (Some(4), Source::Table));
///
/// let mut other = Solver::new(Lock::with_deadends(["0009"])?, Some(table));
/// assert_eq!((other.moves("0002".parse()?)?, other.source()), (Some(2), Source::Search));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver<'a> {
    method: Method<'a>,
    difference: Option<Difference>,
}

/// Where a [`Solver`] gets its answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The table that it was given.
    Table,
    /// A live search.
    Search,
}

enum Method<'a> {
    Given(Table<'a>),
    BothEnds { lock: Lock, budget: u32 },
    Searched(OwnedTable<Vec<u8>>),
}

/// What answers one target.
enum Lead<'a> {
    Table(Table<'a>),
    Route(Option<Vec<Code>>),
}

impl<'a> Solver<'a> {
    /// A solver for `lock`, which uses `table` only if that is for exactly this lock.
    pub fn new(lock: Lock, table: Option<Table<'a>>) -> Solver<'a> {
        let difference = table.and_then(|table| lock.difference(&table));
        if let (Some(table), None) = (table, difference) {
            return Solver::from_table(table);
        }
        let budget = match lock.wheels() {
            ..=SMALL_LOCK_WHEELS => 0,
            wheels => code_count(wheels) / BOTH_ENDS_COST,
        };
        Solver { method: Method::BothEnds { lock, budget }, difference }
    }

    /// A solver for the lock that `table` was built for.
    pub fn from_table(table: Table<'a>) -> Solver<'a> {
        Solver { method: Method::Given(table), difference: None }
    }

    /// Whether the answers come from the given table or from a live search.
    pub fn source(&self) -> Source {
        match self.method {
            Method::Given(_) => Source::Table,
            _ => Source::Search,
        }
    }

    /// Why the given table is not used, if there was one and it isn't.
    pub fn difference(&self) -> Option<Difference> {
        self.difference
    }

    /// The table that the answers come from: the given one, or one that a live search has built.
    ///
    /// A live search has none until it has been asked enough to build one.
    #[inline]
    pub fn table(&self) -> Option<Table<'_>> {
        match &self.method {
            Method::Given(table) => Some(*table),
            Method::Searched(owned) => Some(owned.table()),
            Method::BothEnds { .. } => None,
        }
    }

    /// The fewest turns from the start to `target`, or `None` if there is no route.
    ///
    /// # Errors
    ///
    /// If `target` has another number of wheels.
    #[inline]
    pub fn moves(&mut self, target: Code) -> Result<Option<u32>, TableError> {
        Ok(match self.lead(target)? {
            Lead::Table(table) => table.moves(target)?,
            Lead::Route(route) => route.map(|route| route.len() as u32 - 1),
        })
    }

    /// Writes the moves for each of `indices` to the same place in `moves`, or -1 for no route.
    ///
    /// It is [`Table::moves_many`] for a solver: a live search looks for the first targets one by
    /// one, and answers all the others at once when it has built its table.
    ///
    /// # Errors
    ///
    /// The first index that has more digits than the lock has wheels. `moves` is then unfinished.
    ///
    /// # Panics
    ///
    /// If the slices differ in length.
    ///
    /// # Example
    ///
    /// ```
    /// use locktable::{Lock, Solver};
    ///
    /// let mut solver = Solver::new(Lock::with_deadends(["0001"])?, None);
    /// let mut moves = [0; 3];
    /// solver.moves_many(&[2, 9, 1], &mut moves)?;
    /// assert_eq!(moves, [4, 1, -1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn moves_many(&mut self, indices: &[u32], moves: &mut [i32]) -> Result<(), CodeError> {
        assert_eq!(indices.len(), moves.len(), "one answer for each index");
        let wheels = self.wheels();
        for (at, &index) in indices.iter().enumerate() {
            match self.lead(Code::from_index(index, wheels)?)? {
                Lead::Table(table) => return table.moves_many(&indices[at..], &mut moves[at..]),
                Lead::Route(route) => moves[at] = route.map_or(-1, |route| route.len() as i32 - 1),
            }
        }
        Ok(())
    }

    /// A shortest route from the start to `target`, both included, if there is one.
    ///
    /// The same calls in the same order give the same routes.
    ///
    /// # Errors
    ///
    /// If `target` has another number of wheels, or the given table is forged.
    pub fn route(&mut self, target: Code) -> Result<Option<Vec<Code>>, TableError> {
        Ok(match self.lead(target)? {
            Lead::Table(table) => table.route(target)?.map(|backwards| {
                let mut route: Vec<Code> = backwards.collect();
                route.reverse();
                route
            }),
            Lead::Route(route) => route,
        })
    }

    fn wheels(&self) -> usize {
        match &self.method {
            Method::Given(table) => table.wheels(),
            Method::BothEnds { lock, .. } => lock.wheels(),
            Method::Searched(owned) => owned.table().wheels(),
        }
    }

    #[inline]
    fn lead(&mut self, target: Code) -> Result<Lead<'_>, CodeError> {
        if let Method::BothEnds { lock, budget } = &mut self.method {
            match both_ends::search(lock, target.expect_wheels(lock.wheels())?, budget) {
                Ok(route) => return Ok(Lead::Route(route)),
                Err(OverBudget) => self.method = Method::Searched(OwnedTable::build(lock)),
            }
        }
        Ok(Lead::Table(self.table().expect("the search from both ends has given way")))
    }
}

impl fmt::Debug for Solver<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Solver")
            .field("source", &self.source())
            .field("difference", &self.difference)
            .finish_non_exhaustive()
    }
}
