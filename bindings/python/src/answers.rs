//! Answering many codes at once, into a NumPy array.

use locktable::{Code, Table};
use numpy::prelude::*;
use numpy::{Element, PyArray1};
use pyo3::prelude::*;

use crate::codes::Codes;
use crate::indices::{BATCH, Indices};
use crate::work::{detach_if_long, fill_in_parts};
use crate::{code, import_numpy};

/// The answers for this many codes fit the second-level cache.
const MOST_CACHED: usize = 100_000;

/// What a table can tell of each code.
pub trait Answer: Element + Copy + Default {
    /// The NumPy function that makes an array for such answers.
    const ALLOCATOR: &str;

    /// Answers a batch of indices, unless one is out of range.
    fn look_up(table: &Table<'_>, indices: &[u32], answers: &mut [Self]) -> Option<()>;
}

/// The moves, or -1.
impl Answer for i32 {
    const ALLOCATOR: &str = "empty";

    fn look_up(table: &Table<'_>, indices: &[u32], answers: &mut [i32]) -> Option<()> {
        table.moves_many(indices, answers).ok()
    }
}

/// Whether the code is a deadend.
impl Answer for bool {
    /// Not every byte is a `bool`.
    const ALLOCATOR: &str = "zeros";

    fn look_up(table: &Table<'_>, indices: &[u32], answers: &mut [bool]) -> Option<()> {
        for (answer, &index) in answers.iter_mut().zip(indices) {
            *answer = table.is_deadend(Code::from_index(index, table.wheels()).ok()?).ok()?;
        }
        Some(())
    }
}

/// The answers for `codes`, in their shape.
pub fn for_codes<'py, A: Answer>(
    py: Python<'py>,
    table: &Table<'_>,
    codes: &Codes<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    new_array::<A>(py, codes.shape(), |answers| {
        codes.read(py, |indices| look_up(table, indices, answers))
    })
}

/// The answers for every code, with an axis for each wheel.
pub fn for_all<'py, A: Answer>(py: Python<'py>, table: &Table<'_>) -> PyResult<Bound<'py, PyAny>> {
    new_array::<A>(py, &vec![10; table.wheels()], |answers| {
        detach_if_long(py, answers.len(), || look_up_all(table, answers));
        Ok(())
    })
}

fn look_up<A: Answer>(table: &Table<'_>, indices: &Indices<'_>, answers: &mut [A]) -> Option<()> {
    let count = code::count(table.wheels());
    // Where each code is asked for many times, it is quicker to copy answers from the cache.
    if count <= MOST_CACHED.min(answers.len() / 8) {
        let mut all = vec![A::default(); count];
        look_up_all(table, &mut all);
        let all = all.as_slice();
        return fill_in_parts(answers, &|first, answers| {
            indices.convert(first, answers, move |index| all.get(index as usize).copied())
        });
    }
    look_up_in_batches(table, answers, |first, batch| indices.copy(first, batch))
}

fn look_up_all<A: Answer>(table: &Table<'_>, answers: &mut [A]) {
    let count_up = |first: usize, batch: &mut [u32]| {
        for (slot, index) in batch.iter_mut().zip(first as u32..) {
            *slot = index;
        }
    };
    look_up_in_batches(table, answers, count_up).expect("there are no more places than codes");
}

/// `read` fills a batch with the indices from a position on.
fn look_up_in_batches<A: Answer>(
    table: &Table<'_>,
    answers: &mut [A],
    read: impl Fn(usize, &mut [u32]) + Sync,
) -> Option<()> {
    fill_in_parts(answers, &|part, answers| {
        let mut batch = [0; BATCH];
        for (answers, first) in answers.chunks_mut(BATCH).zip((part..).step_by(BATCH)) {
            let batch = &mut batch[..answers.len()];
            read(first, batch);
            A::look_up(table, batch, answers)?;
        }
        Some(())
    })
}

/// A new array, which `fill` writes.
pub fn new_array<'py, A: Answer>(
    py: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(&mut [A]) -> PyResult<()>,
) -> PyResult<Bound<'py, PyAny>> {
    let len: usize = shape.iter().product();
    // Through Python, where a lack of memory is an exception.
    let array = import_numpy(py)?.call_method1(A::ALLOCATOR, (len, A::get_dtype(py)))?;
    fill(array.cast::<PyArray1<A>>()?.try_readwrite()?.as_slice_mut()?)?;
    array.call_method1("reshape", (shape,))
}
