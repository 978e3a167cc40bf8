//! Ending the process from any thread, when a signal comes, a mapped page is lost or memory runs out.
//!
//! The thread that ends it may hold any lock, or be in a signal's handler. So this takes no lock and
//! allocates nothing. It calls `_exit`, since `process::exit` waits for a lock of std's that a starting
//! thread may hold. It waits only for the threads in [`before_exit`], which in turn wait for no other.
//!
//! Every atomic access is `SeqCst`. The exit sets `IS_EXITING` and then looks at `WRITERS`, and a writer
//! does the reverse, so one of them sees the other.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::{mem, ptr};

static IS_EXITING: AtomicBool = AtomicBool::new(false);
/// How many threads are in `before_exit`.
static WRITERS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// It is constant and needs no drop, so using it allocates nothing.
    static IS_WRITING: Cell<bool> = const { Cell::new(false) };
}

/// Makes the exit wait for `write`, as half an answer would read as a wrong one, and half a file would
/// stay behind. If the exit has begun, it waits for that instead.
///
/// `write` must not call this again, read a mapping, or wait for a thread that does anything but write.
pub fn before_exit<T>(write: impl FnOnce() -> T) -> T {
    WRITERS.fetch_add(1, SeqCst);
    IS_WRITING.set(true);
    let outcome = (!IS_EXITING.load(SeqCst)).then(write);
    IS_WRITING.set(false);
    WRITERS.fetch_sub(1, SeqCst);
    outcome.unwrap_or_else(|| wait_for_exit())
}

/// Whether this thread is in [`before_exit`].
pub fn is_writing() -> bool {
    IS_WRITING.get()
}

/// Writes the parts of a message to standard error, and exits with 1. Only the first call's is written.
pub fn exit_with(message: &[&str]) -> ! {
    // A writer that can't go on is not waited for.
    if IS_WRITING.replace(false) {
        WRITERS.fetch_sub(1, SeqCst);
    }
    if IS_EXITING.swap(true, SeqCst) {
        wait_for_exit();
    }
    while WRITERS.load(SeqCst) > 0 {
        nap();
    }
    for part in message {
        // SAFETY: the pointer and the length are those of one string.
        unsafe { libc::write(libc::STDERR_FILENO, part.as_ptr().cast(), part.len()) };
    }
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(1) }
}

/// Ends the process at once, as the signal would without a handler. Process 1, as in a container, is
/// immune to that, so it exits with the status that a shell gives for the signal.
pub fn exit_by_signal(number: c_int) -> ! {
    // SAFETY: the set is initialised before it is used, and POSIX allows each call in a handler.
    unsafe {
        libc::signal(number, libc::SIG_DFL);
        // A signal is blocked while its handler runs.
        let mut only_this: libc::sigset_t = mem::zeroed();
        libc::sigemptyset(&mut only_this);
        libc::sigaddset(&mut only_this, number);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &only_this, ptr::null_mut());
        libc::raise(number);
        libc::_exit(128 + number)
    }
}

fn wait_for_exit() -> ! {
    loop {
        nap();
    }
}

/// Sleeps for a moment, in a way that a signal's handler may.
fn nap() {
    const MILLISECONDS: c_int = 10;
    // SAFETY: with no descriptors, it reads no memory.
    unsafe { libc::poll(ptr::null_mut(), 0, MILLISECONDS) };
}
