//! What a table holds, in a few numbers.

use super::{Table, TableError};
use crate::code::{Code, code_count};

/// How many of the farthest and the most detoured codes are named.
const NAMED: usize = 10;

/// What a table holds. The names are the keys of `locktable info --json`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The version of the table's format.
    pub format_version: u16,
    /// The table's length.
    pub bytes: usize,
    /// The width of an entry.
    pub entry_bits: u8,
    /// The number of wheels.
    pub wheels: usize,
    /// The code that moves are counted from.
    pub start: Code,
    /// The number of deadends.
    pub deadends: u32,
    /// The number of codes with a route.
    pub reachable: u32,
    /// The number of other codes.
    pub cut_off: u32,
    /// The most moves, unless the start is a deadend.
    pub max_moves: Option<u32>,
    /// The longest detour, unless the start is a deadend.
    pub max_detour: Option<u32>,
    /// The ten lowest codes with the most moves.
    pub farthest: Vec<Code>,
    /// The ten lowest codes with the longest detour, if that is above 0.
    pub most_detoured: Vec<Code>,
    /// Element *n* counts the codes at *n* moves.
    pub histogram: Vec<u32>,
}

impl Table<'_> {
    /// Counts the codes by their moves, and finds the hardest.
    ///
    /// # Errors
    ///
    /// If it meets a forged entry.
    pub fn summary(&self) -> Result<Summary, TableError> {
        self.verify_deadend_count()?;
        let free = code_count(self.wheels()) - self.deadend_count();
        let (mut farthest, mut most_detoured) = (Record::default(), Record::default());
        let mut histogram = Vec::new();

        for code in self.codes() {
            let Some(moves) = self.moves_to(code) else {
                continue;
            };
            // A forged entry must not size the histogram.
            if moves >= free {
                return Err(TableError::WrongEntry { code });
            }
            if moves as usize >= histogram.len() {
                histogram.resize(moves as usize + 1, 0);
            }
            histogram[moves as usize] += 1;
            farthest.offer(moves, code);
            most_detoured.offer(moves - self.start().open_moves(code), code);
        }
        if most_detoured.value == Some(0) {
            most_detoured.codes.clear();
        }

        let reachable = histogram.iter().sum();
        Ok(Summary {
            format_version: self.header.version,
            bytes: self.header.table_len(),
            entry_bits: self.header.entry_bits,
            wheels: self.wheels(),
            start: self.start(),
            deadends: self.deadend_count(),
            reachable,
            cut_off: free - reachable,
            max_moves: farthest.value,
            max_detour: most_detoured.value,
            farthest: farthest.codes,
            most_detoured: most_detoured.codes,
            histogram,
        })
    }
}

/// The highest value so far, and the first codes that have it.
#[derive(Default)]
struct Record {
    value: Option<u32>,
    codes: Vec<Code>,
}

impl Record {
    fn offer(&mut self, value: u32, code: Code) {
        if Some(value) > self.value {
            self.value = Some(value);
            self.codes.clear();
        }
        if Some(value) == self.value && self.codes.len() < NAMED {
            self.codes.push(code);
        }
    }
}
