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
    use std::sync::Once;
    use std::sync::atomic::Ordering::SeqCst;
    use std::sync::atomic::{AtomicI32, AtomicUsize};

    // signal-hook can't tell that a signal is ignored, as under nohup.
    use libc::{SIG_IGN, SIGHUP, SIGINT, SIGTERM, SIGXFSZ, signal};
    use signal_hook::low_level::emulate_default_handler;

    /// How many threads are in `uninterrupted`.
    static BUSY: AtomicUsize = AtomicUsize::new(0);
    /// The signal that waits for them, or 0.
    static WAITING: AtomicI32 = AtomicI32::new(0);

    /// Makes a limit on the size of files an ordinary error.
    pub fn survive_size_limit() {
        // SAFETY: no handler is involved.
        unsafe { signal(SIGXFSZ, SIG_IGN) };
    }

    /// Makes SIGINT, SIGTERM, SIGHUP and a lack of memory wait for `work`, so that it can finish with its files.
    pub fn uninterrupted(work: &mut dyn FnMut()) {
        static HANDLED: Once = Once::new();
        HANDLED.call_once(|| {
            for number in [SIGINT, SIGTERM, SIGHUP] {
                // SAFETY: the handler uses only atomics and calls that are safe in a handler.
                unsafe {
                    if signal(number, end_when_idle as *const () as usize) == SIG_IGN {
                        signal(number, SIG_IGN);
                    }
                }
            }
        });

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

    extern "C" fn end_when_idle(number: c_int) {
        WAITING.store(number, SeqCst);
        if BUSY.load(SeqCst) == 0 {
            let _ = emulate_default_handler(number);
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

    pub fn survive_size_limit() {}

    pub fn uninterrupted(work: &mut dyn FnMut()) {
        work()
    }
}
