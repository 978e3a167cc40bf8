//! The class `Table`.

use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use locktable::{Code, CodeError, OwnedTable, TableError};
use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::codes::{BATCH, Codes, Indices};
use crate::work::{detach_if_long, fill_in_parts};
use crate::{code, files, table_error};

/// The answers for this many codes fit the second-level cache.
const MOST_CACHED: usize = 100_000;

/// The fewest turns to every code of one lock.
///
/// Get one from `build` or `load`; `Table(content)` is `load` for bytes.
/// A table never changes, so threads can share it. It can be pickled.
///
/// A code is a str with a digit for each wheel, or an int: 202 is "0202".
#[pyclass(module = "locktable", frozen, eq, hash)]
pub struct Table(OwnedTable<Vec<u8>>);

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
            owned.try_reserve_exact(bytes.len()).map_err(std::io::Error::from)?;
            owned.extend_from_slice(bytes);
            Table::open(owned).map_err(table_error)
        })
    }

    /// The code that moves are counted from.
    #[getter]
    fn start(&self) -> String {
        self.0.table().start().to_string()
    }

    /// The lock's number of wheels.
    #[getter]
    fn wheels(&self) -> usize {
        self.0.table().wheels()
    }

    /// Return the fewest turns from the start, or -1 where there is no route.
    ///
    /// One code gives an int. A list, array or Series of codes gives an int32
    /// array of the same shape.
    ///
    /// Raises `ValueError` for a code that is malformed, missing or out of
    /// range, and `TypeError` for a float or a bool.
    fn moves<'py>(&self, codes: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, table) = (codes.py(), self.0.table());
        let Some(codes) = Codes::new(codes)? else {
            let moves = table.moves(self.code(codes)?).map_err(code_error)?;
            return moves.map_or(-1, i64::from).into_bound_py_any(py);
        };
        answers(py, codes.len(), &codes.shape, |moves| {
            codes.read(table.wheels(), "code", |indices| self.look_up(indices, moves))
        })
    }

    /// Return a shortest route from the start to `target`, both included, or None.
    fn route<'py>(&self, target: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyList>>> {
        let (py, table, target) = (target.py(), self.0.table(), self.code(target)?);
        let Some(backwards) = table.route(target).map_err(table_error)? else {
            return Ok(None);
        };
        let route = texts(py, backwards)?;
        route.reverse()?;
        Ok(Some(route))
    }

    /// Return whether `code` jams the lock.
    fn is_deadend(&self, code: &Bound<'_, PyAny>) -> PyResult<bool> {
        self.0.table().is_deadend(self.code(code)?).map_err(code_error)
    }

    /// Return the deadends, in order.
    fn deadends<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        texts(py, self.0.table().deadends())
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
        let codes = code::count(self.wheels());
        answers(py, codes, &vec![10; self.wheels()], |moves| {
            detach_if_long(py, codes, || self.look_up_all(moves));
            Ok(())
        })
    }

    /// Write the table to a file, which is replaced in one step.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| files::replace(&path, self.bytes()))
            .map_err(|error| files::os_error(error, &path))
    }

    fn __bytes__<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, self.bytes())
    }

    fn __reduce__<'py>(this: &Bound<'py, Table>) -> PyResult<Bound<'py, PyAny>> {
        let content = this.get().__bytes__(this.py());
        (this.get_type(), (content,)).into_bound_py_any(this.py())
    }

    fn __repr__(&self) -> String {
        let (start, deadends) = (self.start(), self.0.table().deadend_count());
        format!("<locktable.Table start='{start}' deadends={deadends}>")
    }
}

impl Table {
    pub fn open(bytes: Vec<u8>) -> Result<Table, TableError> {
        OwnedTable::new(bytes).map(Table)
    }

    /// Answers as many of `indices` as `moves` has room for. An error is at or before a bad one.
    fn look_up(&self, indices: &Indices<'_>, moves: &mut [i32]) -> Result<(), usize> {
        let (table, codes) = (self.0.table(), code::count(self.wheels()));
        // Where each code is asked for many times, it is quicker to copy answers from the cache.
        if codes <= MOST_CACHED.min(moves.len() / 8) {
            let mut all = vec![0; codes];
            self.look_up_all(&mut all);
            let all = all.as_slice();
            return fill_in_parts(moves, |part, moves| {
                let answer = move |index: u32| all.get(index as usize).copied();
                indices.convert(part, moves, answer).ok_or(part)
            });
        }
        fill_in_parts(moves, |part, moves| {
            indices.for_each_batch(part..part + moves.len(), |first, batch| {
                table.moves_many(batch, &mut moves[first - part..][..batch.len()]).ok()
            })
        })
    }

    /// Answers every code of the lock, in order.
    fn look_up_all(&self, moves: &mut [i32]) {
        let filled = fill_in_parts(moves, |part, moves| {
            for (moves, first) in moves.chunks_mut(BATCH).zip((part..).step_by(BATCH)) {
                let batch: [u32; BATCH] = std::array::from_fn(|at| (first + at) as u32);
                self.0.table().moves_many(&batch[..moves.len()], moves).or(Err(first))?;
            }
            Ok(())
        });
        filled.expect("there is a place for each code, and no more");
    }

    fn bytes(&self) -> &[u8] {
        self.0.table().as_bytes()
    }

    fn code(&self, object: &Bound<'_, PyAny>) -> PyResult<Code> {
        code::extract(object, self.wheels(), "code")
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

/// A new array of `len` moves, which `fill` writes.
fn answers<'py>(
    py: Python<'py>,
    len: usize,
    shape: &[usize],
    fill: impl FnOnce(&mut [i32]) -> PyResult<()>,
) -> PyResult<Bound<'py, PyAny>> {
    // Through Python, where a lack of memory is an exception.
    let array = py.import("numpy")?.call_method1("empty", (len, "int32"))?;
    fill(array.cast::<PyArray1<i32>>()?.try_readwrite()?.as_slice_mut()?)?;
    array.call_method1("reshape", (shape,))
}

fn texts(py: Python<'_>, codes: impl Iterator<Item = Code>) -> PyResult<Bound<'_, PyList>> {
    let list = PyList::empty(py);
    for code in codes {
        list.append(code.to_string())?;
    }
    Ok(list)
}

fn code_error(error: CodeError) -> PyErr {
    PyValueError::new_err(error.to_string())
}
