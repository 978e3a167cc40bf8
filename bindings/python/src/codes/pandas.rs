//! A column or a DataFrame of pandas, by what it really holds.
//!
//! A Series offers Arrow data whatever it holds, by converting with pyarrow. That copies, needs
//! pyarrow, and fails on columns that are fine here, such as one of both `202` and `"0009"`.

use std::borrow::Cow;

use numpy::PyArrayDescr;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::array::Buffer;
use super::frame::Frame;
use super::{Codes, Request, Role, Source, library, pyarrow};
use crate::code::{self, Fault};
use crate::indices::{Indices, Layout, NO_CODE};
use crate::work::reserve;

/// A `pandas.Categorical`.
struct Categorical<'py> {
    array: Bound<'py, PyAny>,
    len: usize,
    /// For each row, the position of its category, or -1 for a gap.
    keys: Buffer<'py>,
    categories: Vec<u32>,
}

pub fn owns(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(library::is_any(object, "pandas", &["Series", "Index", "DataFrame"])?
        || library::is_any(object, "pandas.api.extensions", &["ExtensionArray"])?)
}

/// The codes of whatever holds categories or Arrow data. NumPy reads all else.
pub fn open<'py>(object: &Bound<'py, PyAny>, request: &Request) -> PyResult<Option<Codes<'py>>> {
    if library::is_any(object, "pandas", &["DataFrame"])? {
        return open_table(object, request);
    }
    if !library::is_any(&object.getattr("dtype")?, "pandas", &["CategoricalDtype"])? {
        return open_arrow(object, request);
    }

    let array = array_of(object)?;
    let len = array.len()?;
    let categories = array.getattr("categories")?;
    // This refuses a type that NumPy would pass off as integers, so it comes first.
    let in_arrow = open_arrow(&categories, &Request::new(request.wheels, Role::Target))?;
    // A small group of a large column keeps all its categories, so its rows are less work.
    if categories.len()? > len {
        return Ok(None);
    }
    let keys = Buffer::new(array.getattr("codes")?.cast()?)?;
    let categories = match in_arrow.filter(|codes| codes.shape.len() == 1) {
        Some(codes) => codes.source.indices(request.wheels)?.to_vec()?,
        None => parse_categories(&categories, request.wheels)?,
    };
    Ok(Some(Codes::new(vec![len], Categorical { array, len, keys, categories }, request)))
}

/// The codes of a DataFrame, unless NumPy holds all its columns.
fn open_table<'py>(table: &Bound<'py, PyAny>, request: &Request) -> PyResult<Option<Codes<'py>>> {
    request.allow_table()?;
    let dtypes = table.getattr("dtypes")?.call_method0("tolist")?.cast_into::<PyList>()?;
    if dtypes.iter().all(|dtype| dtype.is_instance_of::<PyArrayDescr>()) {
        return Ok(None);
    }
    let columns = PyList::empty(table.py());
    for name_and_column in table.call_method0("items")?.try_iter()? {
        columns.append(name_and_column?.get_item(1)?)?;
    }
    Ok(Some(Frame::of(&columns, table.len()?, request)?.into_codes(request)))
}

/// The codes of a column that keeps them in pyarrow.
fn open_arrow<'py>(column: &Bound<'py, PyAny>, request: &Request) -> PyResult<Option<Codes<'py>>> {
    match column.getattr("dtype")?.getattr_opt("storage")? {
        Some(storage) if storage.eq("pyarrow")? => {
            pyarrow::open(&array_of(column)?.call_method0("__arrow_array__")?, request)
        }
        _ => Ok(None),
    }
}

/// The array of a Series or an Index. An array is its own.
fn array_of<'py>(column: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    Ok(column.getattr_opt("array")?.unwrap_or_else(|| column.clone()))
}

/// The index of each category. One that is no code matters only if a row uses it.
fn parse_categories(categories: &Bound<'_, PyAny>, wheels: usize) -> PyResult<Vec<u32>> {
    let mut indices = Vec::new();
    reserve(&mut indices, categories.len()?)?;
    for category in categories.try_iter()? {
        categories.py().check_signals()?;
        indices.push(match code::parse(&category?, wheels) {
            Ok(code) => code.index(),
            Err(Fault::Raised(error)) => return Err(error),
            Err(_) => NO_CODE,
        });
    }
    Ok(indices)
}

impl<'py> Source<'py> for Categorical<'py> {
    fn indices(&self, _wheels: usize) -> PyResult<Indices<'_>> {
        let entries = Cow::Borrowed(&self.categories[..]);
        Ok(Indices::new(self.len, Layout::Dictionary { keys: self.keys.integers()?, entries }))
    }

    fn item(&self, _py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyAny>> {
        self.array.get_item(position)
    }
}
