//! Many targets for one lock.

use anyhow::{Result, bail};
use locktable::cli::command::Refusal;
use locktable::cli::files;
use locktable::cli::text::{Input, List, Origin, Role};
use locktable::{Code, Lock, Solver, Source};

use crate::answerer::Answerer;
use crate::args::Args;
use crate::output::Output;
use crate::source::Tables;

pub fn run(args: &Args, tables: &Tables<'_>, start: Code) -> Result<()> {
    let (list, list_file) = (args.deadends.as_deref(), args.deadends_file.as_deref());
    let lock = args
        .lock
        .read_lock(list, list_file, start, args.questions().is_some())?;
    if let Some(file) = tables.file {
        // Reading the deadends may have taken any length of time.
        file.ensure_unchanged()?;
    }

    let entry = lock.as_ref().and_then(|lock| tables.store_entry(lock));
    let mut solver = match lock {
        Some(lock) => tables.solver(lock, entry.as_ref())?,
        None => solver_without_deadends(args, tables, start)?,
    };
    let file = tables.file.or_else(|| entry.as_ref()?.as_ref().ok());
    let output = Output::new(file.filter(|_| solver.source() == Source::Table));

    let (mut input, origin) = open(args, &output)?;
    let rules = args.lock.rules(Role::Target, origin, start.wheels());
    let mut list = List::new(&mut input, rules)?;
    list.note_titles();
    let mut answerer = Answerer::new(args, &output);
    let outcome = answer_all(&mut list, &mut solver, &mut answerer);
    answerer.finish(outcome)
}

fn solver_without_deadends<'a>(
    args: &Args,
    tables: &'a Tables<'_>,
    start: Code,
) -> Result<Solver<'a>> {
    let complaint = match tables.given() {
        Some(table) if table.start() == start => return Ok(Solver::from_table(table)),
        Some(table) if table.wheels() == start.wheels() => {
            let mut lock = Lock::from_table(&table);
            lock.set_start(start)?;
            return tables.solver(lock, None);
        }
        Some(_) => "--wheels differs from the table's, so give --deadends or --deadends-file",
        None if args.store.is_some() => "--store needs --deadends, --deadends-file or --cases",
        None => "choose a lock with --table, --builtin, --deadends, --deadends-file or --cases",
    };
    bail!(Refusal::Usage(complaint.into()))
}

fn open<'a>(args: &Args, output: &'a Output<'_>) -> Result<(Input<'a>, Origin)> {
    match args.questions() {
        Some(path) if files::is_standard(path) => Ok((output.open(path)?, Origin::Stream)),
        Some(path) => Ok((output.open(path)?, Origin::File)),
        // Most likely an unset variable, whose missing answer would shift the others.
        None if args.target.iter().any(|target| target.trim().is_empty()) => {
            bail!("TARGET: an argument is empty")
        }
        None => {
            output.show_progress(None);
            let input = Input::argument("TARGET", &args.target.join("\n"));
            Ok((input, Origin::Argument))
        }
    }
}

fn answer_all(
    list: &mut List<'_, '_>,
    solver: &mut Solver<'_>,
    answerer: &mut Answerer<'_>,
) -> Result<()> {
    while let Some(target) = list.next_code()? {
        match target {
            Ok(target) => answerer.answer(solver, target)?,
            Err(mistake) => answerer.report(mistake)?,
        }
        if let Some(run) = list.fast_lane() {
            answerer.answer_run(solver, run)?;
        }
    }
    Ok(())
}
