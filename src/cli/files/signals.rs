//! The signals that would end a run in the middle of its work on a file. Only Unix has them.

#[cfg(not(unix))]
pub use self::elsewhere::*;
#[cfg(unix)]
pub use self::unix::*;

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    use std::ffi::c_int;
    use std::sync::Once;
    use std::sync::atomic::Ordering::SeqCst;
    use std::sync::atomic::{AtomicI32, AtomicUsize};

    use signal_hook::consts::{SIGBUS, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::low_level::emulate_default_handler;

    // signal-hook can't tell that a signal is ignored, as under nohup. It also calls std's handler
    // of SIGBUS first, which lets the same fault on a second thread kill the process.
    unsafe extern "C" {
        fn signal(number: c_int, handler: usize) -> usize;
    }
    const IGNORE: usize = 1;

    /// How many threads are in `uninterrupted`.
    static BUSY: AtomicUsize = AtomicUsize::new(0);
    /// The signal that waits for them, or 0.
    static WAITING: AtomicI32 = AtomicI32::new(0);

    /// Makes a limit on the size of files an ordinary error.
    pub fn survive_size_limit() {
        // SAFETY: no handler is involved.
        unsafe { signal(SIGXFSZ, IGNORE) };
    }

    /// Has a thread call `handler` when it reads a mapped page that is gone.
    pub fn on_lost_page(handler: extern "C" fn(c_int) -> !) {
        // SAFETY: the signal comes at the read itself, so the handler is like a call from there.
        unsafe { signal(SIGBUS, handler as usize) };
    }

    /// Makes SIGINT, SIGTERM and SIGHUP wait for `work`, so that it can finish with its files.
    pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
        static HANDLED: Once = Once::new();
        HANDLED.call_once(|| {
            for number in [SIGINT, SIGTERM, SIGHUP] {
                // SAFETY: the handler uses only atomics and calls that are safe in a handler.
                unsafe {
                    if signal(number, end_when_idle as *const () as usize) == IGNORE {
                        signal(number, IGNORE);
                    }
                }
            }
        });

        BUSY.fetch_add(1, SeqCst);
        let outcome = (WAITING.load(SeqCst) == 0).then(work);
        BUSY.fetch_sub(1, SeqCst);
        match (outcome, WAITING.load(SeqCst)) {
            (Some(outcome), 0) => return outcome,
            (_, number) => end_when_idle(number),
        }
        // The last busy thread ends the process.
        loop {
            std::thread::park();
        }
    }

    extern "C" fn end_when_idle(number: c_int) {
        WAITING.store(number, SeqCst);
        if BUSY.load(SeqCst) == 0 {
            let _ = emulate_default_handler(number);
        }
    }
}

#[cfg(not(unix))]
mod elsewhere {
    pub fn survive_size_limit() {}

    pub fn on_lost_page(_: extern "C" fn(std::ffi::c_int) -> !) {}

    pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}
