//! Standard error: notes, errors and progress.

use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};
use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, OnceLock};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::shared::escape;
use super::threads;

static PROGRAM: OnceLock<&str> = OnceLock::new();
static QUIET: AtomicBool = AtomicBool::new(false);
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Work that ends within one tick never shows a bar.
const TICK: Duration = Duration::from_millis(100);

pub fn set_up(program: &'static str, quiet: bool) {
    PROGRAM.get_or_init(|| program);
    QUIET.store(quiet, Ordering::Relaxed);
    // This makes its buffer while there is memory for it.
    let _ = io::stdout();
}

/// What messages begin with.
pub fn program() -> &'static str {
    PROGRAM.get().unwrap_or(&env!("CARGO_PKG_NAME"))
}

pub fn note(message: impl Display) {
    Messages::default().note(message).write();
}

pub fn error(message: impl Display) {
    Messages::default().error(message).write();
}

/// What `error` would write.
pub fn error_line(message: impl Display) -> String {
    mem::take(&mut Messages::default().error(message).0)
}

/// Notes and errors that go out in one write.
#[derive(Default)]
pub struct Messages(String);

impl Messages {
    pub fn note(&mut self, message: impl Display) -> &mut Messages {
        if QUIET.load(Ordering::Relaxed) { self } else { self.add("note", message) }
    }

    pub fn error(&mut self, message: impl Display) -> &mut Messages {
        self.add("error", message)
    }

    /// Writes those that have been added since the last call.
    pub fn write(&mut self) {
        // There is nowhere left to report a failure.
        if !self.0.is_empty() {
            let _ = without_bar(|| io::stderr().write_all(self.0.as_bytes()));
        }
        self.0.clear();
    }

    fn add(&mut self, kind: &str, message: impl Display) -> &mut Messages {
        self.0.extend([program(), ": ", kind, ": "]);
        let start = self.0.len();
        write!(self.0, "{message}").expect("a string takes any text");
        if !is_printable_ascii(&self.0[start..]) {
            let text = self.0.split_off(start);
            self.0 += &escape(&text);
        }
        self.0.push('\n');
        self
    }
}

fn is_printable_ascii(text: &str) -> bool {
    // With no early end, the loop is vectorised.
    text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~'))
}

/// Takes the progress bar off the screen while `write` runs.
pub fn without_bar<T>(write: impl FnOnce() -> T) -> T {
    match BAR.lock().ok().and_then(|bar| bar.clone()) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// A progress bar for as long as it lives, if standard error is a terminal.
#[derive(Default)]
pub struct Progress(Option<Shown>);

struct Shown {
    bar: ProgressBar,
    stop: Sender<()>,
    /// Without it, the bar is drawn only when the work advances.
    ticker: Option<JoinHandle<()>>,
}

impl Progress {
    /// A bar if the `total` is known, else a spinner. Nothing if there is one already.
    pub fn new(task: &'static str, total: Option<u64>) -> Progress {
        let wanted = !QUIET.load(Ordering::Relaxed) && io::stderr().is_terminal();
        Progress(wanted.then(|| Shown::new(task, total)).flatten())
    }

    pub fn advance(&self, steps: u64) {
        if let Some(shown) = &self.0 {
            if shown.ticker.is_none() && shown.bar.elapsed() > TICK {
                reveal(&shown.bar);
            }
            shown.bar.inc(steps);
        }
    }
}

impl Shown {
    fn new(task: &'static str, total: Option<u64>) -> Option<Shown> {
        let mut current = BAR.lock().ok().filter(|current| current.is_none())?;
        let template = match total {
            Some(_) => "{msg} {bar:40} {percent}%, {eta} left",
            None => "{msg} {spinner} {elapsed}",
        };
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template(template).ok()?)
            .with_message(task);
        let (stop, stopped) = mpsc::channel();
        let ticking = bar.clone();
        let tick = move || {
            while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                reveal(&ticking);
                ticking.tick();
            }
        };
        let ticker = if threads::count().get() > 1 { threads::spawn(tick).ok() } else { None };
        *current = Some(bar.clone());
        Some(Shown { bar, stop, ticker })
    }
}

fn reveal(bar: &ProgressBar) {
    if bar.is_hidden() {
        bar.set_draw_target(ProgressDrawTarget::stderr());
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Shown { bar, stop, ticker }) = self.0.take() {
            drop(stop);
            let _ = ticker.map(JoinHandle::join);
            bar.finish_and_clear();
            if let Ok(mut current) = BAR.lock() {
                *current = None;
            }
        }
    }
}
