//! What the codes are wanted for, and the exceptions for those that won't do.

use numpy::PyUntypedArray;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::code::{self, Fault};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Each code gets its answer in its own place, so any shape will do.
    Target,
    /// The shape is lost, so the other columns of a table would pass unseen for deadends.
    Deadend,
    /// One column of the rows of sets, of which a message calls each value by this noun. Its values
    /// are checked only as they are used, since they may be names or blanks.
    Column(&'static str),
}

#[derive(Clone)]
pub struct Request {
    pub(super) wheels: usize,
    role: Role,
    /// Where the collection stands in the lists around it.
    outer: Vec<usize>,
    /// What the collection is a part of, from the outside in.
    wholes: Vec<Whole>,
}

/// Something that is read through a column, but whose own places a message should name.
#[derive(Clone, Copy)]
enum Whole {
    /// Row 5 of column 1 is at `[5, 1]`.
    Table { column: usize },
    /// Item 5 of rows of width 2, laid end to end, is at `[2, 1]`.
    Rows { width: usize },
}

impl Request {
    pub fn new(wheels: usize, role: Role) -> Request {
        Request { wheels, role, outer: Vec::new(), wholes: Vec::new() }
    }

    /// Turns to the collection at `position` in this one, until `leave` is called.
    pub(super) fn enter(&mut self, position: usize) {
        self.outer.push(position);
    }

    pub(super) fn leave(&mut self) {
        self.outer.pop();
    }

    /// The request for a column of this table.
    pub(super) fn for_column(&self, column: usize) -> Request {
        self.for_part_of(Whole::Table { column })
    }

    /// The request for the items of these rows, laid end to end.
    pub(super) fn for_rows_of(&self, width: usize) -> Request {
        self.for_part_of(Whole::Rows { width })
    }

    fn for_part_of(&self, whole: Whole) -> Request {
        let mut request = self.clone();
        request.wholes.push(whole);
        request
    }

    /// How many lists are around the collection.
    pub(super) fn depth(&self) -> usize {
        self.outer.len()
    }

    /// The index of the code that `item` stands for, at `position` in a collection of this shape.
    #[inline(always)]
    pub(super) fn parse(
        &self,
        item: &Bound<'_, PyAny>,
        shape: &[usize],
        position: usize,
    ) -> PyResult<u32> {
        if let Some(index) = code::fast_index(item, self.wheels) {
            return Ok(index);
        }
        match code::parse(item, self.wheels) {
            Ok(code) => Ok(code.index()),
            Err(fault) => Err(self.refuse(item, fault, &self.place(shape, position))),
        }
    }

    #[cold]
    fn refuse(&self, item: &Bound<'_, PyAny>, fault: Fault, place: &str) -> PyErr {
        if let Fault::OtherType = fault
            && let Err(error) = self.check_row(item)
        {
            return error;
        }
        fault.raise(item, self.noun(), place)
    }

    /// The exception for a null or masked value.
    pub(super) fn gap(&self, py: Python<'_>, shape: &[usize], position: usize) -> PyErr {
        Fault::Missing.raise(py.None().bind(py), self.noun(), &self.place(shape, position))
    }

    pub(super) fn noun(&self) -> &str {
        match self.role {
            Role::Target => "code",
            Role::Deadend => "deadend",
            Role::Column(noun) => noun,
        }
    }

    /// Whether the values are wanted as they are, and not as codes.
    pub(super) fn wants_cells(&self) -> bool {
        matches!(self.role, Role::Column(_))
    }

    /// The error for anything but one column, where that is wanted.
    pub(super) fn no_column(&self, found: &str) -> PyErr {
        PyTypeError::new_err(format!("the {}s must be one column, not {found}", self.noun()))
    }

    /// Fails unless a table will do.
    pub(super) fn allow_table(&self) -> PyResult<()> {
        match self.role {
            Role::Target => Ok(()),
            Role::Deadend => Err(pick_the_column("a table")),
            Role::Column(_) => Err(self.no_column("a table")),
        }
    }

    /// Fails if `item` is a row of several fields where a table won't do.
    pub(super) fn check_row(&self, item: &Bound<'_, PyAny>) -> PyResult<()> {
        if self.role == Role::Deadend && is_record(item)? && item.len()? > 1 {
            return Err(pick_the_column(&format!("rows such as {}", code::show(item))));
        }
        Ok(())
    }

    /// The words for where `position` is, in a collection of this shape.
    pub(super) fn place(&self, shape: &[usize], mut position: usize) -> String {
        let mut inner = vec![0; shape.len()];
        for (place, &len) in inner.iter_mut().zip(shape).rev() {
            *place = position % len;
            position /= len;
        }
        for &whole in self.wholes.iter().rev() {
            match whole {
                Whole::Table { column } => inner.insert(1, column),
                Whole::Rows { width } => {
                    inner.insert(1, inner[0] % width);
                    inner[0] /= width;
                }
            }
        }
        match &[&self.outer[..], &inner].concat()[..] {
            [] => String::new(),
            [position] => format!(" at position {position}"),
            place => format!(" at position {place:?}"),
        }
    }
}

/// Whether `item` is a tuple, or a sequence that names its fields, as a database's rows do.
fn is_record(item: &Bound<'_, PyAny>) -> PyResult<bool> {
    if item.is_instance_of::<PyTuple>() {
        return Ok(true);
    }
    if item.is_exact_instance_of::<PyList>() || item.is_instance_of::<PyUntypedArray>() {
        return Ok(false);
    }
    let has_names = item.hasattr("keys")? || item.hasattr("_fields")?;
    // The keys of a pandas Series name its rows.
    Ok(has_names && item.hasattr("__len__")? && !item.hasattr("__array__")?)
}

fn pick_the_column(found: &str) -> PyErr {
    PyTypeError::new_err(format!(
        "deadends are codes, not {found}; pick the column that holds them"
    ))
}
