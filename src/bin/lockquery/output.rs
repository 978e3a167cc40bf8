//! When answers, notes and errors are written.
//!
//! A batch is answered into a page, as far as possible before its turn has come. Whatever would show
//! outside the page then halts with [`Halt::NotYet`], and is tried again in the batch's turn. So the
//! output and the messages are in the same order on any number of threads.

use std::fmt::Display;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail, ensure};
use locktable::cli::command::{self, Refusal, Reported};
use locktable::cli::input::{Items, Note, Parser, Reader, Text};
use locktable::cli::{console, files, pipeline};

use crate::args::Args;
use crate::write::{Page, Style, Unanswered};

/// A page with this many bytes is written before more is added, as routes can be very long.
const FULL: usize = 1536 * 1024;

/// Why no more of a batch is answered.
pub enum Halt {
    /// The rest must wait for the batch's turn.
    NotYet,
    /// The run ends here, unless the batch was a wrong guess.
    Failed(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Halt {
    fn from(error: E) -> Halt {
        Halt::Failed(error.into())
    }
}

/// Turns the targets or cases of a batch into lines. Each thread has its own.
pub trait Answerer<Batch> {
    /// Answers from the position `first` on, and gives the number answered, which is at least one.
    /// If it halts, it has added nothing to the page.
    fn answer_some(
        &mut self,
        batch: &Batch,
        first: usize,
        text: &mut Text<'_>,
        output: &mut Output<'_>,
    ) -> Result<usize, Halt>;
}

/// What the threads of a run share.
pub struct Run<'a> {
    args: &'a Args,
    /// Fails if a table has changed under the answers, which are then dropped.
    ensure_unchanged: &'a (dyn Fn() -> Result<()> + Sync),
    has_failed: AtomicBool,
    has_fallen_back: AtomicBool,
}

impl<'a> Run<'a> {
    pub fn new(args: &'a Args, ensure_unchanged: &'a (dyn Fn() -> Result<()> + Sync)) -> Run<'a> {
        Run { args, ensure_unchanged, has_failed: false.into(), has_fallen_back: false.into() }
    }

    /// Answers all that the reader gives, in a style.
    pub fn answer<P: Parser, A: Answerer<P::Batch>>(
        &self,
        reader: Reader<'_, P>,
        style: &Style,
        most_threads: impl FnOnce() -> NonZero<usize>,
        new_answerer: impl Fn() -> A + Sync,
    ) -> Result<()> {
        files::print(&style.header)?;
        let new_worker = || Worker { run: self, style, answerer: new_answerer() };
        match pipeline::run(reader, most_threads, new_worker) {
            Err(error) if !command::is_closed_pipe(&error) => Err(error),
            // An error that `--keep-going` went past counts even if nobody read to the end.
            _ if self.has_failed.load(Ordering::Relaxed) => bail!(Reported),
            outcome => outcome,
        }
    }

    /// Tells why a live search answers, once in a run. Under `--no-fallback` it fails instead.
    pub fn fall_back(&self, reason: &str) -> Result<()> {
        ensure!(
            !self.args.no_fallback,
            Refusal::OtherLock(format!("{reason}; without --no-fallback, it would be searched"))
        );
        if !self.has_fallen_back.swap(true, Ordering::Relaxed) {
            console::note(format_args!("{reason}; answering by live search"));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Timing {
    Ahead,
    InTurn,
}

/// Where the answers to one batch go.
pub struct Output<'a> {
    /// Whole lines.
    pub page: &'a mut Page,
    run: &'a Run<'a>,
    style: &'a Style,
    timing: Timing,
}

impl Output<'_> {
    /// Halts unless all earlier batches have been answered.
    pub fn expect_turn(&self) -> Result<(), Halt> {
        if self.timing == Timing::InTurn { Ok(()) } else { Err(Halt::NotYet) }
    }

    /// Tells of a target or case that has no answer. Only under `--keep-going` does the run go on,
    /// after a line that keeps its place.
    pub fn report(&mut self, unanswered: Unanswered<'_>, error: impl Display) -> Result<(), Halt> {
        self.flush()?;
        console::error(&error);
        if !self.run.args.keep_going {
            return Err(Reported.into());
        }
        self.run.has_failed.store(true, Ordering::Relaxed);
        self.page.add(|text| self.style.write_error(text, unanswered, error));
        Ok(())
    }

    /// [`Run::fall_back`], after the answers so far, if there is a `reason`.
    pub fn fall_back(&mut self, reason: Option<&str>) -> Result<(), Halt> {
        match reason {
            Some(reason) if !self.run.has_fallen_back.load(Ordering::Relaxed) => {
                self.flush()?;
                Ok(self.run.fall_back(reason)?)
            }
            _ => Ok(()),
        }
    }

    fn flush(&mut self) -> Result<(), Halt> {
        self.expect_turn()?;
        if self.page.text().is_empty() {
            return Ok(());
        }
        let written = (self.run.ensure_unchanged)().and_then(|()| files::print(self.page.text()));
        self.page.clear();
        Ok(written?)
    }
}

/// An [`Answerer`] as the pipeline needs it.
struct Worker<'a, A> {
    run: &'a Run<'a>,
    style: &'a Style,
    answerer: A,
}

/// The answers to a batch, as far as they have come.
#[derive(Default)]
struct Draft {
    page: Page,
    answered: usize,
}

impl<A> Worker<'_, A> {
    /// Goes on with the draft to the end of the batch.
    fn answer_rest<Batch: Items>(
        &mut self,
        batch: &Batch,
        mut text: Text<'_>,
        draft: &mut Draft,
        timing: Timing,
    ) -> Result<(), Halt>
    where
        A: Answerer<Batch>,
    {
        let output =
            &mut Output { page: &mut draft.page, run: self.run, style: self.style, timing };
        while draft.answered < batch.count() {
            if output.page.text().len() >= FULL {
                output.flush()?;
            }
            draft.answered +=
                self.answerer.answer_some(batch, draft.answered, &mut text, output)?;
        }
        Ok(())
    }
}

impl<Batch: Items, A: Answerer<Batch>> pipeline::Worker<Batch> for Worker<'_, A> {
    type Draft = Draft;

    fn draft(&mut self, batch: &Batch, text: Text<'_>, draft: &mut Draft) {
        draft.page.clear();
        draft.answered = 0;
        // What halts here is tried again in turn, where an error counts.
        let _ = self.answer_rest(batch, text, draft, Timing::Ahead);
    }

    fn deliver(&mut self, batch: &Batch, text: Text<'_>, draft: &mut Draft) -> Result<()> {
        let timing = Timing::InTurn;
        let outcome = self.answer_rest(batch, text, draft, timing);
        // The answers before a failure are still written.
        let mut output = Output { page: &mut draft.page, run: self.run, style: self.style, timing };
        match output.flush().and(outcome) {
            Ok(()) => Ok(()),
            Err(Halt::Failed(error)) => Err(error),
            Err(Halt::NotYet) => unreachable!("it is this batch's turn"),
        }
    }

    fn note(&mut self, note: Note) {
        console::note(note);
    }
}
