//! A column of pandas, by what it really holds.
//!
//! A Series offers Arrow data whatever it holds, by converting with pyarrow. That copies, needs
//! pyarrow, and fails on columns that are fine here, such as one of both `202` and `"0009"`.

use std::borrow::Cow;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

use super::array::Buffer;
use super::{Codes, Request, Role, Source, arrow};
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

/// The module `pandas`, if `object` is a column or a table of it. It is never imported here.
pub fn module_of<'py>(object: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    static MODULES: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
    let Some(pandas) = MODULES.import(object.py(), "sys", "modules")?.get_item("pandas")? else {
        return Ok(None);
    };
    for name in ["Series", "Index", "Categorical", "DataFrame"] {
        if let Some(class) = pandas.getattr_opt(name)?
            && object.is_instance(&class)?
        {
            return Ok(Some(pandas));
        }
    }
    Ok(None)
}

/// The codes of a column that holds categories or Arrow data. NumPy reads all others.
pub fn open<'py>(
    pandas: &Bound<'py, PyAny>,
    object: &Bound<'py, PyAny>,
    request: &Request,
) -> PyResult<Option<Codes<'py>>> {
    if object.is_instance(&pandas.getattr("DataFrame")?)? {
        return Ok(None);
    }
    if !object.getattr("dtype")?.is_instance(&pandas.getattr("CategoricalDtype")?)? {
        return open_arrow(object, request);
    }

    let array = object.getattr_opt("array")?.unwrap_or_else(|| object.clone());
    let len = array.len()?;
    let categories = array.getattr("categories")?;
    // A small group of a large column keeps all its categories, so its rows are less work.
    if categories.len()? > len {
        return Ok(None);
    }
    let keys = Buffer::new(array.getattr("codes")?.cast()?)?;
    let categories = parse_categories(&categories, request.wheels)?;
    Ok(Some(Codes::new(vec![len], Categorical { array, len, keys, categories }, request)))
}

/// The codes of a Series or an Index that keeps them in pyarrow.
fn open_arrow<'py>(column: &Bound<'py, PyAny>, request: &Request) -> PyResult<Option<Codes<'py>>> {
    match column.getattr("dtype")?.getattr_opt("storage")? {
        Some(storage) if storage.eq("pyarrow")? => {
            arrow::open(&column.getattr("array")?.call_method0("__arrow_array__")?, request)
        }
        _ => Ok(None),
    }
}

/// The index of each category. One that is no code matters only if a row uses it.
fn parse_categories(categories: &Bound<'_, PyAny>, wheels: usize) -> PyResult<Vec<u32>> {
    if let Some(codes) = open_arrow(categories, &Request::new(wheels, Role::Target))?
        && codes.shape.len() == 1
    {
        return codes.source.indices(wheels)?.to_vec();
    }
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
