//! Taking Arrow data from a Python object, by Arrow's C interfaces.
//!
//! All of the package's `unsafe` code is here. It trusts a capsule to hold what its name says, and
//! pyarrow to fill the structs whose addresses it is given.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};
use std::time::Instant;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_data::ArrayData;
use pyo3::exceptions::{PyImportError, PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::{library, views};
use crate::work::TIME_BETWEEN_SIGNAL_CHECKS;

/// pyarrow's method that writes a C struct to an address.
const EXPORT_TO_C: &str = "_export_to_c";

/// Arrow data whose type is known, and whose chunks have not been read yet.
pub struct Export {
    schema: FFI_ArrowSchema,
    content: Content,
}

enum Content {
    Array(FFI_ArrowArray),
    Stream(FFI_ArrowArrayStream),
    /// Arrays of pyarrow, which are exported only if their type turns out to be of use.
    Pyarrow(Vec<Py<PyAny>>),
}

impl Export {
    /// The Arrow data that `object` offers, if it does.
    pub fn of(object: &Bound<'_, PyAny>) -> PyResult<Option<Export>> {
        let export = if let Some(method) = object.getattr_opt("__arrow_c_stream__")? {
            method.call0().and_then(|capsule| Export::from_stream(&capsule))
        } else if let Some(method) = object.getattr_opt("__arrow_c_array__")? {
            method.call0().and_then(|capsules| Export::from_array(&capsules))
        } else {
            return Ok(None);
        };
        match export {
            // Some libraries export through pyarrow, and work without it.
            Err(error)
                if error.is_instance_of::<PyImportError>(object.py())
                    && object.hasattr("__array__")? =>
            {
                Ok(None)
            }
            export => export.map(Some),
        }
    }

    /// The data of a `pyarrow.Array` or `ChunkedArray`, by the way that every version of pyarrow has.
    pub fn of_pyarrow_column(column: &Bound<'_, PyAny>) -> PyResult<Option<Export>> {
        let data_type = column.getattr("type")?;
        let is_on_cpu = column.getattr_opt("is_cpu")?.map_or(Ok(true), |it| it.is_truthy())?;
        if !is_on_cpu || !data_type.hasattr(EXPORT_TO_C)? {
            return Export::of(column);
        }
        let mut schema = FFI_ArrowSchema::empty();
        export_to(&data_type, &mut schema)?;
        let chunks = if library::is_any(column, "pyarrow", &["ChunkedArray"])? {
            column.getattr("chunks")?.extract()?
        } else {
            vec![column.clone().unbind()]
        };
        Ok(Some(Export { schema, content: Content::Pyarrow(chunks) }))
    }

    fn from_array(capsules: &Bound<'_, PyAny>) -> PyResult<Export> {
        let (schema, array): (Bound<'_, PyAny>, Bound<'_, PyAny>) = capsules.extract()?;
        // SAFETY: each capsule is alive and has the name of this struct. `from_raw` moves the
        // struct out and marks the original as released, so the capsule won't release it again.
        let schema = unsafe { FFI_ArrowSchema::from_raw(pointer(&schema, c"arrow_schema")?) };
        // SAFETY: as above.
        let array = unsafe { FFI_ArrowArray::from_raw(pointer(&array, c"arrow_array")?) };
        if schema.release().is_none() || array.is_released() {
            return Err(used_up());
        }
        Ok(Export { schema, content: Content::Array(array) })
    }

    pub fn from_stream(capsule: &Bound<'_, PyAny>) -> PyResult<Export> {
        let pointer = pointer(capsule, c"arrow_array_stream")?;
        // SAFETY: as in `from_array`.
        let mut stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer) };
        let get_schema = stream.release().and(stream.get_schema()).ok_or_else(used_up)?;
        let mut schema = FFI_ArrowSchema::empty();
        // SAFETY: the stream is not released, and `schema` holds nothing that could leak.
        let status = unsafe { get_schema(&raw mut stream, &raw mut schema) };
        check(&mut stream, status)?;
        Ok(Export { schema, content: Content::Stream(stream) })
    }

    pub fn schema(&self) -> &FFI_ArrowSchema {
        &self.schema
    }

    /// The chunks, which share the producer's buffers.
    pub fn into_chunks(self, py: Python<'_>) -> PyResult<Vec<ArrayData>> {
        let arrays = match self.content {
            Content::Array(array) => vec![array],
            Content::Stream(mut stream) => read_to_end(py, &mut stream)?,
            Content::Pyarrow(chunks) => export_chunks(py, &chunks, &self.schema)?,
        };
        let import = |array| {
            py.check_signals()?;
            // SAFETY: the producer gave this schema for these arrays.
            unsafe { from_ffi(array, &self.schema) }.map_err(unreadable)
        };
        arrays.into_iter().map(import).collect()
    }
}

