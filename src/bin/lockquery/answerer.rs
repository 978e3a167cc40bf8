//! Turning targets into lines of output, each by the quickest way that it allows.

use anyhow::{Context, Result, bail};
use locktable::cli::command::Reported;
use locktable::cli::console;
use locktable::cli::text::{Mistake, Run};
use locktable::{Code, Solver, Table};

use crate::args::{Args, Format};
use crate::output::Output;
use crate::ready::{self, ReadyAnswers};
use crate::style::{Answer, Style};

/// Ready-made answers cost about as much as one ordinary answer for each code.
const READY_AFTER: usize = 10_000;

pub struct Answerer<'a> {
    output: &'a Output<'a>,
    style: Style,
    keep_going: bool,
    has_failed: bool,
    targets_in_runs: usize,
    ready: Option<Box<ReadyAnswers>>,
}

impl<'a> Answerer<'a> {
    pub fn new(args: &Args, output: &'a Output<'a>) -> Answerer<'a> {
        let style = Style {
            format: args.format,
            route: args.route,
        };
        output.text().extend(style.header());
        Answerer {
            output,
            style,
            keep_going: args.keep_going,
            has_failed: false,
            targets_in_runs: 0,
            ready: None,
        }
    }

    pub fn answer(&mut self, solver: &mut Solver<'_>, target: Code) -> Result<()> {
        let (moves, route) = if self.style.route {
            let route = solver
                .route(target)
                .with_context(|| self.output.table_name().to_owned())?;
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
        self.style.write(&mut self.output.text(), answer);
        self.output.flush_if_full()
    }

    /// Answers many targets. Every run must come with the same solver.
    pub fn answer_run(&mut self, solver: &mut Solver<'_>, run: Run<'_>) -> Result<()> {
        let Some(table) = solver.table().filter(|_| !self.style.route) else {
            return run
                .codes()
                .try_for_each(|target| self.answer(solver, target));
        };
        let mut text = self.output.text();
        if let Some(ready) = self.ready_for(&table, &run)? {
            ready.answer(&mut text, run);
            return Ok(());
        }

        // Look-ups apart from the text, so that their cache misses can overlap.
        let mut moves = vec![None; run.count];
        for (moves, target) in moves.iter_mut().zip(run.codes()) {
            *moves = table.moves(target)?;
        }
        for (target, moves) in run.codes().zip(moves) {
            let answer = Answer {
                target,
                moves,
                route: None,
                source: solver.source(),
            };
            self.style.write(&mut text, answer);
        }
        Ok(())
    }

    fn ready_for(&mut self, table: &Table<'_>, run: &Run<'_>) -> Result<Option<&ReadyAnswers>> {
        if self.style.format != Format::Plain || [run.wheels, run.digits] != [ready::WHEELS; 2] {
            return Ok(None);
        }
        if self.ready.is_none() {
            self.targets_in_runs += run.count;
            if self.targets_in_runs >= READY_AFTER {
                let ready = ReadyAnswers::new(table);
                self.ready = Some(ready.with_context(|| self.output.table_name().to_owned())?);
            }
        }
        Ok(self.ready.as_deref())
    }

    /// Ends the run, or with `--keep-going` keeps the mistake's place.
    pub fn report(&mut self, mistake: Mistake) -> Result<()> {
        if !self.keep_going {
            bail!(mistake);
        }
        self.output.flush()?;
        console::error(&mistake);
        self.output
            .text()
            .extend(self.style.placeholder(&mistake).bytes());
        self.has_failed = true;
        Ok(())
    }

    /// Writes the answers so far, even if the run's `outcome` is a failure.
    pub fn finish(self, outcome: Result<()>) -> Result<()> {
        outcome.and(self.output.flush())?;
        if self.has_failed {
            bail!(Reported);
        }
        Ok(())
    }
}
