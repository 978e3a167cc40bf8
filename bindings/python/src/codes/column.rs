//! One column of the rows of sets: their names, their deadends or their starts.

use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyMapping, PySet};

use super::{Codes, Request, Role};
use crate::cells::Cells;
use crate::code;

/// It may come in any way that codes may, but has one dimension and may hold anything.
pub struct Column<'py>(Codes<'py>);

impl<'py> Column<'py> {
    /// The column, or `None` if `object` is one value. A message calls each value by the `noun`.
    pub fn open(object: &Bound<'py, PyAny>, noun: &'static str) -> PyResult<Option<Column<'py>>> {
        let request = request(noun);
        // Their items have no rows to stand in.
        if object.is_instance_of::<PyMapping>()
            || object.is_instance_of::<PySet>()
            || object.is_instance_of::<PyFrozenSet>()
        {
            return Err(request.no_column(&format!("a {}", object.get_type().name()?)));
        }
        match Codes::open(object, &request)? {
            Some(codes) if codes.shape.len() != 1 => {
                Err(request.no_column(&format!("an array of the shape {:?}", codes.shape)))
            }
            codes => Ok(codes.map(Column)),
        }
    }

    /// Fails where [`Column::open`] gives `None`.
    pub fn require(object: &Bound<'py, PyAny>, noun: &'static str) -> PyResult<Column<'py>> {
        Column::open(object, noun)?.ok_or_else(|| request(noun).no_column(&code::show(object)))
    }

    pub fn len(&self) -> usize {
        self.0.shape[0]
    }

    pub fn noun(&self) -> &str {
        self.0.request.noun()
    }

    pub fn cells(&self) -> PyResult<Cells<'_>> {
        self.0.source.cells()
    }

    /// A value for an exception to show, and the words for where it is.
    pub fn item(&self, py: Python<'py>, position: usize) -> PyResult<(Bound<'py, PyAny>, String)> {
        Ok((self.0.source.item(py, position)?, self.0.request.place(&self.0.shape, position)))
    }
}

fn request(noun: &'static str) -> Request {
    // No code is parsed yet, so the number of wheels has no effect.
    Request::new(1, Role::Column(noun))
}
