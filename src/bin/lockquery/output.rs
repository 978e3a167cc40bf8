//! When answers, notes and errors are written.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};
use locktable::cli::command::Reported;
use locktable::cli::console::{self, Progress};
use locktable::cli::files::{self, TableFile};
use locktable::cli::input::{Error, Kind, Reader};

use crate::page::Page;
use crate::relay::{Baton, Turns};

/// Answers are written once there are this many bytes of them, and before every read.
const FULL: usize = 512 * 1024;
/// From this length on, a file repays a second thread.
const LONG_FILE: u64 = 1 << 20;
/// A pipe that has brought this much is a long job rather than a conversation.
const LONG_PIPE: u64 = 16 << 20;

/// What the threads of a run share.
pub struct Run {
    keep_going: bool,
    has_failed: AtomicBool,
    /// The length of the input, if it is a regular file.
    len: Option<u64>,
    bar: Progress,
}

impl Run {
    pub fn new(keep_going: bool, len: Option<u64>) -> Run {
        let bar = len.map_or_else(Progress::default, |_| Progress::new("answering", len));
        Run { keep_going, has_failed: AtomicBool::new(false), len, bar }
    }

    /// A pipe never is, as a thread that waits for one could not be stopped.
    pub fn is_long(&self) -> bool {
        self.len.is_some_and(|len| len >= LONG_FILE)
    }

    /// Fails if `--keep-going` has gone past an error.
    pub fn finish(self) -> Result<()> {
        if self.has_failed.into_inner() {
            bail!(Reported);
        }
        Ok(())
    }
}

/// One thread's answers on their way out.
pub struct Output<'a> {
    /// Whole lines.
    pub page: Page,
    run: &'a Run,
    turn: Baton<()>,
    /// The file whose mapping the answers come from.
    table: Option<&'a TableFile>,
    has_batch: bool,
    spinner: Option<Progress>,
}

impl<'a> Output<'a> {
    /// Takes the turns to write, and gives back those to read.
    pub fn new<R>(
        run: &'a Run,
        turns: Turns<R>,
        table: Option<&'a TableFile>,
    ) -> (Output<'a>, Baton<R>) {
        let output = Output {
            page: Page::default(),
            run,
            turn: turns.writing,
            table,
            has_batch: false,
            spinner: None,
        };
        (output, turns.reading)
    }

    /// Writes the answers to the last batch, and then reads the next one, if there is one.
    pub fn read<R: Reader>(
        &mut self,
        turn: &mut Baton<&mut R>,
        batch: &mut R::Batch,
    ) -> Result<bool> {
        if std::mem::replace(&mut self.has_batch, true) {
            self.flush()?;
            self.turn.pass();
        }
        let reader = turn.hold()?;
        let before = reader.consumed();
        // In a conversation, the spinner shows only while an answer is being worked on.
        self.spinner.take_if(|_| before < LONG_PIPE);
        let (outcome, notes) = (reader.read(batch), reader.take_notes());
        self.run.bar.advance(reader.consumed() - before);
        if let Ok(true) = outcome {
            turn.pass();
            self.spinner.get_or_insert_with(|| Progress::new("answering", None));
        }
        for note in notes {
            self.flush()?;
            console::note(note);
        }
        Ok(outcome?)
    }

    /// Ends the run, or with `--keep-going` only tells of the error.
    pub fn report(&mut self, error: &Error) -> Result<()> {
        self.flush()?;
        console::error(error);
        if !self.run.keep_going || matches!(error.kind, Kind::NameTaken) {
            bail!(Reported);
        }
        self.run.has_failed.store(true, Ordering::Relaxed);
        Ok(())
    }

    pub fn flush_if_full(&mut self) -> Result<()> {
        if self.page.text().len() >= FULL { self.flush() } else { Ok(()) }
    }

    /// Writes the answers so far, even if the `outcome` is a failure. An earlier failure comes first.
    pub fn finish(mut self, outcome: Result<()>) -> Result<()> {
        // After a failed write this thread still holds the turn, and has nothing left to write.
        self.flush().and(outcome)
    }

    fn flush(&mut self) -> Result<()> {
        self.turn.hold()?;
        if self.page.text().is_empty() {
            return Ok(());
        }
        // Answers from a table that changed under them are dropped.
        let written = self
            .table
            .map_or(Ok(()), TableFile::ensure_unchanged)
            .and_then(|()| files::print(self.page.text()));
        self.page.clear();
        written
    }
}
