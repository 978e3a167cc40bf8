//! Long work: without the interpreter's lock, and on every core.

use std::sync::Mutex;
use std::thread;

use pyo3::Python;

/// Fewer codes take less time than it may take to get the interpreter's lock back.
const LONG: usize = 1 << 14;

/// This many answers repay the start of a thread, and fill a huge page.
const PART: usize = 1 << 19;

/// Lets other Python threads run during `work` on this many codes, unless it is short.
pub fn detach_if_long<T: Send>(py: Python<'_>, codes: usize, work: impl FnOnce() -> T + Send) -> T {
    if codes < LONG { work() } else { py.detach(work) }
}

/// Has `fill` write each part of `moves`, given the part's position. Returns the least error.
pub fn fill_in_parts(
    moves: &mut [i32],
    fill: impl Fn(usize, &mut [i32]) -> Result<(), usize> + Sync,
) -> Result<(), usize> {
    if moves.len() <= PART {
        return fill(0, moves);
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(moves.len().div_ceil(PART));
    let parts = Mutex::new(moves.chunks_mut(PART).enumerate());
    let next = || parts.lock().ok()?.next();
    let work = || std::iter::from_fn(next).find_map(|(at, part)| fill(at * PART, part).err());
    let least = thread::scope(|scope| {
        // A thread that can't start leaves its parts to the others.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let join = |other: thread::ScopedJoinHandle<'_, _>| {
            other.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause))
        };
        work().into_iter().chain(others.into_iter().filter_map(join)).min()
    });
    least.map_or(Ok(()), Err)
}
