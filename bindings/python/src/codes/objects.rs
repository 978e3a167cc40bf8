//! Codes that are Python objects, checked one by one.

use std::borrow::Cow;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use super::{Codes, Request, Source, is_list_or_tuple, is_one_value};
use crate::code;
use crate::indices::{Indices, Layout};
use crate::work::reserve;

/// As many as NumPy allows. It also stops a list that holds itself.
const MAX_DIMENSIONS: usize = 64;

/// The indices of codes that have been checked.
#[derive(Default)]
pub struct Parsed(Vec<u32>);

/// Reads an iterable of codes, or of rows that all have one shape. Anything else gives `None`.
pub fn open<'py>(object: &Bound<'py, PyAny>, request: &Request) -> PyResult<Option<Codes<'py>>> {
    if !is_iterable(object)? {
        return Ok(None);
    }
    let py = object.py();
    let mut parsed = Parsed::default();
    let mut len = 0;
    let mut first_shape = Vec::new();
    for (position, item) in object.try_iter()?.enumerate() {
        py.check_signals()?;
        let item = item?;
        len += 1;
        let shape = match open_row(&item, request, position)? {
            Some(row) => {
                parsed.push_row(py, &row)?;
                row.shape
            }
            None => {
                parsed.push(request.parse(&item, &[len], position)?)?;
                Vec::new()
            }
        };
        if position == 0 {
            first_shape = shape;
        } else if shape.iter().ne(&first_shape) {
            let found = code::show(&item);
            let place = request.place(&[len], position);
            let message = format!("{found}{place} has another shape than the items before it");
            return Err(PyTypeError::new_err(message));
        }
    }
    Ok(Some(Codes::new([vec![len], first_shape].concat(), parsed, request)))
}

/// Without calling `iter`, whose exception may be the caller's own.
fn is_iterable(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(is_list_or_tuple(object) || object.hasattr("__iter__")? || object.hasattr("__getitem__")?)
}

/// Whether the items of `object` have places, unlike those of a set, a dict or a generator.
fn has_shape(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(is_list_or_tuple(object)
        || object.hasattr("__array__")?
        || (object.hasattr("__getitem__")? && !object.is_instance_of::<PyMapping>()))
}

/// The codes of the item at `position`, if it is a sequence or an array.
#[inline]
fn open_row<'py>(
    item: &Bound<'py, PyAny>,
    request: &Request,
    position: usize,
) -> PyResult<Option<Codes<'py>>> {
    if is_one_value(item)? {
        return Ok(None);
    }
    request.check_row(item)?;
    if !has_shape(item)? {
        return Ok(None);
    }
    if request.depth() + 1 >= MAX_DIMENSIONS {
        let message = format!("codes are nested in more than {MAX_DIMENSIONS} lists");
        return Err(PyTypeError::new_err(message));
    }
    Codes::open(item, &request.nested(position))
}

impl Parsed {
    #[inline]
    pub fn push(&mut self, index: u32) -> PyResult<()> {
        reserve(&mut self.0, 1)?;
        self.0.push(index);
        Ok(())
    }

    fn push_row<'py>(&mut self, py: Python<'py>, row: &Codes<'py>) -> PyResult<()> {
        let count = code::count(row.request.wheels);
        let first = self.0.len();
        let len = row.shape.iter().product();
        reserve(&mut self.0, len)?;
        self.0.resize(first + len, 0);
        let check = |index: u32| ((index as usize) < count).then_some(index);
        row.read(py, |indices| indices.convert(0, &mut self.0[first..], check))
    }
}

impl<'py> Source<'py> for Parsed {
    fn indices(&self, _wheels: usize) -> PyResult<Indices<'_>> {
        Ok(Indices::new(self.0.len(), Layout::Parsed(Cow::Borrowed(&self.0))))
    }

    fn item(&self, py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyAny>> {
        self.0[position].into_bound_py_any(py)
    }
}
