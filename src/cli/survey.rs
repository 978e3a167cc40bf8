//! Passes over a whole table, which take seconds on the largest locks: its proof and its summary.

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use super::console::Progress;
use crate::code::{Code, code_count};
use crate::table::{Table, TableError};

/// How many codes are looked at between two reports of progress.
const STEP: u32 = 1 << 16;
/// How many of the farthest and the most detoured codes are named.
const NAMED: usize = 10;

/// The table's indices, a step at a time.
fn steps(table: &Table<'_>) -> Vec<Range<u32>> {
    let count = code_count(table.wheels());
    (0..count)
        .step_by(STEP as usize)
        .map(|first| first..count.min(first + STEP))
        .collect()
}

/// [`Table::verify`] on all cores.
pub fn verify(table: &Table<'_>) -> Result<(), TableError> {
    let steps = steps(table);
    if steps.len() == 1 {
        return table.verify();
    }
    let progress = Progress::new("verifying", Some(steps.len() as u64));
    table.verify_deadend_count()?;
    let error = steps.into_par_iter().find_map_first(|indices| {
        progress.advance(1);
        table.verify_entries(indices).err()
    });
    error.map_or(Ok(()), Err)
}

/// What a table holds. The names are the keys of `locktable info --json`.
#[derive(Serialize)]
pub struct Summary {
    pub format_version: u16,
    pub bytes: usize,
    pub entry_bits: u8,
    pub wheels: usize,
    pub start: String,
    pub deadends: u32,
    pub reachable: u32,
    pub cut_off: u32,
    pub max_moves: Option<u32>,
    pub max_detour: Option<u32>,
    pub farthest: Vec<String>,
    pub most_detoured: Vec<String>,
    pub histogram: Vec<u32>,
}

impl Summary {
    pub fn of(table: &Table<'_>) -> Result<Summary, TableError> {
        table.verify_deadend_count()?;
        let free = code_count(table.wheels()) - table.deadend_count();
        let (mut farthest, mut most_detoured) = (Record::default(), Record::default());
        let mut histogram = Vec::new();

        let steps = steps(table);
        let progress = Progress::new("counting", Some(steps.len() as u64));
        for indices in steps {
            for code in indices.map(|index| Code::at(index, table.wheels())) {
                let Some(moves) = table.moves_to(code) else {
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
                most_detoured.offer(moves - table.start().open_moves(code), code);
            }
            progress.advance(1);
        }
        if most_detoured.value == Some(0) {
            most_detoured.codes.clear();
        }

        let reachable = histogram.iter().sum();
        Ok(Summary {
            format_version: table.header.version,
            bytes: table.header.table_len(),
            entry_bits: table.header.entry_bits,
            wheels: table.wheels(),
            start: table.start().to_string(),
            deadends: table.deadend_count(),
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
    codes: Vec<String>,
}

impl Record {
    fn offer(&mut self, value: u32, code: Code) {
        if Some(value) > self.value {
            self.value = Some(value);
            self.codes.clear();
        }
        if Some(value) == self.value && self.codes.len() < NAMED {
            self.codes.push(code.to_string());
        }
    }
}
