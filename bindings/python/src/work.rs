//! Long work: without the interpreter's lock, on every core, and within the memory there is.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};
use std::{io, iter, panic};

use locktable::cli::shared::thread_count;
use pyo3::{PyResult, Python};

/// Fewer codes take less time than it may take to get the interpreter's lock back.
const LONG: usize = 1 << 14;

/// This many answers repay the start of a thread, and fill a huge page.
const PART: usize = 1 << 19;

/// Where the next item is at hand, a look for Ctrl-C at each would take much of the time.
const ITEMS_BETWEEN_SIGNAL_CHECKS: usize = 1024;

/// Looking for Ctrl-C needs the interpreter's lock, which a busy thread gives up only every 5 ms.
pub const TIME_BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(50);

#[inline]
pub fn check_signals_at(py: Python<'_>, position: usize) -> PyResult<()> {
    if position.is_multiple_of(ITEMS_BETWEEN_SIGNAL_CHECKS) { py.check_signals() } else { Ok(()) }
}

/// Lets other Python threads run during `work` on this many codes, unless it is short.
pub fn detach_if_long<T: Send>(py: Python<'_>, codes: usize, work: impl FnOnce() -> T + Send) -> T {
    if codes < LONG { work() } else { py.detach(work) }
}

/// Makes room for `more` items, or raises `MemoryError` where `Vec` would end the process.
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> PyResult<()> {
    Ok(items.try_reserve(more).map_err(io::Error::from)?)
}

/// A vector of `len` times the `value`, or `MemoryError`.
pub fn filled<T: Clone>(value: T, len: usize) -> PyResult<Vec<T>> {
    let mut items = Vec::new();
    reserve(&mut items, len)?;
    items.resize(len, value);
    Ok(items)
}

/// Has `fill` write each part of `answers`, given the part's position. It fails if any part does.
pub fn fill_in_parts<T: Send>(
    answers: &mut [T],
    fill: &(dyn Fn(usize, &mut [T]) -> Option<()> + Sync),
) -> Option<()> {
    if answers.len() <= PART {
        return fill(0, answers);
    }
    let count = answers.len().div_ceil(PART);
    let parts = Mutex::new(answers.chunks_mut(PART).enumerate());
    let next = || parts.lock().ok()?.next();
    let work = || iter::from_fn(next).try_for_each(|(at, part)| fill(at * PART, part));
    on_every_core(count, work).into_iter().collect()
}

/// What `job` makes of each of the `items`, in their order. The first error stops it, and so does Ctrl-C.
pub fn map_on_every_core<I: Sync, T: Send>(
    py: Python<'_>,
    items: &[I],
    job: impl Fn(&I) -> PyResult<T> + Sync,
) -> PyResult<Vec<T>> {
    let caller = thread::current().id();
    let next = AtomicUsize::new(0);
    let work = || {
        let mut done = Vec::new();
        let mut checked = Instant::now();
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < items.len());
        while let Some(at) = take() {
            let mut outcome = job(&items[at]);
            if checked.elapsed() > TIME_BETWEEN_SIGNAL_CHECKS && thread::current().id() == caller {
                // A daemon thread may outlive the interpreter, which then has no signals to report.
                let signals = Python::try_attach(|py| py.check_signals());
                outcome = signals.unwrap_or(Ok(())).and(outcome);
                checked = Instant::now();
            }
            if outcome.is_err() {
                next.store(items.len(), Ordering::Relaxed);
            }
            done.push((at, outcome));
        }
        done
    };
    let mut done =
        Vec::from_iter(py.detach(|| on_every_core(items.len(), work)).into_iter().flatten());
    done.sort_by_key(|&(at, _)| at);
    done.into_iter().map(|(_, outcome)| outcome).collect()
}

/// Runs `work` on this thread and on others, but on no more threads than there are `parts`.
fn on_every_core<T: Send>(parts: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    let threads = thread_count().get().min(parts);
    thread::scope(|scope| {
        // A thread that can't start leaves its parts to the others.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, &work).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let join = |other: ScopedJoinHandle<'_, T>| {
            other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
        };
        iter::once(work()).chain(others.into_iter().map(join)).collect()
    })
}
