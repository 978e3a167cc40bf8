//! Whole problems, each with a lock of its own.

use std::path::Path;

use anyhow::Result;
use locktable::Code;
use locktable::cli::files::{self, TableFile};
use locktable::cli::input::{Case, CaseBatch, Cases, RecordKind, Rules};

use crate::answerer::Answerer;
use crate::args::Args;
use crate::changes::Changes;
use crate::output::{Output, Run};
use crate::relay::{self, Baton, Turns};
use crate::style::{self, Given, Style};
use crate::tables::Tables;

/// Up to here a search costs too little to mind that each of two threads makes its own, and its
/// routes don't depend on the cases before.
const SMALL_LOCK_WHEELS: usize = 4;

pub fn run(
    args: &Args,
    path: &Path,
    tables: &Tables<'_>,
    changes: &Changes,
    start: Code,
) -> Result<()> {
    let ((stream, len), appended) = (files::open_text(path)?, args.appended());
    let rules = Rules { appended: &appended, ..Rules::bare(start.wheels(), args.lock.pad) };
    let mut cases = Cases::new(stream, start, rules)?;
    let (style, run) =
        (Style::new(args, &appended, &RecordKind::Objects), Run::new(args.keep_going, len));
    files::print(&style.header)?;

    let work = |turns: Turns<&mut Cases<'_>>| {
        let (output, cases) = Output::new(&run, turns, tables.file);
        let mut queue = Queue {
            cases,
            batch: CaseBatch::default(),
            start,
            rules,
            style: &style,
            output,
            given: Vec::new(),
        };
        let outcome = answer_all(&mut queue, tables, changes);
        queue.output.finish(outcome)
    };
    match run.is_long() && start.wheels() <= SMALL_LOCK_WHEELS {
        true => relay::run(&mut cases, work)?,
        false => work(Turns::alone(&mut cases))?,
    }
    run.finish()
}

/// Gives each run of cases with the same lock one solver.
fn answer_all(queue: &mut Queue<'_, '_, '_>, tables: &Tables<'_>, changes: &Changes) -> Result<()> {
    let mut next = queue.next()?;
    while let Some(first) = next {
        next = tables.solve(changes.apply(first.set.lock())?, |solver, file| {
            let mut answerer = Answerer::new(solver, file, queue.style, first.target.wheels());
            // The output watches only the table of the whole run.
            let stored = file.filter(|_| tables.file.is_none());
            let mut target = first.target;
            loop {
                let line =
                    answerer.answer(target, Given { text: &queue.given, ..Given::default() })?;
                stored.map_or(Ok(()), TableFile::ensure_unchanged)?;
                queue.output.page.push(line);
                queue.output.flush_if_full()?;
                match queue.next()? {
                    Some(case) if case.set.is_same_lock(&first.set) => target = case.target,
                    other => return Ok(other),
                }
            }
        })?;
    }
    Ok(())
}

/// The cases that fall to one thread.
struct Queue<'a, 'reader, 'text> {
    cases: Baton<&'reader mut Cases<'text>>,
    batch: CaseBatch,
    start: Code,
    rules: Rules<'a>,
    style: &'a Style,
    output: Output<'a>,
    /// The last case as a JSON object, if it is to be written back.
    given: Vec<u8>,
}

impl Queue<'_, '_, '_> {
    /// The next good case. Bad ones before it are reported.
    fn next(&mut self) -> Result<Option<Case>> {
        loop {
            match self.batch.take(self.start, &self.rules) {
                Some((Ok(case), text)) => {
                    if !self.rules.appended.is_empty() {
                        self.given =
                            text.map_or_else(|| style::case_as_object(&case), <[u8]>::to_vec);
                    }
                    return Ok(Some(case));
                }
                Some((Err(error), text)) => {
                    self.output.report(&error)?;
                    let given = Given { text: text.unwrap_or(b"{}"), ..Given::default() };
                    self.output.page.push(&self.style.error_line(given, &error));
                }
                None => {
                    if !self.output.read(&mut self.cases, &mut self.batch)? {
                        return Ok(None);
                    }
                }
            }
        }
    }
}
