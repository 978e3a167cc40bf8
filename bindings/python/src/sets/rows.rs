//! Building a table for each set from columns, as `locktable build --sets` does from rows.

use locktable::cli::shared::{Group, Matching, NameIndex, add_deadends, is_blank};
use locktable::{Code, Lock, OwnedTable};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::names;
use crate::cells::Cell;
use crate::code::{self, NAME};
use crate::codes::{Column, changed};
use crate::indices::NO_CODE;
use crate::lock::start_from_arguments;
use crate::table::Table;
use crate::work::{detach_if_long, fill_in_parts, filled, map_on_every_core};

/// In place of an index, for an empty cell.
const BLANK: u32 = NO_CODE - 1;
/// In place of a set's position, for a row whose name is none or is in doubt.
const NO_SET: u32 = u32::MAX;

pub fn build(
    names: &Bound<'_, PyAny>,
    deadends: &Bound<'_, PyAny>,
    wheels: i64,
    start: Option<&Bound<'_, PyAny>>,
    matching: Matching,
) -> PyResult<(NameIndex, Vec<Table>)> {
    let py = names.py();
    let starts = start.map(|start| Column::open(start, "start")).transpose()?.flatten();
    let default_start = start_from_arguments(wheels, start.filter(|_| starts.is_none()))?;
    let wheels = default_start.wheels();

    let (names, sets) = read_names(py, &Column::require(names, NAME)?, matching)?;
    let deadends = read_codes(py, &Column::require(deadends, "deadend")?, sets.len(), wheels)?;
    let starts = starts.map(|starts| read_codes(py, &starts, sets.len(), wheels)).transpose()?;
    let rows = Rows { names, sets, deadends, starts: starts.unwrap_or_default(), wheels };
    let groups = detach_if_long(py, rows.sets.len(), || rows.group())?;

    let tables = map_on_every_core(py, &groups, |group| {
        let mut lock = Lock::new(group.start.map_or(default_start, |index| rows.code(index)));
        add_deadends(&mut lock, &group.deadends);
        Ok(Table(OwnedTable::build(&lock)))
    })?;
    Ok((rows.names, tables))
}

struct Rows {
    names: NameIndex,
    /// For each row, the position of its name.
    sets: Vec<u32>,
    /// For each row, an index or `BLANK`.
    deadends: Vec<u32>,
    /// Like `deadends`, but empty if there is no such column.
    starts: Vec<u32>,
    wheels: usize,
}

impl Rows {
    fn group(&self) -> PyResult<Vec<Group<usize>>> {
        let names = self.names.names();
        let mut groups = Vec::from_iter(names.iter().map(|_| Group::default()));
        for (row, (&set, &deadend)) in self.sets.iter().zip(&self.deadends).enumerate() {
            let (name, group) = (&names[set as usize], &mut groups[set as usize]);
            let added = match deadend {
                BLANK => group.add_blank_row(row),
                index => group.add_deadends(&[index]),
            };
            added.map_err(|blank_row| {
                PyValueError::new_err(format!("the deadend at position {blank_row} is missing, although the set {name:?} has other rows"))
            })?;
            if let Some(&start) = self.starts.get(row).filter(|&&start| start != BLANK) {
                group.add_start(start).map_err(|earlier| {
                    let (start, earlier) = (self.code(start), self.code(earlier));
                    PyValueError::new_err(format!("bad start '{start}' at position {row}: an earlier row gives the set {name:?} the start '{earlier}'"))
                })?;
            }
        }
        Ok(groups)
    }

    fn code(&self, index: u32) -> Code {
        Code::from_index(index, self.wheels).expect("the index has been checked")
    }
}

/// The names, and for each row the position of its own among them.
fn read_names<'py>(
    py: Python<'py>,
    column: &Column<'py>,
    matching: Matching,
) -> PyResult<(NameIndex, Vec<u32>)> {
    let cells = column.cells()?;
    let mut index = NameIndex::new(matching);
    let mut sets = filled(NO_SET, column.len())?;
    detach_if_long(py, sets.len(), || {
        names::convert(&cells, 0, &mut sets, |name| {
            name.and_then(|name| index.add(name).ok()).map_or(NO_SET, |position| position as u32)
        });
    });
    let Some(row) = sets.iter().position(|&set| set == NO_SET) else {
        return Ok((index, sets));
    };
    let (item, place) = column.item(py, row)?;
    Err(match names::of_cell(cells.get(row)).map(|name| index.add(name)) {
        None => names::refusal(&item, &place),
        Some(Err(doubt)) => {
            PyValueError::new_err(format!("bad name{place}: {}", names::explain(&doubt)))
        }
        Some(Ok(_)) => changed(),
    })
}

/// For each of so many `rows`, an index or `BLANK`.
fn read_codes<'py>(
    py: Python<'py>,
    column: &Column<'py>,
    rows: usize,
    wheels: usize,
) -> PyResult<Vec<u32>> {
    let noun = column.noun();
    if column.len() != rows {
        return Err(PyValueError::new_err(format!(
            "there are {rows} names, but {} {noun}s",
            column.len()
        )));
    }
    let cells = column.cells()?;
    let mut indices = filled(NO_CODE, rows)?;
    let read_part = |first: usize, part: &mut [u32]| {
        cells.convert(first, part, |cell| index_of(cell, wheels).unwrap_or(NO_CODE));
        Some(())
    };
    detach_if_long(py, rows, || fill_in_parts(&mut indices, &read_part));
    let Some(row) = indices.iter().position(|&index| index == NO_CODE) else {
        return Ok(indices);
    };
    let (item, place) = column.item(py, row)?;
    Err(code::parse(&item, wheels)
        .map_or_else(|fault| fault.raise(&item, noun, &place), |_| changed()))
}

fn index_of(cell: Cell<'_>, wheels: usize) -> Option<u32> {
    let code = match cell {
        Cell::Missing => return Some(BLANK),
        Cell::Integer(number) => Code::from_index(number.try_into().ok()?, wheels).ok()?,
        _ => {
            let text = cell.text()?;
            match text.parse::<Code>() {
                Ok(code) => code,
                Err(_) => return is_blank(text.as_bytes()).then_some(BLANK),
            }
        }
    };
    (code.wheels() == wheels).then(|| code.index())
}
