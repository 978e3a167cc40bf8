//! Making pyarrow's text views safe to export.
//!
//! Codes are short enough to lie within their views. When pyarrow casts such text to views, some
//! releases, from 18 on, leave a null in place of the buffer for long text. Their export then
//! follows that null, and the process ends.

use arrow_array::ffi::FFI_ArrowSchema;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes};

use super::library;

/// How a schema spells text views.
const TEXT_VIEWS: &str = "vu";

/// The buffers for long text follow those of the nulls and the views.
const FIRST_TEXT_BUFFER: usize = 2;

pub fn occur_in(schema: &FFI_ArrowSchema) -> bool {
    schema.format() == TEXT_VIEWS || schema.children().chain(schema.dictionary()).any(occur_in)
}

/// An array with the layout and the values of `array`, in which no buffer for text is null.
pub fn mend<'py>(array: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let is = |class| library::is_any(array, "pyarrow", &[class]);
    if is("ExtensionArray")? {
        mend(&array.getattr("storage")?)
    } else if is("DictionaryArray")? {
        let parts = (array.getattr("indices")?, mend(&array.getattr("dictionary")?)?);
        array.call_method1("from_arrays", parts)
    } else if is("StructArray")? {
        mend_fields(array)
    } else if is("StringViewArray")? {
        mend_buffers(array)
    } else {
        Ok(array.clone())
    }
}

fn mend_fields<'py>(structs: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let fields = structs.getattr("type")?;
    let mend_field = |number| mend(&structs.call_method1("field", (number,))?);
    let columns = (0..fields.len()?).map(mend_field).collect::<PyResult<Vec<_>>>()?;
    let names: Vec<_> = (0..columns.len()).map(|number| number.to_string()).collect();
    let nulls = [("mask", structs.call_method0("is_null")?)].into_py_dict(structs.py())?;
    structs.call_method("from_arrays", (columns, names), Some(&nulls))
}

fn mend_buffers<'py>(views: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = views.py();
    let mut buffers: Vec<Bound<'py, PyAny>> = views.call_method0("buffers")?.extract()?;
    if !buffers.iter().skip(FIRST_TEXT_BUFFER).any(|buffer| buffer.is_none()) {
        return Ok(views.clone());
    }
    // A view names its buffer by number, so only those at the end can go.
    while buffers.len() > FIRST_TEXT_BUFFER && buffers.pop_if(|last| last.is_none()).is_some() {}
    let empty = py.import("pyarrow")?.call_method1("py_buffer", (PyBytes::new(py, b""),))?;
    for buffer in buffers.iter_mut().skip(FIRST_TEXT_BUFFER).filter(|buffer| buffer.is_none()) {
        *buffer = empty.clone();
    }
    let offset = [("offset", views.getattr("offset")?)].into_py_dict(py)?;
    let parts = (views.getattr("type")?, views.len()?, buffers);
    views.call_method("from_buffers", parts, Some(&offset))
}
