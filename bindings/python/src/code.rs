//! One Python object as a code, or the exception that says why it is none.

use locktable::{Code, CodeError};
use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyFloat, PyInt, PyMemoryView, PyString};

use crate::import_numpy;

/// How many characters of a bad value a message shows.
const SHOWN: usize = 40;

/// The one role that is not that of a code.
pub const NAME: &str = "name";

/// Ends the message for a column of floats.
pub const FOR_FLOATS: &str =
    "; one blank cell turns a column of integers into floats, and astype(\"Int64\") turns it back";

/// Ends the message for a cell that holds a list or an array.
const FOR_COLLECTIONS: &str = "; this cell holds several, and explode() gives each a row of its own; \
     in polars 2 or later, use explode(..., empty_as_null=True), or a set with an empty list is dropped";

/// Ends the message for a column of texts that have lost their leading zeros.
const FOR_SHORT_TEXTS: &str =
    "; read such a column as Int64, since zfill would make a code of every blank";

/// Why an object is not a code of the lock at hand.
pub enum Fault {
    Malformed(CodeError),
    OutOfRange {
        wheels: usize,
    },
    Missing,
    OtherType,
    /// The object's own method raised this, and the caller must get it as it is.
    Raised(PyErr),
}

/// How many codes a lock has.
pub fn count(wheels: usize) -> usize {
    10_usize.pow(wheels as u32)
}

/// The code that `object` stands for. An exception calls it a `role`, such as "target".
pub fn extract(object: &Bound<'_, PyAny>, wheels: usize, role: &str) -> PyResult<Code> {
    parse(object, wheels).map_err(|fault| fault.raise(object, role, ""))
}

/// The index of a plain `str` or `int` that is a code. Everything else is left to `parse`.
#[inline(always)]
pub fn fast_index(object: &Bound<'_, PyAny>, wheels: usize) -> Option<u32> {
    if let Ok(text) = object.cast_exact::<PyString>() {
        let text = text.to_str().ok().filter(|text| text.len() == wheels)?;
        return text.bytes().try_fold(0, |index, byte| {
            byte.is_ascii_digit().then(|| index * 10 + u32::from(byte - b'0'))
        });
    }
    let index: u32 = object.cast_exact::<PyInt>().ok()?.extract().ok()?;
    ((index as usize) < count(wheels)).then_some(index)
}

#[inline(always)]
pub fn parse(object: &Bound<'_, PyAny>, wheels: usize) -> Result<Code, Fault> {
    match object.cast::<PyString>() {
        Ok(text) => parse_text(&text.to_string_lossy(), wheels).map_err(Fault::Malformed),
        Err(_) => parse_integer(object, wheels),
    }
}

fn parse_integer(object: &Bound<'_, PyAny>, wheels: usize) -> Result<Code, Fault> {
    let index = integer(object)?.and_then(|number| number.try_into().ok());
    index.and_then(|index| Code::from_index(index, wheels).ok()).ok_or(Fault::OutOfRange { wheels })
}

/// The integer that `object` is. There is none if it is too large.
pub fn integer(object: &Bound<'_, PyAny>) -> Result<Option<i64>, Fault> {
    if object.is_instance_of::<PyBool>() {
        return Err(Fault::OtherType);
    }
    // A masked array of no dimensions would give the integer under its mask.
    if !object.is_instance_of::<PyInt>() && is_masked(object)? {
        return Err(Fault::Missing);
    }
    // Fast path for the usual gaps, as an exception is slow to make.
    if object.is_none() || object.cast_exact::<PyFloat>().is_ok_and(|float| float.value().is_nan())
    {
        return Err(Fault::Missing);
    }
    let py = object.py();
    match object.extract::<i64>() {
        // Before NumPy 2.3, its booleans pass for the integers 0 and 1.
        Ok(0 | 1) if has_type(object, &["bool", "bool_"]) => Err(Fault::OtherType),
        Ok(number) => Ok(Some(number)),
        Err(error) if error.is_instance_of::<PyOverflowError>(py) => Ok(None),
        Err(error) if !error.is_instance_of::<PyTypeError>(py) => Err(Fault::Raised(error)),
        Err(_) if is_missing(object) => Err(Fault::Missing),
        Err(_) => Err(Fault::OtherType),
    }
}

