//! Many targets for one lock.

use anyhow::{Result, bail};
use locktable::cli::command::Refusal;
use locktable::cli::files::{self, TableFile};
use locktable::cli::input::{Batch, List, Origin, Role, Rules, Stream};
use locktable::cli::lock_args::Deadends;
use locktable::{Code, Lock, Solver};

use crate::answerer::Answerer;
use crate::args::Args;
use crate::changes::Changes;
use crate::output::{Output, Run};
use crate::relay::{self, Turns};
use crate::style::Style;
use crate::tables::Tables;

pub fn run(args: &Args, tables: &Tables<'_>, changes: &Changes, start: Code) -> Result<()> {
    let mut targets =
        Targets { args, wheels: start.wheels(), needs_column: true, may_suggest_wheels: false };
    let deadends = Deadends::given(args.deadends.as_deref(), args.deadends_file.as_deref());
    let lock = match (deadends, tables.given) {
        (Some(deadends), _) if args.questions().is_none() => {
            args.lock.read_lock(deadends, start)?
        }
        (Some(deadends), _) => {
            let (lock, has_column) = args.lock.read_lock_before_targets(deadends, start)?;
            targets.needs_column = !has_column;
            lock
        }
        (None, Some(table)) if table.start() == start && changes.is_empty() => {
            return targets.answer(Solver::from_table(table), tables.file);
        }
        (None, Some(table)) if table.wheels() == start.wheels() => {
            let mut lock = Lock::from_table(&table);
            lock.set_start(start)?;
            lock
        }
        (None, table) => bail!(no_lock(table.is_some(), args.store.is_some())),
    };
    targets.may_suggest_wheels = lock.deadend_count() == 0
        && changes.is_empty()
        && tables.is_empty()
        && args.lock.leaves_wheels_open();
    tables.solve(changes.apply(lock)?, |solver, file| targets.answer(solver, file))
}

fn no_lock(has_table: bool, has_store: bool) -> Refusal {
    Refusal::Usage(String::from(if has_table {
        "--wheels differs from the table's, so give --deadends or --deadends-file"
    } else if has_store {
        "--store needs --deadends, --deadends-file or --cases"
    } else {
        "choose a lock with --table, --builtin, --deadends, --deadends-file or --cases"
    }))
}

struct Targets<'a> {
    args: &'a Args,
    wheels: usize,
    /// `--column` has not been found among the deadends.
    needs_column: bool,
    /// Another `--wheels` would leave the lock as valid as it is.
    may_suggest_wheels: bool,
}

impl Targets<'_> {
    fn answer(&self, solver: Solver<'_>, file: Option<&TableFile>) -> Result<()> {
        let (args, appended) = (self.args, self.args.appended());
        let (stream, origin, len) = self.open()?;
        let rules =
            Rules { appended: &appended, ..args.lock.rules(Role::Targets, origin, self.wheels) };
        let mut list = List::new(stream, rules)?;
        if self.needs_column {
            list.expect_column()?;
        }
        let (style, run) =
            (Style::new(args, &appended, list.record_kind()), Run::new(args.keep_going, len));
        files::print(&style.header)?;

        // One thread goes on until a live search has built its table, which two can then share.
        let mut answerer = Answerer::new(solver, file, &style, self.wheels);
        let is_shareable =
            |answerer: &Answerer<'_>| run.is_long() && answerer.solver.table().is_some();
        let mut is_first = self.may_suggest_wheels;
        answer_batches(&run, Turns::alone(&mut list), file, |batch, output| {
            if std::mem::take(&mut is_first) {
                batch.suggest_wheels();
            }
            answerer.answer_batch(batch, output).map(|()| !is_shareable(&answerer))
        })?;
        if let Some(table) = answerer.solver.table().filter(|_| run.is_long()) {
            relay::run(&mut list, |turns| {
                let mut answerer =
                    Answerer::new(Solver::from_table(table), file, &style, self.wheels);
                answer_batches(&run, turns, file, |batch, output| {
                    answerer.answer_batch(batch, output).map(|()| true)
                })
            })?;
        }
        run.finish()
    }

    /// The text of the targets, where it comes from, and its length if it is a regular file.
    fn open(&self) -> Result<(Stream<'static>, Origin, Option<u64>)> {
        let Some(path) = self.args.questions() else {
            // Most likely an unset variable, whose missing answer would shift the others.
            if self.args.target.iter().any(|target| target.trim().is_empty()) {
                bail!("TARGET: an argument is empty");
            }
            let stream = Stream::argument("TARGET", &self.args.target.join("\n"));
            return Ok((stream, Origin::Argument, None));
        };
        let (stream, len) = files::open_text(path)?;
        let origin = if files::is_standard(path) { Origin::Conversation } else { Origin::File };
        Ok((stream, origin, len))
    }
}

/// Reads a batch, has it answered and writes it, until the list ends or `answer` gives false.
fn answer_batches(
    run: &Run,
    turns: Turns<&mut List<'_>>,
    file: Option<&TableFile>,
    mut answer: impl FnMut(&mut Batch, &mut Output<'_>) -> Result<bool>,
) -> Result<()> {
    let ((mut output, mut list), mut batch) = (Output::new(run, turns, file), Batch::default());
    let mut work = || {
        while output.read(&mut list, &mut batch)? && answer(&mut batch, &mut output)? {}
        Ok(())
    };
    let outcome = work();
    output.finish(outcome)
}
