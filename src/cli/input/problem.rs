//! A set of deadends and a whole problem, as they were written.

use std::collections::BTreeSet;

use super::report::Error;
use crate::cli::shared::add_deadends;
use crate::{Code, Lock};

/// A lock as it was written, which is much smaller than a [`Lock`] of many wheels.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    pub start: Code,
    /// As indices, with any repeats. They have the order of the text, unless rows have made the set.
    pub deadends: Vec<u32>,
}

/// A whole problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub set: Set,
    pub target: Code,
}

/// A case, or the error that spoils it and no other.
pub type Outcome = Result<Case, Error>;

impl Set {
    pub fn lock(&self) -> Lock {
        let mut lock = Lock::new(self.start);
        add_deadends(&mut lock, &self.deadends);
        lock
    }

    /// Whether both come to the same lock.
    pub fn is_same_lock(&self, other: &Set) -> bool {
        // Nearly all sets that differ show it in their extremes, before anything is sorted.
        self == other
            || self.start == other.start
                && self.extremes() == other.extremes()
                && self.sorted() == other.sorted()
    }

    /// The lowest and the highest deadend.
    fn extremes(&self) -> [u32; 2] {
        let deadends = || self.deadends.iter().copied();
        [deadends().fold(u32::MAX, u32::min), deadends().fold(0, u32::max)]
    }

    fn sorted(&self) -> BTreeSet<u32> {
        self.deadends.iter().copied().collect()
    }
}
