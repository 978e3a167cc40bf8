//! A header that comes again among the rows, as `cat *.csv` leaves it.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::cells::CellReader;
use crate::cli::input::columns::may_have_name;
use crate::cli::input::rules::Rules;

/// The names of a header, up to the last that is not empty.
#[derive(Clone, PartialEq)]
pub struct HeaderNames {
    names: Arc<[String]>,
    /// Where each name stands, so that a short row costs little under a wide header.
    positions: Arc<HashMap<String, Vec<usize>>>,
    /// The position of the codes' column.
    code: usize,
}

/// What a later row is to the header.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeat {
    Same,
    /// It has names of the header in other columns, so the rows below it would be misread.
    Reordered,
}

impl HeaderNames {
    pub fn new(header: &CellReader, code: usize, rules: &Rules<'_>) -> HeaderNames {
        let names = names_in(header, rules);
        let mut positions: HashMap<String, Vec<usize>> = HashMap::default();
        for (position, name) in names.iter().enumerate() {
            positions.entry(name.clone()).or_default().push(position);
        }
        HeaderNames { names: names.into(), positions: positions.into(), code }
    }

    /// Whether the header has a column with the name of this `cell`.
    pub fn has(&self, cell: &[u8], rules: &Rules<'_>) -> bool {
        self.positions.contains_key(&rules.column_name(cell))
    }

    /// What a `row` with no code is, if it is a header. One name alone could be a mere value.
    pub fn repeat_in(&self, row: &CellReader, rules: &Rules<'_>) -> Option<Repeat> {
        let code_name = self.names.get(self.code)?;
        if !row.iter().any(|cell| may_have_name(cell, code_name)) {
            return None;
        }
        let names = names_in(row, rules);
        if names[..] == self.names[..] {
            return Some(Repeat::Same);
        }
        let distinct = HashSet::from_iter(names.iter().filter(|name| !name.is_empty()));
        let mut shared = distinct.iter().filter_map(|&name| self.positions.get(name)).flatten();
        let is_reordered = names.contains(code_name)
            && shared.clone().nth(1).is_some()
            && shared.any(|&position| names.get(position) != Some(&self.names[position]));
        is_reordered.then_some(Repeat::Reordered)
    }
}

fn names_in(row: &CellReader, rules: &Rules<'_>) -> Vec<String> {
    row.iter().take(row.used()).map(|cell| rules.column_name(cell)).collect()
}
