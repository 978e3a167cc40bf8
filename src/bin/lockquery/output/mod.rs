//! When answers, notes and errors are written.
//!
//! A batch is answered into a page, as far as possible before its turn has come, and its errors wait
//! beside that. Whatever else would show outside the page halts with [`Halt::NotYet`], and is tried
//! again in the batch's turn. So the output and the messages are the same on any number of threads.

mod messages;

use std::fmt::Display;
use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail, ensure};
use locktable::cli::command::{self, Refusal, Reported};
use locktable::cli::input::{Items, Note, Parser, Reader, Text};
use locktable::cli::{console, files, pipeline};

use self::messages::{Faults, Turn};
use crate::args::Args;
use crate::write::{Page, Style, Unanswered};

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
        text: &[u8],
        output: &mut Output<'_>,
    ) -> Result<usize, Halt>;

    /// How often tables have been evicted. A draft from an earlier epoch is made again: nothing watches
    /// an evicted table for changes, and a new search may find other routes.
    fn eviction_epoch(&self) -> u64 {
        0
    }
}

/// What the threads of a run share.
pub struct Run<'a> {
    args: &'a Args,
    /// Fails if a table has changed under the answers, which are then dropped.
    ensure_unchanged: &'a (dyn Fn() -> Result<()> + Sync),
    /// Answers and messages go to one place, where each error should stand before its row's line.
    /// That takes two writes for each, so it is found out at the first.
    is_output_shared: LazyLock<bool>,
    has_failed: AtomicBool,
    has_fallen_back: AtomicBool,
}

impl<'a> Run<'a> {
    pub fn new(args: &'a Args, ensure_unchanged: &'a (dyn Fn() -> Result<()> + Sync)) -> Run<'a> {
        Run {
            args,
            ensure_unchanged,
            is_output_shared: LazyLock::new(files::is_output_shared),
            has_failed: false.into(),
            has_fallen_back: false.into(),
        }
    }

    /// Answers all that the reader gives, in a style.
    pub fn answer<P: Parser, A: Answerer<P::Batch>>(
        &self,
        mut reader: Reader<'_, P>,
        style: &Style,
        most_threads: impl FnOnce() -> NonZero<usize>,
        new_answerer: impl Fn() -> A + Sync,
    ) -> Result<()> {
        files::print(&style.header)?;
        reader.take_notes().iter().for_each(console::note);
        let name = &reader.name();
        let new_worker = || Worker { run: self, style, name, answerer: new_answerer() };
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

/// Where the answers to one batch go.
pub struct Output<'a> {
    /// Whole lines.
    pub page: &'a mut Page,
    faults: &'a mut Faults,
    run: &'a Run<'a>,
    style: &'a Style,
    /// There is none until all earlier batches have been answered.
    turn: Option<Turn<'a>>,
}

