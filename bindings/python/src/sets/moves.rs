//! Answering each row from the table of its own set.
//!
//! The array of answers first gets the position of each row's table, and then the moves in its place.

use std::slice;

use locktable::cli::shared::{SetName, nearest, spelling_advice};
use pyo3::exceptions::{PyKeyError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyDict, PyTuple};

use super::{NamedTables, names};
use crate::answers::new_array;
use crate::code::{self, NAME};
use crate::codes::{Codes, Column, Request, Role};
use crate::indices::Indices;
use crate::table::Table;
use crate::work::{detach_if_long, fill_in_parts};

/// In place of a table's position, for a row whose name is unknown, is in doubt or is none.
const NO_TABLE: i32 = -1;

/// So many rows are sorted at a time, which keeps them in the second-level cache.
const ROWS_A_BLOCK: usize = 1 << 15;
/// But with many tables a block grows, until each can expect so many rows.
const ROWS_A_TABLE: usize = 32;

/// The tables of the sets, and after them the default.
#[derive(Clone, Copy)]
struct Tables<'a> {
    sets: &'a NamedTables,
    default: Option<&'a Table>,
}

pub fn answer<'py>(
    owner: &Bound<'py, NamedTables>,
    names: &Bound<'py, PyAny>,
    targets: &Bound<'py, PyAny>,
    default: Option<&Table>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, sets) = (owner.py(), owner.get());
    let wheels = wheels(sets, default)?;
    let tables = Tables { sets, default };
    let column = Column::open(names, NAME)?;
    let (names, codes) = match (column, Codes::open(targets, &Request::new(wheels, Role::Target))?)
    {
        (Some(names), Some(codes)) => (names, codes),
        (None, None) => {
            let name = names::extract(names)?;
            let position =
                tables.position_of(&name).ok_or_else(|| unknown(owner, name.clone(), names, ""))?;
            return tables.at(position).moves(targets);
        }
        _ => {
            let message = "give one name and one code, or a column of each; for many codes of one set, use sets[name].moves";
            return Err(PyTypeError::new_err(message));
        }
    };
    if codes.shape() != [names.len()] {
        let (rows, shape) = (names.len(), codes.shape());
        let message = format!("there are {rows} names, but the targets have the shape {shape:?}");
        return Err(PyValueError::new_err(message));
    }

    new_array::<i32>(py, codes.shape(), |answers| {
        find_tables(owner, tables, &names, answers)?;
        codes.read(py, |indices| look_up(tables, indices, answers))
    })
}

/// The number of wheels that all the tables have.
fn wheels(sets: &NamedTables, default: Option<&Table>) -> PyResult<usize> {
    let own = sets.tables.first().map(|table| table.get().wheels());
    match (own, default.map(Table::wheels)) {
        (Some(own), Some(other)) if own != other => Err(PyValueError::new_err(format!(
            "the default table has {other} wheels, but the sets have {own}"
        ))),
        (own, other) => Ok(own.or(other).unwrap_or(4)),
    }
}

/// Writes the position of each row's table.
fn find_tables<'py>(
    owner: &Bound<'py, NamedTables>,
    tables: Tables<'_>,
    names: &Column<'py>,
    positions: &mut [i32],
) -> PyResult<()> {
    let (py, cells) = (owner.py(), names.cells()?);
    let find_in_part = |first: usize, part: &mut [i32]| {
        let mut has_all = true;
        names::convert(&cells, first, part, |name| {
            let position = name.and_then(|name| tables.position_of(&name));
            has_all &= position.is_some();
            position.map_or(NO_TABLE, |position| position as i32)
        });
        has_all.then_some(())
    };
    if detach_if_long(py, positions.len(), || fill_in_parts(positions, &find_in_part)).is_some() {
        return Ok(());
    }
    // Parts are begun in order and each is filled to its end, so all rows before this one are filled.
    let row =
        positions.iter().position(|&position| position == NO_TABLE).expect("a part has failed");
    let (item, place) = names.item(py, row)?;
    Err(match names::of_cell(cells.get(row)) {
        Some(name) => unknown(owner, name, &item, &place),
        None => names::refusal(&item, &place),
    })
}

