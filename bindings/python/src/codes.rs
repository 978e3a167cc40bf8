//! A list, an array or a Series of codes, as batches of indices.

use std::ops::Range;

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyReadonlyArray1, PyUntypedArray};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList, PyString};

use crate::code::{self, Fault};
use crate::work::detach_if_long;

/// Small enough to stay in the cache between reading the indices and using them.
pub const BATCH: usize = 1024;

/// An index that no lock has.
const NO_CODE: u32 = u32::MAX;

/// Codes that can be read without the interpreter. A bad one gives an index out of range.
pub enum Indices<'a> {
    /// Integers of either sign. Read as unsigned, a negative one is out of range.
    Narrow(&'a [u32]),
    Wide(&'a [u64]),
    /// Texts of `width` characters each, filled up with zeros.
    Text {
        characters: &'a [u32],
        width: usize,
        wheels: usize,
    },
}

impl Indices<'_> {
    /// Hands `consume` each batch at these positions, with the position of its first code.
    /// The error is that position for the batch that it refuses.
    pub fn for_each_batch(
        &self,
        positions: Range<usize>,
        mut consume: impl FnMut(usize, &[u32]) -> Option<()>,
    ) -> Result<(), usize> {
        // Even a narrow array is copied, since another thread may write to it meanwhile.
        let mut batch = [0; BATCH];
        for first in positions.clone().step_by(BATCH) {
            let batch = &mut batch[..BATCH.min(positions.end - first)];
            self.convert(first, batch, Some).ok_or(first)?;
            consume(first, batch).ok_or(first)?;
        }
        Ok(())
    }

    /// Fills `out` with what `convert` makes of the indices from `first` on, until it refuses one.
    pub fn convert<T>(
        &self,
        first: usize,
        out: &mut [T],
        convert: impl Fn(u32) -> Option<T>,
    ) -> Option<()> {
        match *self {
            Indices::Narrow(numbers) => fill(out, numbers[first..].iter().map(|&n| convert(n))),
            Indices::Wide(numbers) => {
                fill(out, numbers[first..].iter().map(|&n| convert(narrow(n))))
            }
            Indices::Text { characters, width, wheels } => {
                let texts = characters[first * width..].chunks_exact(width);
                fill(out, texts.map(|text| convert(decimal(text, wheels))))
            }
        }
    }
}

pub struct Codes<'py> {
    pub shape: Vec<usize>,
    /// The codes in one dimension: contiguous, aligned, and in this machine's byte order.
    flat: Bound<'py, PyUntypedArray>,
}

