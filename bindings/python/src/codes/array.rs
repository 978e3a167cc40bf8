//! A NumPy array, or anything that turns into one.

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyReadonlyArray1, PyUntypedArray};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;

use super::{Codes, Request, Source, objects};
use crate::cells::{Cells, Values};
use crate::code::FOR_FLOATS;
use crate::import_numpy;
use crate::indices::{Indices, Integers, Layout};

/// An array of integers or of text, read from its buffer.
pub struct Buffer<'py> {
    /// The codes in one dimension: contiguous, and in this machine's byte order.
    flat: Bound<'py, PyUntypedArray>,
    bytes: PyReadonlyArray1<'py, u8>,
    first_masked: Option<usize>,
}

/// The codes of an object that offers `__array__`.
pub fn convert<'py>(object: &Bound<'py, PyAny>, request: &Request) -> PyResult<Codes<'py>> {
    // A data frame. This asks the type, since a Series has an attribute for each of its labels.
    if object.get_type().hasattr("columns")? {
        request.allow_table()?;
    }
    // `asarray` would drop a mask.
    open(import_numpy(object.py())?.call_method1("asanyarray", (object,))?.cast()?, request)
}

pub fn open<'py>(array: &Bound<'py, PyUntypedArray>, request: &Request) -> PyResult<Codes<'py>> {
    let py = array.py();
    let dtype = array.dtype();
    if dtype.has_fields() {
        request.allow_table()?;
    }
    let with_mask = array;
    let (array, first_masked) = without_mask(with_mask)?;
    let shape = array.shape().to_vec();
    match (dtype.kind(), dtype.itemsize()) {
        (b'm' | b'M', _) => {
            return Err(PyTypeError::new_err(format!("a {} is no time or date", request.noun())));
        }
        // In a list, what is masked is `None`.
        (kind, _) if request.wants_cells() && (first_masked.is_some() || kind == b'f') => {
            return objects::open_flat(&with_mask.call_method0("tolist")?, shape, None, request);
        }
        (b'i' | b'u' | b'U', 1..) => {
            let buffer = Buffer { first_masked, ..Buffer::new(&array)? };
            return Ok(Codes::new(shape, buffer, request));
        }
        // One gap turns a whole column of integers into floats, so the gap is to blame.
        (b'f', _) => {
            let first_nan = first_true(&import_numpy(py)?.call_method1("isnan", (&array,))?)?;
            if let Some(position) = first_masked.into_iter().chain(first_nan).min() {
                let gap = request.gap(py, &shape, position);
                return Err(PyValueError::new_err(format!("{}{FOR_FLOATS}", gap.value(py))));
            }
        }
        _ => {}
    }
    objects::open_flat(&array.getattr(intern!(py, "flat"))?, shape, first_masked, request)
}

/// A plain array of the same data, and the first position that a mask hides.
fn without_mask<'py>(
    array: &Bound<'py, PyUntypedArray>,
) -> PyResult<(Bound<'py, PyUntypedArray>, Option<usize>)> {
    // Records have a mask for each field, and are no codes anyway.
    if array.is_exact_instance_of::<PyUntypedArray>() || array.dtype().has_fields() {
        return Ok((array.clone(), None));
    }
    let numpy = import_numpy(array.py())?;
    let mask = numpy.getattr("ma")?.call_method1("getmask", (array,))?;
    Ok((numpy.call_method1("asarray", (array,))?.cast_into()?, first_true(&mask)?))
}

/// The first position where an array of booleans is true.
fn first_true(flags: &Bound<'_, PyAny>) -> PyResult<Option<usize>> {
    if !flags.call_method0("any")?.is_truthy()? {
        return Ok(None);
    }
    flags.call_method0("argmax")?.extract().map(Some)
}

impl<'py> Buffer<'py> {
    pub fn new(array: &Bound<'py, PyUntypedArray>) -> PyResult<Buffer<'py>> {
        let py = array.py();
        let mut flat = array.call_method0(intern!(py, "ravel"))?;
        if array.dtype().is_native_byteorder() == Some(false) {
            flat = flat.call_method1("astype", (array.dtype().call_method0("newbyteorder")?,))?;
        }
        let bytes = flat.call_method1(intern!(py, "view"), (u8::get_dtype(py),))?;
        let bytes = bytes.cast_into::<PyArray1<u8>>()?;
        Ok(Buffer { flat: flat.cast_into()?, bytes: bytes.try_readonly()?, first_masked: None })
    }

    /// The buffer of an array of integers.
    pub fn integers(&self) -> PyResult<Integers<'_>> {
        let dtype = self.flat.dtype();
        let bytes = self.bytes.as_slice()?;
        Ok(Integers { bytes, width: dtype.itemsize(), is_signed: dtype.kind() == b'i' })
    }
}

impl<'py> Source<'py> for Buffer<'py> {
    fn indices(&self, wheels: usize) -> PyResult<Indices<'_>> {
        let dtype = self.flat.dtype();
        let layout = if dtype.kind() == b'U' {
            let characters = self.bytes.as_slice()?.as_chunks().0;
            Layout::Padded { characters, width: dtype.itemsize() / 4, wheels }
        } else {
            Layout::Integers(self.integers()?)
        };
        Ok(Indices::new(self.flat.len(), layout))
    }

    fn cells(&self) -> PyResult<Cells<'_>> {
        let dtype = self.flat.dtype();
        let values = if dtype.kind() == b'U' {
            let characters = self.bytes.as_slice()?.as_chunks().0;
            Values::Padded { characters, width: dtype.itemsize() / 4 }
        } else {
            Values::Integers(self.integers()?)
        };
        Ok(Cells::new(self.flat.len(), values))
    }

    fn first_gap(&self) -> Option<usize> {
        self.first_masked
    }

    fn item(&self, _py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyAny>> {
        self.flat.call_method1("item", (position,))
    }
}