fn export_chunks(
    py: Python<'_>,
    chunks: &[Py<PyAny>],
    schema: &FFI_ArrowSchema,
) -> PyResult<Vec<FFI_ArrowArray>> {
    let has_views = views::occur_in(schema);
    let export = |chunk: &Py<PyAny>| {
        py.check_signals()?;
        let chunk = chunk.bind(py);
        let chunk = if has_views { &views::mend(chunk)? } else { chunk };
        let mut array = FFI_ArrowArray::empty();
        export_to(chunk, &mut array).map(|()| array)
    };
    chunks.iter().map(export).collect()
}

/// Has a type or an array of pyarrow fill its empty C struct.
fn export_to<T>(object: &Bound<'_, PyAny>, empty: &mut T) -> PyResult<()> {
    let address = std::ptr::from_mut(empty).expose_provenance();
    object.call_method1(EXPORT_TO_C, (address,)).map(drop)
}

fn pointer<T>(capsule: &Bound<'_, PyAny>, name: &CStr) -> PyResult<*mut T> {
    Ok(capsule.cast::<PyCapsule>()?.pointer_checked(Some(name))?.cast().as_ptr())
}

fn read_to_end(py: Python<'_>, stream: &mut FFI_ArrowArrayStream) -> PyResult<Vec<FFI_ArrowArray>> {
    let mut arrays = Vec::new();
    loop {
        // The producer may wait for threads of its own that need the interpreter.
        let has_ended = py.detach(|| read_for_a_while(stream, &mut arrays));
        // This comes first, since a signal may be why the producer failed.
        py.check_signals()?;
        if has_ended? {
            return Ok(arrays);
        }
    }
}

/// Appends the next chunks to `arrays`, and says whether the stream has ended.
fn read_for_a_while(
    stream: &mut FFI_ArrowArrayStream,
    arrays: &mut Vec<FFI_ArrowArray>,
) -> PyResult<bool> {
    let get_next = stream.get_next().ok_or_else(used_up)?;
    let began = Instant::now();
    while began.elapsed() < TIME_BETWEEN_SIGNAL_CHECKS {
        let mut array = FFI_ArrowArray::empty();
        // SAFETY: the stream is not released, and has neither failed nor ended.
        let status = unsafe { get_next(stream, &raw mut array) };
        check(stream, status)?;
        // That is how a stream marks its end.
        if array.is_released() {
            return Ok(true);
        }
        arrays.push(array);
    }
    Ok(false)
}

/// Turns the `status` of the stream's last call into the producer's message.
fn check(stream: &mut FFI_ArrowArrayStream, status: c_int) -> PyResult<()> {
    if status == 0 {
        return Ok(());
    }
    // SAFETY: the last call failed, which is when this may be called.
    let message = stream.get_last_error().map(|get_last_error| unsafe { get_last_error(stream) });
    let Some(message) = message.filter(|message| !message.is_null()) else {
        return Err(unreadable(format_args!("error {status}")));
    };
    // SAFETY: it is a C string that lasts until the stream's next call.
    let message = unsafe { CStr::from_ptr(message) }.to_string_lossy();
    Err(if tells_of_ctrl_c(&message) {
        PyKeyboardInterrupt::new_err(())
    } else {
        unreadable(message)
    })
}

/// A producer that runs Python code gets the `KeyboardInterrupt` itself, and a stream can pass on
/// only text. There the exception's name begins a line of a traceback, or follows pyarrow's label.
fn tells_of_ctrl_c(message: &str) -> bool {
    let mut parts = message.lines().flat_map(|line| line.split("Python exception: "));
    parts.any(|part| part.split(':').next() == Some("KeyboardInterrupt"))
}

fn used_up() -> PyErr {
    unreadable("it has been read before")
}

pub fn unreadable(reason: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(format!("can't read the Arrow data: {reason}"))
}
