//! Taking Arrow data from a Python object, by the Arrow PyCapsule interface.
//!
//! All of the package's `unsafe` code is here. It trusts a capsule to hold what its name says.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_data::ArrayData;
use pyo3::exceptions::{PyImportError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

/// Arrow data whose type is known, and whose chunks have not been read yet.
pub struct Export {
    schema: FFI_ArrowSchema,
    content: Content,
}

enum Content {
    Array(FFI_ArrowArray),
    Stream(FFI_ArrowArrayStream),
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

    fn from_stream(capsule: &Bound<'_, PyAny>) -> PyResult<Export> {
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
            // The producer may wait for threads of its own that need the interpreter.
            Content::Stream(mut stream) => py.detach(|| read_to_end(&mut stream))?,
        };
        // SAFETY: the producer gave this schema for these arrays.
        let import = |array| unsafe { from_ffi(array, &self.schema) }.map_err(unreadable);
        arrays.into_iter().map(import).collect()
    }
}

fn pointer<T>(capsule: &Bound<'_, PyAny>, name: &CStr) -> PyResult<*mut T> {
    Ok(capsule.cast::<PyCapsule>()?.pointer_checked(Some(name))?.cast().as_ptr())
}

fn read_to_end(stream: &mut FFI_ArrowArrayStream) -> PyResult<Vec<FFI_ArrowArray>> {
    let get_next = stream.get_next().ok_or_else(used_up)?;
    let mut arrays = Vec::new();
    loop {
        let mut array = FFI_ArrowArray::empty();
        // SAFETY: the stream is not released, and has neither failed nor ended.
        let status = unsafe { get_next(stream, &raw mut array) };
        check(stream, status)?;
        // That is how a stream marks its end.
        if array.is_released() {
            return Ok(arrays);
        }
        arrays.push(array);
    }
}

/// Turns the `status` of the stream's last call into the producer's message.
fn check(stream: &mut FFI_ArrowArrayStream, status: c_int) -> PyResult<()> {
    if status == 0 {
        return Ok(());
    }
    // SAFETY: the last call failed, which is when this may be called.
    let message = stream.get_last_error().map(|get_last_error| unsafe { get_last_error(stream) });
    match message.filter(|message| !message.is_null()) {
        // SAFETY: it is a C string that lasts until the stream's next call.
        Some(message) => Err(unreadable(unsafe { CStr::from_ptr(message) }.to_string_lossy())),
        None => Err(unreadable(format_args!("error {status}"))),
    }
}

fn used_up() -> PyErr {
    unreadable("it has been read before")
}

fn unreadable(reason: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(format!("can't read the Arrow data: {reason}"))
}
