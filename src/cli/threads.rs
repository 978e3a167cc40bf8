//! How many threads a command uses, and how it starts them.
//!
//! A thread's stack and buffers count against a `ulimit`. And if a new thread finds no memory while std
//! sets it up, the process aborts. So under a limit there are fewer threads, and each starts only while
//! there is room for it.

use std::io;
use std::num::NonZero;
use std::sync::mpsc::{self, Sender};
use std::thread::{Builder, JoinHandle, Scope, ScopedJoinHandle};

use super::memory;
use super::shared::thread_count;
use crate::Lock;

/// The bytes that a thread is allowed for its stack and its buffers.
const BYTES_A_THREAD: u64 = 16 << 20;
/// The most that building a table takes for each code: entries of four bytes, and the narrower ones
/// that they replace.
const BYTES_A_CODE: u64 = 7;

/// Prepares the process for its threads. It must come before the first of them.
pub fn set_up() {
    if memory::ulimit().is_some() {
        memory::use_one_heap();
    }
    // A large build starts its second thread without checking that the stack fits a limit.
    Lock::use_second_thread_if(|| memory::ulimit().is_none() && thread_count().get() > 1);
}

/// How many threads to read or answer with: [`thread_count`], or fewer under a `ulimit`.
pub fn count() -> NonZero<usize> {
    count_within_limit(BYTES_A_THREAD)
}

/// [`count`] for threads that each build tables of so many wheels.
pub fn count_for_building(wheels: usize) -> NonZero<usize> {
    count_within_limit(BYTES_A_THREAD + BYTES_A_CODE * 10_u64.pow(wheels as u32))
}

/// All threads but the first share a quarter of the `ulimit`.
fn count_within_limit(bytes_each: u64) -> NonZero<usize> {
    let wanted = thread_count();
    let Some(limit) = memory::ulimit() else {
        return wanted;
    };
    let others = usize::try_from(limit / 4 / bytes_each).unwrap_or(usize::MAX);
    wanted.min(NonZero::<usize>::MIN.saturating_add(others))
}

/// [`std::thread::spawn`], unless there is no room for a thread.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    start(|is_starting| {
        Builder::new().spawn(move || {
            drop(is_starting);
            work()
        })
    })
}

/// [`Scope::spawn`], unless there is no room for a thread.
pub fn spawn_scoped<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    start(|is_starting| {
        Builder::new().spawn_scoped(scope, move || {
            drop(is_starting);
            work()
        })
    })
}

/// Under a `ulimit`, it looks for room first. And so as not to take that room away, it waits until the
/// new thread drops the sender that `spawn` is given.
fn start<Handle>(
    spawn: impl FnOnce(Option<Sender<()>>) -> io::Result<Handle>,
) -> io::Result<Handle> {
    if memory::ulimit().is_none() {
        return spawn(None);
    }
    if !memory::has_room(BYTES_A_THREAD as usize) {
        return Err(io::ErrorKind::OutOfMemory.into());
    }
    let (is_starting, has_started) = mpsc::channel();
    let handle = spawn(Some(is_starting))?;
    let _ = has_started.recv();
    Ok(handle)
}
