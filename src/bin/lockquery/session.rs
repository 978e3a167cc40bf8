//! One run of questions and answers: when answers are written, and what is watched meanwhile.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::Path;

use anyhow::{Context, Result, bail};
use locktable::cli::command::Reported;
use locktable::cli::console::{self, Progress};
use locktable::cli::files::{self, TableFile};
use locktable::cli::text::{Input, Mistake, Run, Watcher};
use locktable::{Code, Solver, Table};

use crate::answers::{Answer, Style};
use crate::args::{Args, Format};
use crate::ready::{self, ReadyAnswers};

/// Answers are written once there are this many bytes of them, and before every read.
const BATCH: usize = 256 * 1024;
/// Preparing ready-made answers pays after about this many targets.
const READY_AFTER: usize = 10_000;
/// A pipe that has brought this much is a long job rather than a conversation.
const LONG_PIPE: u64 = 16 << 20;

pub struct Session<'a> {
    style: Style,
    keep_going: bool,
    /// The file whose mapping the answers may come from.
    table: Option<&'a TableFile>,
    unwritten: RefCell<Vec<u8>>,
    has_failed: Cell<bool>,
    targets_in_runs: Cell<usize>,
    ready: OnceCell<Box<ReadyAnswers>>,
    progress: RefCell<Progress>,
    /// How much a pipe has brought. It is `None` for other inputs.
    piped: Cell<Option<u64>>,
}

impl<'a> Session<'a> {
    /// Calls `work`, and writes the answers that it gave even if it then failed.
    pub fn run(
        args: &Args,
        table: Option<&'a TableFile>,
        work: impl FnOnce(&Session<'a>) -> Result<()>,
    ) -> Result<()> {
        let style = Style {
            format: args.format,
            route: args.route,
        };
        let progress = args
            .questions()
            .is_none()
            .then(|| Progress::new("answering", None));
        let session = Session {
            style,
            keep_going: args.keep_going,
            table,
            unwritten: RefCell::new(style.header().to_vec()),
            has_failed: Cell::new(false),
            targets_in_runs: Cell::new(0),
            ready: OnceCell::new(),
            progress: RefCell::new(progress.unwrap_or_default()),
            piped: Cell::new(None),
        };
        let worked = work(&session);
        let written = session.write();
        worked.and(written)?;
        if session.has_failed.get() {
            bail!(Reported);
        }
        Ok(())
    }

    /// Opens the file of targets or cases.
    pub fn open(&self, path: &Path) -> Result<Input<'_>> {
        let (input, len) = files::open_text(path)?;
        match len {
            Some(_) => _ = self.progress.replace(Progress::new("answering", len)),
            None => self.piped.set(Some(0)),
        }
        Ok(input.watched_by(self))
    }

    pub fn answer(&self, solver: &mut Solver<'_>, target: Code) -> Result<()> {
        let (moves, route) = if self.style.route {
            let route = solver.route(target).with_context(|| self.table_name())?;
            (route.as_ref().map(|route| route.len() as u32 - 1), route)
        } else {
            (solver.moves(target)?, None)
        };
        let answer = Answer {
            target,
            moves,
            route: route.as_deref(),
            source: solver.source(),
        };
        self.style.write(&mut self.unwritten.borrow_mut(), answer);
        self.write_if_many()
    }

    /// Answers many targets. All the runs of a session must have the same solver.
    pub fn answer_run(&self, solver: &mut Solver<'_>, run: Run<'_>) -> Result<()> {
        let Some(table) = solver.table().filter(|_| !self.style.route) else {
            return run
                .codes()
                .try_for_each(|target| self.answer(solver, target));
        };
        if let Some(ready) = self.ready_answers(&table, &run)? {
            ready.answer(&mut self.unwritten.borrow_mut(), run);
            return Ok(());
        }
        // Look-ups apart from the text, so that their cache misses overlap.
        let mut moves = vec![None; run.count];
        for (moves, target) in moves.iter_mut().zip(run.codes()) {
            *moves = table.moves(target)?;
        }
        let (mut unwritten, source) = (self.unwritten.borrow_mut(), solver.source());
        for (target, moves) in run.codes().zip(moves) {
            self.style.write(
                &mut unwritten,
                Answer {
                    target,
                    moves,
                    route: None,
                    source,
                },
            );
        }
        Ok(())
    }

    fn ready_answers(&self, table: &Table<'_>, run: &Run<'_>) -> Result<Option<&ReadyAnswers>> {
        if (self.style.format, run.wheels, run.digits)
            != (Format::Plain, ready::WHEELS, ready::WHEELS)
        {
            return Ok(None);
        }
        self.targets_in_runs
            .update(|so_far| so_far.saturating_add(run.count));
        if self.targets_in_runs.get() >= READY_AFTER && self.ready.get().is_none() {
            let ready = ReadyAnswers::new(table).with_context(|| self.table_name())?;
            self.ready.get_or_init(|| ready);
        }
        Ok(self.ready.get().map(Box::as_ref))
    }

    /// Ends the run, or with `--keep-going` keeps the mistake's place.
    pub fn report(&self, mistake: Mistake) -> Result<()> {
        if !self.keep_going {
            bail!(mistake);
        }
        self.write()?;
        console::error(&mistake);
        self.unwritten
            .borrow_mut()
            .extend(self.style.placeholder(&mistake).bytes());
        self.has_failed.set(true);
        Ok(())
    }

    /// Only a forged table makes an answer fail.
    fn table_name(&self) -> String {
        self.table.map_or("the store", TableFile::name).to_owned()
    }

    fn write_if_many(&self) -> Result<()> {
        let is_many = self.unwritten.borrow().len() >= BATCH;
        if is_many { self.write() } else { Ok(()) }
    }

    fn write(&self) -> Result<()> {
        let mut unwritten = self.unwritten.borrow_mut();
        if unwritten.is_empty() {
            return Ok(());
        }
        // Answers from a table that changed under them are dropped.
        let written = self
            .ensure_unchanged()
            .and_then(|()| files::print(&unwritten));
        unwritten.clear();
        written
    }

    fn ensure_unchanged(&self) -> Result<()> {
        self.table.map_or(Ok(()), TableFile::ensure_unchanged)
    }
}

impl Watcher for Session<'_> {
    fn before_read(&self) -> Result<()> {
        // In a conversation, the spinner shows only while an answer is being worked on.
        if self.piped.get().is_some_and(|bytes| bytes < LONG_PIPE) {
            self.progress.take();
        }
        self.write()
    }

    fn after_read(&self, bytes: usize) -> Result<()> {
        if let Some(before) = self.piped.get() {
            if before < LONG_PIPE {
                self.progress.replace(Progress::new("answering", None));
            }
            self.piped.set(Some(before + bytes as u64));
        }
        self.progress.borrow().advance(bytes as u64);
        if bytes > 0 {
            self.ensure_unchanged()
        } else {
            Ok(())
        }
    }
}
