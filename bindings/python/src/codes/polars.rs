//! A Series or a DataFrame of polars, by its type.
//!
//! None of the usual ways is safe for every type. An Arrow export of Python objects can end the
//! process, `__array__` can turn nulls, structs and dates into text or integers, and iterating a
//! slice of objects can begin at the wrong row. `to_list` gives the true values, so it takes
//! whatever is not known to have a quicker way.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::export::{Export, unreadable};
use super::frame::Frame;
use super::{Codes, Request, array, arrow, library, objects};

pub fn owns(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    library::is_any(object, "polars", &["Series", "DataFrame"])
}

pub fn open<'py>(object: &Bound<'py, PyAny>, request: &Request) -> PyResult<Option<Codes<'py>>> {
    if library::is_any(object, "polars", &["DataFrame"])? {
        return Ok(Some(frame(object, request)?.into_codes(request)));
    }
    let dtype = object.getattr("dtype")?;
    let codes = match type_name(&dtype)?.as_str() {
        "Struct" => open_structs(object, request)?,
        "Array" if has_plain_items(&dtype)? => open_arrays(object, request)?,
        "Array" => return objects::open(&object.call_method0("to_list")?, request),
        "Categorical" | "Enum" => open_categories(object, request)?,
        "Object" | "List" => open_items(object, request)?,
        _ => open_plain(object, request)?,
    };
    Ok(Some(codes))
}

fn type_name(dtype: &Bound<'_, PyAny>) -> PyResult<String> {
    dtype.call_method0("base_type")?.getattr("__name__")?.extract()
}

/// Whether arrays hold integers or text. Items of other types may not survive `explode`.
fn has_plain_items(dtype: &Bound<'_, PyAny>) -> PyResult<bool> {
    let inner = dtype.getattr("inner")?;
    match type_name(&inner)?.as_str() {
        "Array" => has_plain_items(&inner),
        "String" | "Utf8" => Ok(true),
        _ => inner.call_method0("is_integer")?.is_truthy(),
    }
}

fn frame<'py>(table: &Bound<'py, PyAny>, request: &Request) -> PyResult<Frame<'py>> {
    request.allow_table()?;
    Frame::of(&table.call_method0("get_columns")?, table.len()?, request)
}

fn open_structs<'py>(series: &Bound<'py, PyAny>, request: &Request) -> PyResult<Codes<'py>> {
    let fields = frame(&series.getattr("struct")?.call_method0("unnest")?, request)?;
    Ok(Frame { first_null_row: first_null(series)?, ..fields }.into_codes(request))
}

/// Rows of one width are read as one long column, which then gets their shape.
fn open_arrays<'py>(series: &Bound<'py, PyAny>, request: &Request) -> PyResult<Codes<'py>> {
    let rows = series.len()?;
    if let Some(row) = first_null(series)? {
        return Err(request.gap(series.py(), &[rows], row));
    }
    let dtype = series.getattr("dtype")?;
    // Its name depends on the version of polars.
    let width: usize = dtype.getattr("size").or_else(|_| dtype.getattr("width"))?.extract()?;
    // An empty row would explode into a null.
    let flat = series.call_method0("explode")?.call_method1("head", (rows * width,))?;
    let codes = Codes::open(&flat, &request.for_rows_of(width))?
        .filter(|codes| codes.shape[0] == rows * width)
        .ok_or_else(|| unreadable("the rows have another width than their type says"))?;
    let shape = [&[rows, width], &codes.shape[1..]].concat();
    Ok(Codes { shape, source: codes.source, request: request.clone() })
}

fn open_categories<'py>(series: &Bound<'py, PyAny>, request: &Request) -> PyResult<Codes<'py>> {
    let py = series.py();
    match open_exported(series, request) {
        Ok(Some(codes)) => return Ok(codes),
        Ok(None) => {}
        // From 1.4 to 1.32, polars fails to export categories.
        Err(error) if error.is_instance_of::<PyValueError>(py) => {}
        Err(error) => return Err(error),
    }
    open_plain(&series.call_method1("cast", (py.get_type::<PyString>(),))?, request)
}

fn open_plain<'py>(series: &Bound<'py, PyAny>, request: &Request) -> PyResult<Codes<'py>> {
    if let Some(codes) = open_exported(series, request)? {
        return Ok(codes);
    }
    let dtype = series.getattr("dtype")?;
    let has_numpy_type = dtype.call_method0("is_float")?.is_truthy()?
        || (dtype.call_method0("is_integer")?.is_truthy()?
            && !type_name(&dtype)?.ends_with("128")
            && first_null(series)?.is_none());
    if has_numpy_type { array::convert(series, request) } else { open_items(series, request) }
}

fn open_exported<'py>(
    series: &Bound<'py, PyAny>,
    request: &Request,
) -> PyResult<Option<Codes<'py>>> {
    let py = series.py();
    let Some(export) = series.getattr_opt("__arrow_c_stream__")? else {
        return Ok(None);
    };
    // polars 1.3 has no default for the requested schema.
    arrow::open(py, Export::from_stream(&export.call1((py.None(),))?)?, request)
}

fn open_items<'py>(series: &Bound<'py, PyAny>, request: &Request) -> PyResult<Codes<'py>> {
    objects::open_flat(&series.call_method0("to_list")?, vec![series.len()?], None, request)
}

fn first_null(series: &Bound<'_, PyAny>) -> PyResult<Option<usize>> {
    if !series.call_method0("null_count")?.is_truthy()? {
        return Ok(None);
    }
    series.call_method0("is_null")?.call_method0("arg_true")?.get_item(0)?.extract().map(Some)
}
