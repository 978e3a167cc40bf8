//! Whole problems, each with a lock of its own.

use std::num::NonZero;
use std::path::Path;

use anyhow::Result;
use locktable::cli::input::{self, CaseBatch, Origin, RecordKind, Rules, Set, Subject};
use locktable::cli::{files, threads};
use locktable::{Code, SMALL_LOCK_WHEELS};

use crate::args::Args;
use crate::locks::{Changes, Choice, OneByOne, Tables};
use crate::output::{Answerer, Halt, Output, Run};
use crate::write::{self, Given, Style, Unanswered, Writer};

pub fn run(
    args: &Args,
    path: &Path,
    tables: &Tables<'_>,
    changes: &Changes,
    start: Code,
) -> Result<()> {
    let appended = args.appended();
    let rules = Rules {
        appended: &appended,
        start_column: args.start_column.as_deref(),
        ..args.lock.rules(Subject::Cases, Origin::Argument, start)
    };
    let reader = input::cases(files::open_text(path)?, rules)?;
    let style = Style::new(args, &appended, &RecordKind::Objects, start.wheels());

    // Cases in a row share a search, which only one thread can see.
    let most_threads = || match start.wheels() {
        ..=SMALL_LOCK_WHEELS => threads::count(),
        _ => NonZero::<usize>::MIN,
    };
    Run::new(args, &|| tables.ensure_unchanged()).answer(reader, &style, most_threads, || Cases {
        tables,
        changes,
        writes_back: !appended.is_empty(),
        one_by_one: OneByOne::new(args.route),
        writer: Writer::new(&style),
        last: None,
    })
}

struct Cases<'a, 'table> {
    tables: &'a Tables<'table>,
    changes: &'a Changes,
    writes_back: bool,
    one_by_one: OneByOne,
    writer: Writer<'a>,
    /// The last lock, so that a run of cases with the same one shares its search or its table.
    last: Option<(Set, Choice<'table>)>,
}

impl Answerer<CaseBatch> for Cases<'_, '_> {
    fn answer_some(
        &mut self,
        batch: &CaseBatch,
        first: usize,
        text: &[u8],
        output: &mut Output<'_>,
    ) -> Result<usize, Halt> {
        let object = batch.objects.get(first).map(|span| span.of(text));
        let case = match &batch.cases[first] {
            Ok(case) => case,
            Err(error) => {
                let given = Given::whole(object.unwrap_or(b"{}"));
                let unanswered = Unanswered { given, surplus: b"", word: &error.text };
                return output.report(first, unanswered, error.cause()).map(|()| 1);
            }
        };

        // A lock that is done with is dropped first, as it may be large.
        self.last.take_if(|(set, _)| !set.is_same_lock(&case.set));
        let (_, choice) = match &mut self.last {
            Some(last) => last,
            None => {
                let choice = self.tables.choose(self.changes.apply(case.set.lock())?)?;
                self.last.insert((case.set.clone(), choice))
            }
        };
        output.fall_back(first, choice.fallback.as_deref())?;
        if choice.is_searching() {
            output.expect_turn()?;
        }

        let made_up = (self.writes_back && object.is_none()).then(|| write::case_as_object(case));
        let given = Given::whole(object.or(made_up.as_deref()).unwrap_or_default());
        let answer = self.one_by_one.ask(choice, case.target)?;
        // The output watches only a table that serves the whole run.
        if let Tables::Store(_) = self.tables {
            choice.ensure_unchanged()?;
        }
        self.writer.one_target(given, case.target.index(), answer, output.page);
        Ok(1)
    }
}
