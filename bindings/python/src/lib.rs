//! The native part of the Python package. Doc comments on exported items are its docstrings.

mod answers;
mod cells;
mod code;
mod codes;
mod files;
mod indices;
mod lock;
mod sets;
mod table;
mod work;

use std::path::PathBuf;

use locktable::{OwnedTable, Solver};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use self::sets::NamedTables;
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

/// The module `numpy`. Importing it anew would take longer than answering a short array.
fn import_numpy(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static NUMPY: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(NUMPY.get_or_try_init(py, || py.import("numpy").map(Bound::unbind))?.bind(py))
}

#[pymodule]
mod _native {
    use locktable::Lock;
    use locktable::cli::shared::thread_count;
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{NamedTables, Table, TableError, build, load, solve};

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn set_up(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        Lock::use_second_thread_if(|| thread_count().get() > 1);
        Ok(())
    }
}

/// Search a whole lock, and return its table.
///
/// `deadends` is any iterable, array or column of codes. A lock has 1 to 8
/// `wheels`. Moves are counted from `start`, which is all zeros by default.
#[pyfunction]
#[pyo3(signature = (deadends, wheels=4, start=None))]
fn build(
    deadends: &Bound<'_, PyAny>,
    wheels: i64,
    start: Option<&Bound<'_, PyAny>>,
) -> PyResult<Table> {
    let lock = lock::from_arguments(deadends, wheels, start)?;
    let codes = code::count(lock.wheels());
    Ok(Table(detach_if_long(deadends.py(), codes, || OwnedTable::build(&lock))))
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
    let path: PathBuf = source.extract()?;
    source.py().detach(|| files::load(&path)).map(Table)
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
    let lock = lock::from_arguments(deadends, wheels, start)?;
    let target = code::extract(target, lock.wheels(), "target")?;
    let codes = code::count(lock.wheels());
    let moves = detach_if_long(deadends.py(), codes, || Solver::new(lock, None).moves(target));
    Ok(moves.map_err(table_error)?.map_or(-1, i64::from))
}