#[inline]
fn parse_text(text: &str, expected: usize) -> Result<Code, CodeError> {
    match text.parse::<Code>() {
        Ok(code) if code.wheels() == expected => Ok(code),
        Err(error @ CodeError::NotADigit { .. }) => Err(error),
        _ => Err(CodeError::OtherWheels { expected, found: text.len() }),
    }
}

fn is_masked(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    if !object.cast::<PyUntypedArray>().is_ok_and(|array| array.ndim() == 0) {
        return Ok(false);
    }
    import_numpy(object.py())?.getattr("ma")?.call_method1("is_masked", (object,))?.is_truthy()
}

/// Whether `object` is how Python, NumPy or pandas writes a gap. Only a NaN differs from itself.
pub fn is_missing(object: &Bound<'_, PyAny>) -> bool {
    object.is_none()
        || has_type(object, &["NAType"])
        || !is_collection(object) && object.ne(object).unwrap_or(false)
}

/// Whether `object` holds values, as a list or an array does. Comparing an array gives no truth, but an array.
fn is_collection(object: &Bound<'_, PyAny>) -> bool {
    // Asking a value for its length would raise an exception, which is slow to make.
    object.get_type().hasattr("__len__").unwrap_or(false)
        && !object.is_instance_of::<PyString>()
        && !is_bytes(object)
        && object.len().is_ok()
}

/// By name, so that no package has to be imported.
fn has_type(object: &Bound<'_, PyAny>, names: &[&str]) -> bool {
    let found = object.get_type().name();
    found.is_ok_and(|found| names.iter().any(|&name| found == name))
}

pub fn is_bytes(object: &Bound<'_, PyAny>) -> bool {
    object.is_instance_of::<PyBytes>()
        || object.is_instance_of::<PyByteArray>()
        || object.is_instance_of::<PyMemoryView>()
}

impl Fault {
    /// The exception for `object`, which stands at `place` in an array.
    pub fn raise(self, object: &Bound<'_, PyAny>, role: &str, place: &str) -> PyErr {
        let message = |reason: &str| format!("bad {role} {}{place}: {reason}", show(object));
        let kind = if role == NAME { NAME } else { "code" };
        match self {
            Fault::Malformed(error) => PyValueError::new_err(message(&format!(
                "{error}{}",
                padding_advice(object, error, place)
            ))),
            Fault::OutOfRange { wheels } => {
                let highest = count(wheels) - 1;
                PyValueError::new_err(message(&format!("it is not from 0 to {highest}")))
            }
            Fault::Missing => PyValueError::new_err(message(&format!("the {kind} is missing"))),
            Fault::OtherType => {
                let is_float =
                    object.is_instance_of::<PyFloat>() || has_type(object, &["float32", "float16"]);
                let advice = match place {
                    "" => "",
                    _ if is_float => FOR_FLOATS,
                    _ if is_collection(object) => FOR_COLLECTIONS,
                    _ => "",
                };
                PyTypeError::new_err(message(&format!("a {kind} is a str or an int{advice}")))
            }
            Fault::Raised(error) => error,
        }
    }
}

/// Ends the message for a text of digits that may have lost its leading zeros.
fn padding_advice(text: &Bound<'_, PyAny>, error: CodeError, place: &str) -> String {
    match (error, text.extract::<String>().map(|digits| digits.parse::<u32>())) {
        (CodeError::OtherWheels { expected, found }, Ok(Ok(number))) if found < expected => {
            let for_column = if place.is_empty() { "" } else { FOR_SHORT_TEXTS };
            format!("; for {number:0expected$}, pass that text or the integer {number}{for_column}")
        }
        _ => String::new(),
    }
}

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Fault {
        Fault::Raised(error)
    }
}

/// The beginning of `repr(object)`.
pub fn show(object: &Bound<'_, PyAny>) -> String {
    let Ok(text) = object.repr().map(|text| text.to_string()) else {
        return "(unprintable)".into();
    };
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
