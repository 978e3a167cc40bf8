//! Whole problems, each with a lock of its own.

use std::path::Path;

use anyhow::Result;
use locktable::Code;
use locktable::cli::text::Cases;

use crate::answerer::Answerer;
use crate::args::Args;
use crate::output::Output;
use crate::source::Tables;

pub fn run(args: &Args, path: &Path, tables: &Tables<'_>, start: Code) -> Result<()> {
    let output = Output::new(tables.file);
    let mut cases = Cases::new(output.open(path)?, start, args.lock.pad)?;
    let mut answerer = Answerer::new(args, &output);
    let outcome = answer_all(&mut cases, tables, &mut answerer);
    answerer.finish(outcome)
}

fn answer_all(
    cases: &mut Cases<'_>,
    tables: &Tables<'_>,
    answerer: &mut Answerer<'_>,
) -> Result<()> {
    while let Some(case) = cases.next_case()? {
        match case {
            Ok(case) => {
                let entry = tables.store_entry(&case.lock);
                answerer.answer(&mut tables.solver(case.lock, entry.as_ref())?, case.target)?;
            }
            Err(mistake) => answerer.report(mistake)?,
        }
    }
    Ok(())
}
