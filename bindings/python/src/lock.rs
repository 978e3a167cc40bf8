//! A lock from the arguments of `build` and `solve`.

use locktable::{Code, Lock};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::code;
use crate::codes::{Codes, Request, Role};

pub fn from_arguments(
    deadends: &Bound<'_, PyAny>,
    wheels: i64,
    start: Option<&Bound<'_, PyAny>>,
) -> PyResult<Lock> {
    let start = start_from_arguments(wheels, start)?;
    let wheels = start.wheels();
    let Some(codes) = Codes::open(deadends, &Request::new(wheels, Role::Deadend))? else {
        let found = code::show(deadends);
        let message = format!("deadends are an iterable or array of codes, not {found}");
        return Err(PyTypeError::new_err(message));
    };

    let mut lock = Lock::new(start);
    let add = |index| lock.add_deadend(Code::from_index(index, wheels).ok()?).ok();
    codes.read(deadends.py(), |indices| indices.iter().try_for_each(add))?;
    if is_rows_of_digits(codes.shape(), &lock) {
        return Err(PyTypeError::new_err(
            "deadends are codes, not rows of single digits; join each row into a code, or pick \
             the column that holds them",
        ));
    }
    Ok(lock)
}

/// The `start`, or else all zeros.
pub fn start_from_arguments(wheels: i64, start: Option<&Bound<'_, PyAny>>) -> PyResult<Code> {
    let zeros = Code::from_index(0, wheels.try_into().unwrap_or(0)).map_err(|_| {
        let most = Code::MAX_WHEELS;
        PyValueError::new_err(format!("a lock has 1 to {most} wheels, not {wheels}"))
    })?;
    start.map_or(Ok(zeros), |start| code::extract(start, zeros.wheels(), "start"))
}

/// Whether the deadends came as `numpy.argwhere` gives them. `[[0, 2, 0, 1]]` means 0201, and
/// would be read as 0000, 0002 and 0001.
fn is_rows_of_digits(shape: &[usize], lock: &Lock) -> bool {
    let &[.., _rows, row_len] = shape else {
        return false;
    };
    row_len > 1
        && row_len == lock.wheels()
        && lock.deadend_count() > 0
        && lock.deadends().all(|code| code.index() < 10)
}