impl<'py> Codes<'py> {
    /// The codes of `object`, or `None` if it is one value rather than a collection.
    pub fn new(object: &Bound<'py, PyAny>) -> PyResult<Option<Codes<'py>>> {
        let py = object.py();
        let is_text = object.is_instance_of::<PyString>() || code::is_bytes(object);
        if is_text || object.is_instance_of::<PyInt>() {
            return Ok(None);
        }
        let numpy = py.import("numpy")?;
        let array = if object.is_instance(&numpy.getattr("generic")?)? {
            return Ok(None);
        } else if is_masked(object)? {
            // `asarray` would drop the mask. A list has `None` in its place.
            numpy.call_method1("array", (object.call_method0("tolist")?, "O"))?
        } else if object.hasattr("__array__")? {
            numpy.call_method1("asarray", (object,))?
        } else if let Ok(items) = object.try_iter() {
            // As objects, or NumPy would turn `True` into 1, and 202 beside a str into "202".
            let list = py.get_type::<PyList>().call1((items,))?;
            numpy.call_method1("array", (list, "O"))?
        } else {
            return Ok(None);
        };
        let array = array.cast_into::<PyUntypedArray>()?;
        let dtype = match (array.dtype().kind(), array.dtype().itemsize()) {
            (kind @ (b'i' | b'u'), size) => format!("={}{}", char::from(kind), size.max(4)),
            (b'U', size @ 1..) => format!("=U{}", size / 4),
            // As objects, times in nanoseconds would be integers.
            (b'm' | b'M', _) => return Err(PyTypeError::new_err("a code is no time or date")),
            _ => "O".into(),
        };
        let flat = numpy.call_method1("require", (&array, dtype, "CA"))?;
        Ok(Some(Codes {
            shape: array.shape().to_vec(),
            flat: flat.call_method0("ravel")?.cast_into()?,
        }))
    }

    pub fn len(&self) -> usize {
        self.flat.len()
    }

    /// Runs `work` on the indices. If that fails at a position, it raises an exception for the
    /// first bad code from there on, which it calls a `role`.
    pub fn read(
        &self,
        wheels: usize,
        role: &str,
        work: impl FnOnce(&Indices<'_>) -> Result<(), usize> + Send,
    ) -> PyResult<()> {
        let (py, len, dtype) = (self.flat.py(), self.len(), self.flat.dtype());
        let run = |indices: Indices<'_>| detach_if_long(py, len, || work(&indices));
        let outcome = match (dtype.kind(), dtype.itemsize()) {
            (b'i' | b'u', 4) => run(Indices::Narrow(self.view()?.as_slice()?)),
            (b'i' | b'u', _) => run(Indices::Wide(self.view()?.as_slice()?)),
            (b'U', size) => {
                run(Indices::Text { characters: self.view()?.as_slice()?, width: size / 4, wheels })
            }
            _ => run(Indices::Narrow(&self.parse_objects(wheels)?)),
        };
        outcome.or_else(|first| self.raise(first, wheels, role))
    }

    fn view<T: Element>(&self) -> PyResult<PyReadonlyArray1<'py, T>> {
        let view = self.flat.call_method1("view", (T::get_dtype(self.flat.py()),))?;
        Ok(view.cast_into::<PyArray1<T>>()?.try_readonly()?)
    }

    fn parse_objects(&self, wheels: usize) -> PyResult<Vec<u32>> {
        let mut indices = Vec::new();
        indices.try_reserve_exact(self.len()).map_err(std::io::Error::from)?;
        for object in self.flat.try_iter()? {
            let Ok(code) = code::parse(&object?, wheels) else {
                break;
            };
            indices.push(code.index());
        }
        indices.resize(self.len(), NO_CODE);
        Ok(indices)
    }

    /// Raises the exception for the first bad code from position `first` on.
    fn raise(&self, first: usize, wheels: usize, role: &str) -> PyResult<()> {
        let mut bad = None;
        for position in first..self.len() {
            let object = self.flat.call_method1("item", (position,))?;
            let Err(fault) = code::parse(&object, wheels) else {
                continue;
            };
            // One gap turns a whole column of integers into floats, so look on for that gap.
            let is_gap = matches!(fault, Fault::Missing);
            let looks_on = !is_gap && object.is_instance_of::<PyFloat>();
            if bad.is_none() || is_gap {
                bad = Some(fault.raise(&object, role, &self.place(position)));
            }
            if !looks_on {
                break;
            }
        }
        Err(bad.unwrap_or_else(|| PyValueError::new_err("the codes changed as they were read")))
    }

    /// Where a position of the flat array is in the given one.
    fn place(&self, mut position: usize) -> String {
        let mut place = self.shape.clone();
        for axis in place.iter_mut().rev() {
            (*axis, position) = (position % *axis, position / *axis);
        }
        match place[..] {
            [] => String::new(),
            [position] => format!(" at position {position}"),
            _ => format!(" at position {place:?}"),
        }
    }
}

fn fill<T>(out: &mut [T], values: impl Iterator<Item = Option<T>>) -> Option<()> {
    for (slot, value) in out.iter_mut().zip(values) {
        *slot = value?;
    }
    Some(())
}

/// The number, or `NO_CODE` if it is too large. In halves, which any vector unit can compare.
fn narrow(number: u64) -> u32 {
    let (high, low) = ((number >> 32) as u32, number as u32);
    if high == 0 { low } else { NO_CODE }
}

/// The index that a text spells, or `NO_CODE`.
fn decimal(characters: &[u32], wheels: usize) -> u32 {
    match characters.split_at_checked(wheels) {
        Some((digits, filler)) if filler.iter().all(|&filler| filler == 0) => {
            let mut digits = digits.iter().map(|digit| digit.wrapping_sub(b'0'.into()));
            let index = digits.try_fold(0, |index, digit| (digit < 10).then(|| index * 10 + digit));
            index.unwrap_or(NO_CODE)
        }
        _ => NO_CODE,
    }
}

fn is_masked(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(object.is_instance_of::<PyUntypedArray>() && object.hasattr("mask")?)
}