/// Replaces the position of each row's table by its moves, unless an index is out of range.
fn look_up(tables: Tables<'_>, indices: &Indices<'_>, answers: &mut [i32]) -> Option<()> {
    // Sorting takes time for every table, which a few rows would not repay.
    if answers.len() < tables.count() {
        let mut own = vec![0; answers.len()];
        indices.copy(0, &mut own);
        return answers.iter_mut().zip(own).try_for_each(|(row, index)| {
            let table = tables.at(*row as usize).0.table();
            table.moves_many(&[index], slice::from_mut(row)).ok()
        });
    }
    let tables = &Vec::from_iter((0..tables.count()).map(|position| tables.at(position).0.table()));
    let block_len = ROWS_A_BLOCK.max(ROWS_A_TABLE * tables.len());
    fill_in_parts(answers, &|part, answers| {
        let mut block = Block::default();
        for (answers, first) in answers.chunks_mut(block_len).zip((part..).step_by(block_len)) {
            block.indices.resize(answers.len(), 0);
            indices.copy(first, &mut block.indices);
            block.answer(tables, answers)?;
        }
        Some(())
    })
}

/// Room for sorting some rows by their tables. Each table then answers its rows at once, which is
/// quicker than turning to another table for each row.
#[derive(Default)]
struct Block {
    /// In the order of the rows.
    indices: Vec<u32>,
    /// For each table, where its next row goes among the sorted ones.
    next: Vec<u32>,
    sorted_indices: Vec<u32>,
    sorted_moves: Vec<i32>,
}

impl Block {
    /// Each of the `rows` holds the position of its table, then its place among the sorted rows, and
    /// last its moves.
    fn answer(&mut self, tables: &[locktable::Table<'_>], rows: &mut [i32]) -> Option<()> {
        let Block { indices, next, sorted_indices, sorted_moves } = self;
        next.clear();
        next.resize(tables.len(), 0);
        sorted_indices.resize(rows.len(), 0);
        sorted_moves.resize(rows.len(), 0);

        // A counting sort.
        rows.iter().for_each(|&table| next[table as usize] += 1);
        let mut total = 0;
        for next in next.iter_mut() {
            (*next, total) = (total, total + *next);
        }
        for (row, &index) in rows.iter_mut().zip(&*indices) {
            let place = &mut next[*row as usize];
            sorted_indices[*place as usize] = index;
            *row = place.cast_signed();
            *place += 1;
        }

        let mut start = 0;
        for (table, &end) in tables.iter().zip(&*next) {
            let own = start..end as usize;
            start = own.end;
            if !own.is_empty() {
                table.moves_many(&sorted_indices[own.clone()], &mut sorted_moves[own]).ok()?;
            }
        }
        rows.iter_mut().for_each(|row| *row = sorted_moves[*row as usize]);
        Some(())
    }
}

impl<'a> Tables<'a> {
    fn count(self) -> usize {
        self.sets.tables.len() + usize::from(self.default.is_some())
    }

    fn at(self, position: usize) -> &'a Table {
        let own = self.sets.tables.get(position).map(Py::get);
        own.or(self.default).expect("only the default comes after the sets")
    }

    /// The default answers only for a set that is surely absent.
    fn position_of(self, name: &SetName) -> Option<usize> {
        let own = self.sets.names.find(name).ok()?;
        own.or(self.default.map(|_| self.sets.tables.len()))
    }
}

/// The exception for a `name` that has no position, and was given as the `item` at `place`.
fn unknown(
    owner: &Bound<'_, NamedTables>,
    name: SetName,
    item: &Bound<'_, PyAny>,
    place: &str,
) -> PyErr {
    let message = format!("no set has the name {}{place}", code::show(item));
    if let Err(doubt) = owner.get().names.find(&name) {
        return PyKeyError::new_err(format!("{message}: {}", names::explain(&doubt)));
    }
    let (py, sets) = (owner.py(), owner.clone().unbind());
    let advice = move |_: &Bound<'_, PyTuple>, _: Option<&Bound<'_, PyDict>>| {
        spelling_advice(nearest(&name, sets.get().names.names()))
    };
    let with_advice = || {
        let message = py.import("locktable._absent")?.call_method1("AbsentName", (message,))?;
        message.setattr("advice", PyCFunction::new_closure(py, None, None, advice)?)?;
        PyResult::Ok(message.unbind())
    };
    with_advice().map_or_else(|error| error, |message| PyKeyError::new_err((message,)))
}
