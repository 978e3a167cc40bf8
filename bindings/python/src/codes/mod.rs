//! A collection of codes: what counts as one, and how its first bad code is found.
//!
//! Text, bytes and numbers are single values. Anything else is read in the first way that it offers:
//!
//! | It offers | It is read by |
//! | --- | --- |
//! | Arrow data of text or integers | `arrow`, from its buffers |
//! | `__array__` | `array`, from its buffer if it holds text or integers |
//! | iteration | `objects`, which applies this same rule to each item |
//!
//! What pandas, polars and pyarrow offer varies with their release, and is not always true to the
//! data. So each has a module that chooses the way by the column's type, and `frame` puts their
//! tables together from columns. The names of sets come by the same ways, through `column`.

mod array;
mod arrow;
mod column;
mod export;
mod frame;
mod items;
mod library;
mod objects;
mod pandas;
mod polars;
mod pyarrow;
mod request;
mod views;

use numpy::PyUntypedArray;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyList, PyString, PyTuple, PyType};

pub use self::column::Column;
use self::export::Export;
pub use self::items::{cell_of, with_long_integer_as_text};
pub use self::request::{Request, Role};
use crate::cells::Cells;
use crate::code;
use crate::indices::Indices;
use crate::work::detach_if_long;

/// Codes in any number of dimensions. They may not have been checked yet.
pub struct Codes<'py> {
    shape: Vec<usize>,
    source: Box<dyn Source<'py> + 'py>,
    request: Request,
}

/// What holds the codes. A position counts them all, row by row.
trait Source<'py> {
    fn indices(&self, wheels: usize) -> PyResult<Indices<'_>>;

    /// The values as they are. Whatever is opened for a [`Column`] has them.
    fn cells(&self) -> PyResult<Cells<'_>> {
        Err(PyTypeError::new_err("the values must be one column"))
    }

    /// The position of the first null or masked value. The index there may look like a code's.
    fn first_gap(&self) -> Option<usize> {
        None
    }

    /// The value at a position before the first gap, for an exception to show.
    fn item(&self, py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyAny>>;
}

impl<'py> Codes<'py> {
    /// The codes of `object`, or `None` if it is one value rather than a collection.
    pub fn open(object: &Bound<'py, PyAny>, request: &Request) -> PyResult<Option<Codes<'py>>> {
        if is_one_value(object)? {
            return Ok(None);
        }
        if is_list_or_tuple(object) {
            return objects::open(object, request);
        }
        if let Ok(array) = object.cast::<PyUntypedArray>() {
            return array::open(array, request).map(Some);
        }
        let column = if polars::owns(object)? {
            polars::open(object, request)?
        } else if pandas::owns(object)? {
            pandas::open(object, request)?
        } else if pyarrow::owns(object)? {
            pyarrow::open(object, request)?
        } else if let Some(export) = Export::of(object)? {
            arrow::open(object.py(), export, request)?
        } else {
            None
        };
        if column.is_some() {
            return Ok(column);
        }
        if object.hasattr("__array__")? {
            return array::convert(object, request).map(Some);
        }
        objects::open(object, request)
    }

    fn new(shape: Vec<usize>, source: impl Source<'py> + 'py, request: &Request) -> Codes<'py> {
        Codes { shape, source: Box::new(source), request: request.clone() }
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Runs `work` on the indices. It must give `None` if one is out of range, and then the
    /// exception for the first bad code is raised.
    pub fn read(
        &self,
        py: Python<'py>,
        work: impl FnOnce(&Indices<'_>) -> Option<()> + Send,
    ) -> PyResult<()> {
        let wheels = self.request.wheels;
        let indices = self.source.indices(wheels)?;
        let first_gap = self.source.first_gap();
        if first_gap.is_none() && detach_if_long(py, indices.len(), || work(&indices)).is_some() {
            return Ok(());
        }

        let count = code::count(wheels);
        let mut before_gap = indices.iter().take(first_gap.unwrap_or(usize::MAX));
        if let Some(position) = before_gap.position(|index| index as usize >= count) {
            self.request.parse(&self.source.item(py, position)?, &self.shape, position)?;
        } else if let Some(position) = first_gap {
            return Err(self.request.gap(py, &self.shape, position));
        }
        // Another thread has replaced the bad code by a good one.
        Err(changed())
    }
}

pub fn changed() -> PyErr {
    PyValueError::new_err("the codes changed as they were read")
}

/// Whether `object` is text, bytes or a number, although it may offer iteration or `__array__`.
fn is_one_value(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    static NUMPY_SCALAR: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    if object.is_instance_of::<PyString>() || object.is_instance_of::<PyInt>() {
        return Ok(true);
    }
    if is_list_or_tuple(object) || object.is_instance_of::<PyUntypedArray>() {
        return Ok(false);
    }
    Ok(code::is_bytes(object)
        || object.is_instance(NUMPY_SCALAR.import(object.py(), "numpy", "generic")?)?
        || (object.hasattr("__index__")? && !object.hasattr("__array__")?))
}

/// These offer only iteration. Asking them for more would take longer than reading a short row.
fn is_list_or_tuple(object: &Bound<'_, PyAny>) -> bool {
    object.is_exact_instance_of::<PyList>() || object.is_exact_instance_of::<PyTuple>()
}
