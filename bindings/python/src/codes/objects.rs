//! Codes that are Python objects, checked one by one.

use std::borrow::Cow;

use numpy::PyUntypedArray;
use numpy::prelude::*;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyMapping, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};

use super::items::Items;
use super::{Codes, Request, Source, changed, is_list_or_tuple, is_one_value};
use crate::code;
use crate::indices::{Indices, Layout};
use crate::work::{check_signals_at, reserve};

/// As many as NumPy allows. It also stops a list that holds itself.
const MAX_DIMENSIONS: usize = 64;

/// Up to this many codes, an array is sooner made a list than read from its buffer.
const SHORT: usize = 16;

/// The indices of codes that have been checked.
#[derive(Default)]
struct Parsed(Vec<u32>);

/// Reads lists in lists into one run of indices, and allocates nothing for a row.
struct Reader {
    request: Request,
    parsed: Parsed,
    /// Reading a collection appends its shape.
    shape: Vec<usize>,
}

/// Reads an iterable of codes, or of rows that all have one shape. Anything else gives `None`.
pub fn open<'py>(object: &Bound<'py, PyAny>, request: &Request) -> PyResult<Option<Codes<'py>>> {
    if !is_iterable(object)? {
        return Ok(None);
    }
    if request.wants_cells() {
        return Ok(Some(Items::of(object)?.into_codes(request)));
    }
    if is_column_as_mapping(object, request.wheels)? {
        let message =
            "this mapping has codes as its values, but its keys would be read; pass its values()";
        return Err(PyTypeError::new_err(message));
    }
    let mut reader =
        Reader { request: request.clone(), parsed: Parsed::default(), shape: Vec::new() };
    reader.read_collection(object)?;
    Ok(Some(Codes::new(reader.shape, reader.parsed, request)))
}

/// Reads the `items` of an array or a column of this shape. Each must be one code.
pub fn open_flat<'py>(
    items: &Bound<'py, PyAny>,
    shape: Vec<usize>,
    first_masked: Option<usize>,
    request: &Request,
) -> PyResult<Codes<'py>> {
    if request.wants_cells() && shape.len() == 1 {
        return Ok(Items::of(items)?.into_codes(request));
    } else if request.wants_cells() {
        return Err(request.no_column(&format!("an array of the shape {shape:?}")));
    }
    let py = items.py();
    let mut parsed = Parsed::default();
    for (position, item) in items.try_iter()?.take(first_masked.unwrap_or(usize::MAX)).enumerate() {
        check_signals_at(py, position)?;
        parsed.push(request.parse(&item?, &shape, position)?)?;
    }
    if let Some(position) = first_masked {
        return Err(request.gap(py, &shape, position));
    }
    if parsed.0.len() != shape.iter().product::<usize>() {
        return Err(changed());
    }
    Ok(Codes::new(shape, parsed, request))
}

impl Reader {
    fn read_collection(&mut self, object: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = object.py();
        if let Ok(list) = object.cast_exact::<PyList>() {
            self.read_items(py, list.iter().map(Ok))
        } else if let Ok(tuple) = object.cast_exact::<PyTuple>() {
            self.read_items(py, tuple.iter().map(Ok))
        } else {
            // Each item may be long in coming.
            self.read_items(py, object.try_iter()?.map(|item| py.check_signals().and(item)))
        }
    }

    fn read_items<'py>(
        &mut self,
        py: Python<'py>,
        items: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>,
    ) -> PyResult<()> {
        let axis = self.shape.len();
        self.shape.push(0);
        for (position, item) in items.enumerate() {
            check_signals_at(py, position)?;
            let item = item?;
            let len = position + 1;
            self.shape[axis] = len;
            let known = self.shape.len();
            if is_one_value(&item)? || !self.read_row(&item, position)? {
                self.parsed.push(self.request.parse(&item, &[len], position)?)?;
            }
            // The first item's shape stays. That of each later one is compared, and dropped.
            if position > 0 {
                if self.shape[known..].iter().ne(&self.shape[axis + 1..known]) {
                    return Err(self.ragged(&item, position));
                }
                self.shape.truncate(known);
            }
        }
        Ok(())
    }

    /// Reads the item at `position` if it is a sequence or an array, and says whether it is.
    fn read_row(&mut self, item: &Bound<'_, PyAny>, position: usize) -> PyResult<bool> {
        self.request.check_row(item)?;
        if !has_shape(item)? {
            return Ok(false);
        }
        if self.request.depth() + 1 >= MAX_DIMENSIONS {
            let message = format!("codes are nested in more than {MAX_DIMENSIONS} lists");
            return Err(PyTypeError::new_err(message));
        }
        self.request.enter(position);
        let is_row = if is_list_or_tuple(item) {
            self.read_collection(item)?;
            true
        } else if let Some(list) = as_short_list(item)? {
            self.read_collection(&list)?;
            true
        } else if let Some(row) = Codes::open(item, &self.request)? {
            item.py().check_signals()?;
            self.parsed.push_row(item.py(), &row)?;
            self.shape.extend(row.shape);
            true
        } else {
            false
        };
        self.request.leave();
        Ok(is_row)
    }

    #[cold]
    fn ragged(&self, item: &Bound<'_, PyAny>, position: usize) -> PyErr {
        let found = code::show(item);
        let place = self.request.place(&[position + 1], position);
        PyTypeError::new_err(format!("{found}{place} has another shape than the items before it"))
    }
}

/// The codes of `object` as a list, if it is a short, plain array of integers or text.
fn as_short_list<'py>(object: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    if let Ok(array) = object.cast_exact::<PyUntypedArray>()
        && matches!(array.shape(), [..=SHORT])
        && matches!(array.dtype().kind(), b'i' | b'u' | b'U')
    {
        return array.call_method0(intern!(object.py(), "tolist")).map(Some);
    }
    Ok(None)
}

/// Whether `object` is like `Series.to_dict()`: a mapping from integers to codes in text, perhaps with
/// gaps. Its keys are then an index, and not the codes.
fn is_column_as_mapping(object: &Bound<'_, PyAny>, wheels: usize) -> PyResult<bool> {
    if is_list_or_tuple(object) || !object.is_instance_of::<PyMapping>() {
        return Ok(false);
    }
    let mut has_code = false;
    for pair in object.call_method0("items")?.try_iter()? {
        object.py().check_signals()?;
        let (key, value): (Bound<'_, PyAny>, Bound<'_, PyAny>) = pair?.extract()?;
        let fits = match value.cast::<PyString>().map(|text| text.to_string_lossy()) {
            Ok(text) => {
                has_code |= text.len() == wheels;
                text.bytes().all(|byte| byte.is_ascii_digit())
            }
            Err(_) => code::is_missing(&value),
        };
        if !fits || code::integer(&key).is_err() {
            return Ok(false);
        }
    }
    Ok(has_code)
}

/// Without calling `iter`, whose exception may be the caller's own.
fn is_iterable(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(is_list_or_tuple(object) || object.hasattr("__iter__")? || object.hasattr("__getitem__")?)
}

/// Whether the items of `object` have places, unlike those of a set, a dict or a generator.
fn has_shape(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(is_list_or_tuple(object)
        || object.is_instance_of::<PyUntypedArray>()
        || object.hasattr("__array__")?
        || (object.hasattr("__getitem__")? && !object.is_instance_of::<PyMapping>()))
}

impl Parsed {
    #[inline]
    fn push(&mut self, index: u32) -> PyResult<()> {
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
