//! Long work: without the interpreter's lock, on every core, and within the memory there is.

use std::sync::Mutex;
use std::{io, panic, thread};

use pyo3::{PyResult, Python};

/// Fewer codes take less time than it may take to get the interpreter's lock back.
const LONG: usize = 1 << 14;

/// This many answers repay the start of a thread, and fill a huge page.
const PART: usize = 1 << 19;

/// Lets other Python threads run during `work` on this many codes, unless it is short.
pub fn detach_if_long<T: Send>(py: Python<'_>, codes: usize, work: impl FnOnce() -> T + Send) -> T {
    if codes < LONG { work() } else { py.detach(work) }
}

/// Makes room for `more` items, or raises `MemoryError` where `Vec` would end the process.
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> PyResult<()> {
    Ok(items.try_reserve(more).map_err(io::Error::from)?)
}

/// Has `fill` write each part of `answers`, given the part's position. It fails if any part does.
pub fn fill_in_parts<T: Send>(
    answers: &mut [T],
    fill: &(dyn Fn(usize, &mut [T]) -> Option<()> + Sync),
) -> Option<()> {
    if answers.len() <= PART {
        return fill(0, answers);
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(answers.len().div_ceil(PART));
    let parts = Mutex::new(answers.chunks_mut(PART).enumerate());
    let next = || parts.lock().ok()?.next();
    let work = || std::iter::from_fn(next).try_for_each(|(at, part)| fill(at * PART, part));
    thread::scope(|scope| {
        // A thread that can't start leaves its parts to the others.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut outcome = work();
        for other in others {
            outcome = outcome.and(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        outcome
    })
}
