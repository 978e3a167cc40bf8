//! A puzzle on the usual lock, of four wheels that start at 0000, and ways to reshape one.

use std::array;
use std::collections::BTreeSet;

use anyhow::Result;
use locktable::{Code, Lock, OwnedTable};

pub const WHEELS: usize = 4;

/// The notches that turn a wheel one forward, and one backward.
pub const FORWARD: u32 = 1;
pub const BACKWARD: u32 = 9;

pub struct Puzzle {
    /// In the order in which they are printed, repeats included.
    pub deadends: Vec<Code>,
    pub target: Code,
}

impl Puzzle {
    pub fn moves(&self) -> Result<Option<u32>> {
        Ok(self.solve()?.table().moves(self.target)?)
    }

    /// The codes of a shortest route; none if there is no route.
    pub fn route(&self) -> Result<Vec<Code>> {
        let solved = self.solve()?;
        let route = solved.table().route(self.target)?;
        Ok(route.into_iter().flatten().collect())
    }

    /// Whether `path` is shorter than every other route to its end.
    pub fn has_only(&self, path: &[Code]) -> Result<bool> {
        let solved = self.solve()?;
        let moves = |code| solved.table().moves(code).ok().flatten();
        Ok(path.windows(2).all(|pair| {
            let is_nearer = |&near: &Code| moves(near).is_some() && moves(near) < moves(pair[1]);
            pair[1].turns().filter(is_nearer).eq([pair[0]])
        }))
    }

    /// Drops each deadend that `holds` stays true without.
    pub fn pruned(mut self, holds: impl Fn(&Puzzle) -> Result<bool>) -> Result<Puzzle> {
        for at in (0..self.deadends.len()).rev() {
            let deadend = self.deadends.remove(at);
            if !holds(&self)? {
                self.deadends.insert(at, deadend);
            }
        }
        Ok(self)
    }

    /// For an odd `variant`, the same puzzle walked from its other end. The answer stays.
    pub fn reversed_if_odd(self, variant: usize) -> Puzzle {
        if variant.is_multiple_of(2) {
            return self;
        }
        // Turning every code alike, so that the target shows 0000, keeps all distances.
        let target = digits(self.target);
        let shift = |old| code(array::from_fn(|wheel| digits(old)[wheel] + 10 - target[wheel]));
        Puzzle { deadends: self.deadends.into_iter().map(shift).collect(), target: shift(start()) }
    }

    fn solve(&self) -> Result<OwnedTable<Vec<u8>>> {
        let mut lock = Lock::new(start());
        for &deadend in &self.deadends {
            lock.add_deadend(deadend)?;
        }
        Ok(OwnedTable::build(&lock))
    }
}

pub fn start() -> Code {
    code([0; WHEELS])
}

pub fn end(path: &[Code]) -> Code {
    path[path.len() - 1]
}

/// What the wheels show when each is this many notches forward of 0.
pub fn code(notches: [u32; WHEELS]) -> Code {
    let index = notches.iter().fold(0, |index, each| index * 10 + each % 10);
    Code::from_index(index, WHEELS).expect("four digits fit four wheels")
}

pub fn digits(code: Code) -> [u32; WHEELS] {
    [1_000, 100, 10, 1].map(|place| code.index() / place % 10)
}

pub fn turned(old: Code, wheel: usize, notches: u32) -> Code {
    let mut digits = digits(old);
    digits[wheel] += notches;
    code(digits)
}

/// The codes that seal off `region`, in order.
pub fn walls_around(region: &[Code]) -> Vec<Code> {
    let mut walls: BTreeSet<Code> = region.iter().flat_map(|code| code.turns()).collect();
    for code in region {
        walls.remove(code);
    }
    walls.into_iter().collect()
}
