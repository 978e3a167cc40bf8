//! The signals that would end a run in the middle of its work on a file. Only Unix has them.

#[cfg(not(unix))]
pub use self::elsewhere::*;
#[cfg(unix)]
pub use self::unix::*;
#[cfg(unix)]
pub use super::{
    exit::{before_exit, exit_with, is_writing},
    lost_page::Watch,
};

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    use std::ffi::c_int;
    use std::sync::atomic::Ordering::SeqCst;
    use std::sync::atomic::{AtomicI32, AtomicUsize};
    use std::{mem, ptr};

    use libc::{SIG_IGN, SIGHUP, SIGINT, SIGTERM, SIGXFSZ, signal};

    use crate::cli::files::exit::exit_by_signal;

    /// How many threads are in `uninterrupted`.
    static BUSY: AtomicUsize = AtomicUsize::new(0);
    /// The signal that waits for them, or 0.
    static WAITING: AtomicI32 = AtomicI32::new(0);

    /// Makes a limit on the size of files an ordinary error, and has SIGINT, SIGTERM and SIGHUP end the run.
    ///
    /// Even a run that writes no file needs the handler: process 1 gets no signal that it doesn't handle.
    pub fn handle_signals() {
        // SAFETY: no handler is involved.
        unsafe { signal(SIGXFSZ, SIG_IGN) };
        for number in [SIGINT, SIGTERM, SIGHUP] {
            // One that is ignored, as under nohup, stays so.
            if !is_ignored(number) {
                // SAFETY: the handler uses only atomics and calls that are safe in a handler.
                unsafe { signal(number, end_when_idle as *const () as usize) };
            }
        }
    }

    fn is_ignored(number: c_int) -> bool {
        // SAFETY: all zeros are an empty `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(number, ptr::null(), &mut action);
            action.sa_sigaction == SIG_IGN
        }
    }

    /// Makes SIGINT, SIGTERM, SIGHUP and a lack of memory wait for `work`, so that it can finish with its files.
    pub fn uninterrupted(work: &mut dyn FnMut()) {
        BUSY.fetch_add(1, SeqCst);
        let outcome = (WAITING.load(SeqCst) == 0).then(|| super::before_exit(work));
        BUSY.fetch_sub(1, SeqCst);
        match (outcome, WAITING.load(SeqCst)) {
            (Some(()), 0) => return,
            (_, number) => end_when_idle(number),
        }
        // The last busy thread ends the process.
        loop {
            std::thread::park();
        }
    }

    pub fn is_signal_waiting() -> bool {
        WAITING.load(SeqCst) != 0
    }

    extern "C" fn end_when_idle(number: c_int) {
        WAITING.store(number, SeqCst);
        if BUSY.load(SeqCst) == 0 {
            exit_by_signal(number);
        }
    }
}

#[cfg(not(unix))]
mod elsewhere {
    use std::io::{self, Write};
    use std::process;

    pub struct Watch;

    impl Watch {
        pub fn new(_mapped: &[u8], _message: String) -> Watch {
            Watch
        }
    }

    pub fn before_exit<T>(write: impl FnOnce() -> T) -> T {
        write()
    }

    pub fn is_writing() -> bool {
        false
    }

    pub fn exit_with(message: &[&str]) -> ! {
        // No other thread may be in the middle of an answer, or repeat the message.
        let _output = io::stdout().lock();
        let _ = message.iter().try_for_each(|part| io::stderr().write_all(part.as_bytes()));
        process::exit(1)
    }

    pub fn handle_signals() {}

    pub fn is_signal_waiting() -> bool {
        false
    }

    pub fn uninterrupted(work: &mut dyn FnMut()) {
        work()
    }
}