impl Output<'_> {
    /// Halts unless it is this batch's turn.
    pub fn expect_turn(&self) -> Result<(), Halt> {
        self.turn.as_ref().map(|_| ()).ok_or(Halt::NotYet)
    }

    /// Tells of the target or case in a `row`, which has no answer. Only under `--keep-going` does the
    /// run go on, after a line that keeps its place.
    pub fn report(
        &mut self,
        row: usize,
        unanswered: Unanswered<'_>,
        cause: impl Display,
    ) -> Result<(), Halt> {
        if !self.run.args.keep_going {
            self.flush()?;
            self.faults.add(row, 0, cause);
            return self.flush().and(Err(Reported.into()));
        }
        let message = match self.style.repeats_messages() {
            true => self.turn.as_mut().ok_or(Halt::NotYet)?.message(row, &cause),
            false => String::new(),
        };
        self.faults.add(row, self.page.text().len(), cause);
        self.page.add(|text| self.style.write_error(text, unanswered, &message));
        Ok(())
    }

    /// [`Run::fall_back`], after all that comes before a `row`, if there is a `reason`.
    pub fn fall_back(&mut self, row: usize, reason: Option<&str>) -> Result<(), Halt> {
        match reason {
            Some(reason) if !self.run.has_fallen_back.load(Ordering::Relaxed) => {
                self.flush_up_to(row)?;
                Ok(self.run.fall_back(reason)?)
            }
            _ => Ok(()),
        }
    }

    /// Gives a note on a `row`, after all that comes before it, unless it `is_given` already.
    pub fn note_once(
        &mut self,
        is_given: &AtomicBool,
        row: usize,
        note: impl Display,
    ) -> Result<(), Halt> {
        if !is_given.load(Ordering::Relaxed) {
            self.flush_up_to(row)?;
            console::note(note);
            is_given.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Writes the answers and the errors so far, and the notes up to a `row`'s line. A message on that
    /// row then comes in its order.
    fn flush_up_to(&mut self, row: usize) -> Result<(), Halt> {
        self.flush()?;
        if let Some(turn) = &mut self.turn {
            turn.add_notes_up_to_row(row);
            turn.messages.write();
        }
        Ok(())
    }

    /// Writes the answers and the errors so far.
    pub fn flush(&mut self) -> Result<(), Halt> {
        self.write(false)
    }

    /// [`Output::flush`], and if the batch `has_ended` also its remaining notes.
    fn write(&mut self, has_ended: bool) -> Result<(), Halt> {
        let Output { page, faults, run, turn, .. } = self;
        let turn = turn.as_mut().ok_or(Halt::NotYet)?;
        let mut write_all = || {
            let lines = page.text();
            if !lines.is_empty() {
                (run.ensure_unchanged)()?;
            }
            let mut printed = 0;
            for (row, page_len, cause) in faults.iter() {
                if *run.is_output_shared {
                    turn.messages.write();
                    files::print(&lines[printed..page_len])?;
                    printed = page_len;
                }
                turn.add_error(row, cause);
                run.has_failed.store(true, Ordering::Relaxed);
            }
            if has_ended {
                turn.add_remaining_notes();
            }
            turn.messages.write();
            files::print(&lines[printed..])
        };
        let written = write_all();
        page.clear();
        faults.clear();
        Ok(written?)
    }
}

/// An [`Answerer`] as the pipeline needs it.
struct Worker<'a, A> {
    run: &'a Run<'a>,
    style: &'a Style,
    /// What messages call the text.
    name: &'a str,
    answerer: A,
}

/// The answers to a batch, as far as they have come.
#[derive(Default)]
struct Draft {
    page: Page,
    faults: Faults,
    answered: usize,
    /// [`Answerer::eviction_epoch`] when it was begun.
    eviction_epoch: u64,
}

impl Draft {
    fn begin(&mut self, eviction_epoch: u64) {
        self.page.clear();
        self.faults.clear();
        self.answered = 0;
        self.eviction_epoch = eviction_epoch;
    }
}

impl<A> Worker<'_, A> {
    /// Goes on with the draft to the end of the batch, and writes it if it has the `turn`.
    fn answer_rest<'t, Batch: Items>(
        &'t mut self,
        batch: &Batch,
        text: &[u8],
        Draft { page, faults, answered, .. }: &'t mut Draft,
        turn: Option<Turn<'t>>,
    ) -> Result<(), Halt>
    where
        A: Answerer<Batch>,
    {
        let output = &mut Output { page, faults, run: self.run, style: self.style, turn };
        while *answered < batch.count() {
            if output.page.text().len() + output.faults.text_len() >= Page::FULL {
                output.flush()?;
            }
            match self.answerer.answer_some(batch, *answered, text, output) {
                Ok(count) => *answered += count,
                // The answers and the notes before a failure are still written.
                Err(halt) => return output.flush_up_to(*answered).and(Err(halt)),
            }
        }
        output.write(true)
    }
}

impl<Batch: Items, A: Answerer<Batch>> pipeline::Worker<Batch> for Worker<'_, A> {
    type Draft = Draft;

    fn draft(&mut self, batch: &Batch, text: Text<'_>, draft: &mut Draft) {
        draft.begin(self.answerer.eviction_epoch());
        // What halts here is tried again in turn, where an error counts.
        let _ = self.answer_rest(batch, text.bytes(), draft, None);
    }

    fn deliver(
        &mut self,
        batch: &mut Batch,
        mut text: Text<'_>,
        notes: Vec<Note>,
        draft: &mut Draft,
    ) -> Result<()> {
        if draft.eviction_epoch != self.answerer.eviction_epoch() {
            draft.begin(self.answerer.eviction_epoch());
        }
        let bytes = text.bytes();
        let mut line_of_row = |row| batch.line(row, &mut text);
        let turn = Turn::new(self.name, &mut line_of_row, notes);
        match self.answer_rest(batch, bytes, draft, Some(turn)) {
            Ok(()) => Ok(()),
            Err(Halt::Failed(error)) => Err(error),
            Err(Halt::NotYet) => unreachable!("it is this batch's turn"),
        }
    }
}
