//! Whether a table is for a given lock.

use std::fmt;

use super::Lock;
use crate::code::Code;
use crate::table::Table;
use crate::table::format::DEADEND;

/// The first way in which a table is not for a lock. See [`Lock::difference`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Difference {
    /// The numbers of wheels differ.
    Wheels {
        /// The lock's.
        lock: usize,
        /// The table's.
        table: usize,
    },
    /// The starts differ.
    Start {
        /// The lock's.
        lock: Code,
        /// The table's.
        table: Code,
    },
    /// The numbers of deadends differ.
    DeadendCount {
        /// The lock's.
        lock: u32,
        /// The table's.
        table: u32,
    },
    /// There are as many deadends, but the table lacks this one.
    Deadend(Code),
}

impl Lock {
    /// How `table` differs from this lock's table, or `None` if it is for this lock.
    ///
    /// The sets of deadends are compared exactly, with one look-up for each deadend.
    pub fn difference(&self, table: &Table<'_>) -> Option<Difference> {
        if self.wheels() != table.wheels() {
            Some(Difference::Wheels { lock: self.wheels(), table: table.wheels() })
        } else if self.start() != table.start() {
            Some(Difference::Start { lock: self.start(), table: table.start() })
        } else if self.deadend_count() != table.deadend_count() {
            let (lock, table) = (self.deadend_count(), table.deadend_count());
            Some(Difference::DeadendCount { lock, table })
        } else {
            self.deadend_indices()
                .find(|&index| table.entry(index) != DEADEND)
                .map(|index| Difference::Deadend(Code::at(index, self.wheels())))
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wheels { lock, table } => {
                write!(out, "the number of wheels differs ({table} in the table, {lock} given)")
            }
            Self::Start { lock, table } => {
                write!(out, "the start differs ({table} in the table, {lock} given)")
            }
            Self::DeadendCount { lock, table } => {
                write!(out, "the deadends differ ({table} in the table, {lock} given)")
            }
            Self::Deadend(code) => write!(out, "the deadends differ (the table lacks {code})"),
        }
    }
}
