//! A column or a DataFrame of pandas, by what it really holds.
//!
//! A Series offers Arrow data whatever it holds, by converting with pyarrow. That copies, needs
//! pyarrow, and fails on columns that are fine here, such as one of both `202` and `"0009"`.

use std::borrow::Cow;

use numpy::{PyArrayDescr, PyArrayDescrMethods};
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::array::Buffer;
use super::frame::Frame;
use super::items::Items;
use super::{Codes, Request, Role, Source, library, pyarrow};
use crate::cells::{Cells, Values};
use crate::indices::{Indices, Layout};

/// A `pandas.Categorical`.
struct Categorical<'py> {
    array: Bound<'py, PyAny>,
    len: usize,
    /// For each row, the position of its category, or -1 for a gap.
    keys: Buffer<'py>,
    /// One that is no code matters only if a row uses it.
    categories: Box<dyn Source<'py> + 'py>,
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
    let dtype = object.getattr("dtype")?;
    let codes = match library::is_any(&dtype, "pandas", &["CategoricalDtype"])? {
        true => open_categories(object, request)?,
        false => open_arrow(object, request)?,
    };
    // For NumPy, pandas would make floats of integers that have gaps.
    if codes.is_none()
        && request.wants_cells()
        && !dtype.is_instance_of::<PyArrayDescr>()
        && object.call_method0("isna")?.call_method0("any")?.is_truthy()?
    {
        return Ok(Some(Items::of(&object.call_method0("tolist")?)?.into_codes(request)));
    }
    Ok(codes)
}

fn open_categories<'py>(
    object: &Bound<'py, PyAny>,
    request: &Request,
) -> PyResult<Option<Codes<'py>>> {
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
        Some(codes) => codes.source,
        None => Box::new(Items::of(&categories)?),
    };
    Ok(Some(Codes::new(vec![len], Categorical { array, len, keys, categories }, request)))
}

/// The codes of a DataFrame, unless NumPy holds all its columns and can join them.
fn open_table<'py>(table: &Bound<'py, PyAny>, request: &Request) -> PyResult<Option<Codes<'py>>> {
    request.allow_table()?;
    let dtypes = table.getattr("dtypes")?.call_method0("tolist")?.cast_into::<PyList>()?;
    let in_numpy: Option<Vec<_>> =
        dtypes.iter().map(|dtype| dtype.cast_into::<PyArrayDescr>().ok()).collect();
    // NumPy would make floats of `uint64` beside a signed column.
    let is_u64 = |dtype: &Bound<'_, PyArrayDescr>| dtype.kind() == b'u' && dtype.itemsize() == 8;
    if in_numpy.is_some_and(|dtypes| !dtypes.iter().any(is_u64)) {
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

impl<'py> Source<'py> for Categorical<'py> {
    fn indices(&self, wheels: usize) -> PyResult<Indices<'_>> {
        let entries = Cow::Owned(self.categories.indices(wheels)?.to_vec()?);
        Ok(Indices::new(self.len, Layout::Dictionary { keys: self.keys.integers()?, entries }))
    }

    fn cells(&self) -> PyResult<Cells<'_>> {
        let entries = self.categories.cells()?;
        Ok(Cells::new(self.len, Values::Dictionary { keys: self.keys.integers()?, entries }))
    }

    fn item(&self, _py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyAny>> {
        self.array.get_item(position)
    }
}
