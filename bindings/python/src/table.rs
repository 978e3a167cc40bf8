//! The class `Table`.

use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use locktable::{Code, CodeError, OwnedTable};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString};

use crate::codes::{Codes, Request, Role};
use crate::work::{detach_if_long, reserve};
use crate::{answers, code, files, table_error};

/// The fewest turns to every code of one lock.
///
/// Get one from `build` or `load`; `Table(content)` is `load` for bytes.
/// A table never changes, so threads can share it. It can be pickled.
///
/// A code is a str with a digit for each wheel, or an int: 202 is "0202".
#[pyclass(module = "locktable", frozen, eq, hash)]
pub struct Table(pub OwnedTable<Vec<u8>>);

#[pymethods]
impl Table {
    #[new]
    pub fn new(content: &Bound<'_, PyAny>) -> PyResult<Table> {
        let py = content.py();
        if !code::is_bytes(content) {
            let found = code::show(content);
            return Err(PyTypeError::new_err(format!("expected bytes, not {found}")));
        }
        let content = py.get_type::<PyBytes>().call1((content,))?;
        let bytes = content.cast::<PyBytes>()?.as_bytes();
        detach_if_long(py, bytes.len(), || {
            let mut owned = Vec::new();
            reserve(&mut owned, bytes.len())?;
            owned.extend_from_slice(bytes);
            OwnedTable::new(owned).map(Table).map_err(table_error)
        })
    }

    /// The code that moves are counted from.
    #[getter]
    fn start(&self) -> String {
        self.0.table().start().to_string()
    }

    /// The lock's number of wheels.
    #[getter]
    pub fn wheels(&self) -> usize {
        self.0.table().wheels()
    }

    /// Return the fewest turns from the start, or -1 where there is no route.
    ///
    /// One code gives an int. A list, array or column of codes gives an int32
    /// array of the same shape.
    ///
    /// Raises `ValueError` for a code that is malformed, missing or out of
    /// range, and `TypeError` for a float or a bool.
    pub fn moves<'py>(&self, codes: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = codes.py();
        let table = self.0.table();
        if let Some(codes) = self.codes(codes)? {
            return answers::for_codes::<i32>(py, &table, &codes);
        }
        let moves = table.moves(self.code(codes)?).map_err(code_error)?;
        moves.map_or(-1, i64::from).into_bound_py_any(py)
    }

    /// Return a shortest route from the start to `target`, both included, or None.
    fn route<'py>(&self, target: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyList>>> {
        let Some(backwards) = self.0.table().route(self.code(target)?).map_err(table_error)? else {
            return Ok(None);
        };
        let route = texts(target.py(), backwards)?;
        route.reverse()?;
        Ok(Some(route))
    }

    /// Return whether `code` jams the lock.
    ///
    /// It takes whatever `moves` takes. Many codes give an array of bool.
    fn is_deadend<'py>(&self, code: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = code.py();
        let table = self.0.table();
        let Some(codes) = self.codes(code)? else {
            return table.is_deadend(self.code(code)?).map_err(code_error)?.into_bound_py_any(py);
        };
        let array = answers::for_codes::<bool>(py, &table, &codes)?;
        // An array of no dimensions is one code.
        if codes.shape().is_empty() { array.call_method0("item") } else { Ok(array) }
    }

    /// Return the deadends, in order.
    fn deadends<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        texts(py, self.0.table().deadends())
    }

    /// Return the counts, the hardest codes and a histogram of moves.
    ///
    /// The dict has the keys and values of `locktable info --json`: see `Summary`.
    fn summary<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let codes = code::count(self.wheels());
        let summary =
            detach_if_long(py, codes, || self.0.table().summary()).map_err(table_error)?;
        let dict = PyDict::new(py);
        dict.set_item("format_version", summary.format_version)?;
        dict.set_item("bytes", summary.bytes)?;
        dict.set_item("entry_bits", summary.entry_bits)?;
        dict.set_item("wheels", summary.wheels)?;
        dict.set_item("start", summary.start.to_string())?;
        dict.set_item("deadends", summary.deadends)?;
        dict.set_item("reachable", summary.reachable)?;
        dict.set_item("cut_off", summary.cut_off)?;
        dict.set_item("max_moves", summary.max_moves)?;
        dict.set_item("max_detour", summary.max_detour)?;
        dict.set_item("farthest", texts(py, summary.farthest)?)?;
        dict.set_item("most_detoured", texts(py, summary.most_detoured)?)?;
        dict.set_item("histogram", summary.histogram)?;
        Ok(dict)
    }

    /// Prove every entry from its neighbours, or raise `TableError`.
    ///
    /// Loading already catches damage. This also catches a forged table whose
    /// checksum fits.
    fn verify(&self, py: Python<'_>) -> PyResult<()> {
        let codes = code::count(self.wheels());
        detach_if_long(py, codes, || self.0.table().verify()).map_err(table_error)
    }

    /// Return the moves for every code: an int32 array with an axis for each wheel.
    ///
    /// Element `[0, 2, 0, 2]` is for "0202". Eight wheels take 400 MB.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        answers::for_all::<i32>(py, &self.0.table())
    }

    /// Write the table to a file, as `locktable build -o` does.
    ///
    /// A file is replaced in one step. A pipe or a device is written into.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        files::write(py, &path, self.bytes())
    }

    fn __bytes__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        // `PyBytes::new` would panic if there is no memory.
        PyBytes::new_with(py, self.bytes().len(), |content| {
            content.copy_from_slice(self.bytes());
            Ok(())
        })
    }

    fn __reduce__<'py>(this: &Bound<'py, Table>) -> PyResult<Bound<'py, PyAny>> {
        let content = this.get().__bytes__(this.py())?;
        (this.get_type(), (content,)).into_bound_py_any(this.py())
    }

    fn __repr__(&self) -> String {
        let start = self.start();
        let deadends = self.0.table().deadend_count();
        format!("<locktable.Table start='{start}' deadends={deadends}>")
    }
}

impl Table {
    pub fn bytes(&self) -> &[u8] {
        self.0.table().as_bytes()
    }

    fn code(&self, object: &Bound<'_, PyAny>) -> PyResult<Code> {
        code::extract(object, self.wheels(), "code")
    }

    fn codes<'py>(&self, object: &Bound<'py, PyAny>) -> PyResult<Option<Codes<'py>>> {
        Codes::open(object, &Request::new(self.wheels(), Role::Target))
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Table) -> bool {
        self.bytes() == other.bytes()
    }
}

impl Hash for Table {
    /// The last four bytes are a checksum of the others.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bytes().last_chunk::<4>().hash(hasher);
    }
}

fn texts(py: Python<'_>, codes: impl IntoIterator<Item = Code>) -> PyResult<Bound<'_, PyList>> {
    let list = PyList::empty(py);
    for code in codes {
        py.check_signals()?;
        // Unlike `PyString::new`, this does not panic if there is no memory.
        list.append(PyString::from_bytes(py, code.to_string().as_bytes())?)?;
    }
    Ok(list)
}

fn code_error(error: CodeError) -> PyErr {
    PyValueError::new_err(error.to_string())
}
