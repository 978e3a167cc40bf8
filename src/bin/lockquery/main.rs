//! The answers: from a table where it is for the lock, and by a live search where it is not.

mod answers;
mod args;
mod ready;
mod session;
mod source;

use std::process::ExitCode;

use anyhow::{Result, bail};
use locktable::cli::command::{self, Refusal};
use locktable::cli::text::{Cases, Input, List, Origin, Role};
use locktable::cli::{console, files};
use locktable::{Code, Lock, Solver};

use self::args::Args;
use self::session::Session;
use self::source::Tables;

fn main() -> ExitCode {
    command::main(run)
}

fn run(args: Args) -> Result<()> {
    console::set_up("lockquery", args.quiet);
    if let Some(shell) = args.completions {
        return command::print_completions::<Args>(shell);
    }
    let inputs = [
        args.table.as_deref(),
        args.deadends_file.as_deref(),
        args.questions(),
    ];
    command::share_stdin(inputs.into_iter().flatten())?;

    let file = source::open(&args)?;
    let tables = Tables::new(&args, file.as_ref())?;
    let start = args.lock.start(tables.given().map(|table| table.start()))?;
    if args.cases.is_some() {
        return Session::run(&args, file.as_ref(), |session| {
            answer_cases(&args, &tables, start, session)
        });
    }

    let (list, list_file) = (args.deadends.as_deref(), args.deadends_file.as_deref());
    let lock = args
        .lock
        .read_lock(list, list_file, start, args.questions().is_some())?;
    // Reading the deadends may have taken any length of time.
    file.as_ref()
        .map(|file| file.ensure_unchanged())
        .transpose()?;
    let entry = lock.as_ref().and_then(|lock| tables.store_entry(lock));
    let mut solver = match (lock, tables.given()) {
        (Some(lock), _) => tables.solver(lock, entry.as_ref())?,
        (None, Some(table)) if table.start() == start => Solver::from_table(table),
        (None, Some(table)) if table.wheels() == start.wheels() => {
            let mut lock = Lock::from_table(&table);
            lock.set_start(start)?;
            tables.solver(lock, None)?
        }
        (None, _) => bail!(Refusal::Usage(
            why_deadends_are_needed(&args, file.is_some()).into()
        )),
    };
    let mapped = file
        .as_ref()
        .or(entry.as_ref().and_then(|entry| entry.as_ref().ok()));
    let mapped = mapped.filter(|_| solver.source() == locktable::Source::Table);
    Session::run(&args, mapped, |session| {
        answer_targets(&args, &mut solver, start.wheels(), session)
    })
}

fn why_deadends_are_needed(args: &Args, has_table: bool) -> &'static str {
    if has_table {
        "--wheels differs from the table's, so the lock needs its own --deadends or --deadends-file"
    } else if args.store.is_some() {
        "--store needs --deadends, --deadends-file or --cases to say which table"
    } else {
        "no lock is given: choose --table, --builtin, --deadends, --deadends-file or --cases"
    }
}

fn answer_targets(
    args: &Args,
    solver: &mut Solver<'_>,
    wheels: usize,
    session: &Session<'_>,
) -> Result<()> {
    let (mut input, origin) = match args.questions() {
        Some(path) if files::is_standard(path) => (session.open(path)?, Origin::Stream),
        Some(path) => (session.open(path)?, Origin::File),
        None => {
            // Most likely an unset variable, whose missing answer would shift the others.
            if args.target.iter().any(|target| target.trim().is_empty()) {
                bail!("TARGET: an argument is empty");
            }
            (
                Input::argument("TARGET", &args.target.join("\n")),
                Origin::Argument,
            )
        }
    };
    let mut list = List::new(&mut input, args.lock.rules(Role::Target, origin, wheels))?;
    list.note_titles();
    while let Some(target) = list.next_code()? {
        match target {
            Ok(target) => session.answer(solver, target)?,
            Err(mistake) => session.report(mistake)?,
        }
        if let Some(run) = list.fast_lane() {
            session.answer_run(solver, run)?;
        }
    }
    Ok(())
}

fn answer_cases(
    args: &Args,
    tables: &Tables<'_>,
    start: Code,
    session: &Session<'_>,
) -> Result<()> {
    let path = args.questions().expect("cases come from a file");
    let mut cases = Cases::new(session.open(path)?, start, args.lock.pad)?;
    while let Some(case) = cases.next_case()? {
        match case {
            Ok(case) => {
                let entry = tables.store_entry(&case.lock);
                session.answer(&mut tables.solver(case.lock, entry.as_ref())?, case.target)?;
            }
            Err(mistake) => session.report(mistake)?,
        }
    }
    Ok(())
}
