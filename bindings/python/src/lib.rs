//! The native part of the Python package. Doc comments on exported items are its docstrings.

mod code;
mod codes;
mod files;
mod table;
mod work;

use locktable::{Code, Lock, Solver};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use self::codes::Codes;
use self::table::Table;
use self::work::detach_if_long;

pyo3::create_exception!(
    locktable,
    TableError,
    PyValueError,
    "The bytes are no table, or the table is damaged or wrong."
);

fn table_error(error: locktable::TableError) -> PyErr {
    TableError::new_err(error.to_string())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Table, TableError, build, load, solve};

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}

/// Search a whole lock, and return its table.
///
/// `deadends` is any iterable or array of codes. A lock has 1 to 8 `wheels`.
/// Moves are counted from `start`, which is all zeros by default.
#[pyfunction]
#[pyo3(signature = (deadends, wheels=4, start=None))]
fn build(
    deadends: &Bound<'_, PyAny>,
    wheels: i64,
    start: Option<&Bound<'_, PyAny>>,
) -> PyResult<Table> {
    let lock = lock(deadends, wheels, start)?;
    let codes = code::count(lock.wheels());
    let table = detach_if_long(deadends.py(), codes, || Table::open(lock.build_table()));
    table.map_err(table_error)
}

/// Open a table from a path, or from the bytes of one.
///
/// A file is read, not mapped, so it may change afterwards.
/// Raises `TableError` if it is no table or is damaged.
#[pyfunction]
fn load(source: &Bound<'_, PyAny>) -> PyResult<Table> {
    if code::is_bytes(source) {
        return Table::new(source);
    }
    let (py, path) = (source.py(), source.extract::<std::path::PathBuf>()?);
    py.detach(|| files::read(&path).map(Table::open))
        .map_err(|error| files::os_error(error, &path))?
        .map_err(|error| TableError::new_err(format!("{path:?}: {error}")))
}

/// Return the fewest turns from the start to `target`, or -1 if there is no route.
///
/// The other arguments are those of `build`. For many targets of one lock,
/// build its table instead.
#[pyfunction]
#[pyo3(signature = (deadends, target, wheels=4, start=None))]
fn solve(
    deadends: &Bound<'_, PyAny>,
    target: &Bound<'_, PyAny>,
    wheels: i64,
    start: Option<&Bound<'_, PyAny>>,
) -> PyResult<i64> {
    let lock = lock(deadends, wheels, start)?;
    let target = code::extract(target, lock.wheels(), "target")?;
    let codes = code::count(lock.wheels());
    let moves = detach_if_long(deadends.py(), codes, || Solver::new(lock, None).moves(target));
    Ok(moves.map_err(table_error)?.map_or(-1, i64::from))
}

fn lock(
    deadends: &Bound<'_, PyAny>,
    wheels: i64,
    start: Option<&Bound<'_, PyAny>>,
) -> PyResult<Lock> {
    let zeros = Code::from_index(0, wheels.try_into().unwrap_or(0)).map_err(|_| {
        let most = Code::MAX_WHEELS;
        PyValueError::new_err(format!("a lock has 1 to {most} wheels, not {wheels}"))
    })?;
    let wheels = zeros.wheels();
    let start = start.map_or(Ok(zeros), |start| code::extract(start, wheels, "start"))?;
    // Its other columns would pass for deadends.
    if deadends.get_type().name()? == "DataFrame" {
        let message = "deadends are one column, not a DataFrame";
        return Err(PyTypeError::new_err(message));
    }
    let Some(deadends) = Codes::new(deadends)? else {
        let found = code::show(deadends);
        let message = format!("deadends are an iterable or array of codes, not {found}");
        return Err(PyTypeError::new_err(message));
    };
    let mut lock = Lock::new(start);
    let mut add = |&index: &u32| lock.add_deadend(Code::from_index(index, wheels).ok()?).ok();
    let positions = 0..deadends.len();
    deadends.read(wheels, "deadend", |indices| {
        indices.for_each_batch(positions, |_, batch| batch.iter().try_for_each(&mut add))
    })?;
    Ok(lock)
}
