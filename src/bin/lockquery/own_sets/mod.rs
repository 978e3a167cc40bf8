//! Targets that each name their set.

mod familiar;

use std::ops::Range;

use anyhow::Result;
use locktable::cli::input::{Batch, List, NameSyntax, Text};
use locktable::cli::{files, pipeline};
use locktable::{Code, Source};

use self::familiar::{Answers, Familiar};
use crate::args::Args;
use crate::locks::{Changes, NamedLocks};
use crate::output::{Answerer, Output, Run};
use crate::write::{CHUNK, Looked, Style, Targets, Writer, signed};

pub fn run(args: &Args, changes: &Changes, start: Code) -> Result<()> {
    let locks = NamedLocks::new(args, changes, start)?;
    let appended = args.appended();
    let rules = args.rules_of_targets(&appended, locks.found(), start);
    let mut list = List::new(args.open_targets()?, rules)?;
    list.expect_names()?;
    list.expect_sets()?;

    let style = Style::new(args, &appended, &list.records);
    let syntax = NameSyntax::of(&list.records);
    files::print(&style.header)?;
    Run::new(args, &|| locks.ensure_unchanged()).answer(list.reader, pipeline::thread_count, || {
        OwnSets {
            locks: &locks,
            syntax,
            wheels: start.wheels(),
            writer: Writer::new(&style, start.wheels()),
            familiar: Familiar::new(syntax),
            moves: Vec::new(),
            sources: Vec::new(),
        }
    })
}

struct OwnSets<'a> {
    locks: &'a NamedLocks<'a>,
    syntax: NameSyntax,
    wheels: usize,
    writer: Writer<'a>,
    familiar: Familiar,
    moves: Vec<i32>,
    sources: Vec<Source>,
}

impl Answerer<Batch> for OwnSets<'_> {
    fn answer_some(
        &mut self,
        batch: &Batch,
        first: usize,
        text: &mut Text<'_>,
        output: &mut Output<'_>,
    ) -> Result<usize> {
        let targets = Targets { batch, text: text.bytes() };
        let run = match batch.good_run(first) {
            Ok(run) => run,
            Err(bad) => return self.writer.bad_target(targets, bad, output).map(|()| 1),
        };
        let count = match self.writer.has_routes() {
            true => 0,
            false => self.look_up_familiar(targets, first..run.end.min(first + CHUNK))?,
        };
        if count == 0 {
            return self.answer_one(targets, first, text, output).map(|()| 1);
        }
        let source_of = |row: usize| self.sources[row - first];
        let looked = Looked::up(&self.moves);
        self.writer.many_targets(targets, first..first + count, looked, source_of, output.page);
        Ok(count)
    }
}

impl OwnSets<'_> {
    /// Looks up the `rows` until one names a set that is not familiar, and gives their number.
    fn look_up_familiar(&mut self, targets: Targets<'_>, rows: Range<usize>) -> Result<usize> {
        let Batch { indices, sets, .. } = targets.batch;
        // Finding the sets first lets the loads from their tables overlap.
        let mut found: Vec<&Answers> = Vec::with_capacity(rows.len());
        found.extend(
            sets[rows.clone()].iter().map_while(|&cell| self.familiar.get(cell, targets.text)),
        );

        self.moves.resize(found.len(), 0);
        for ((answers, &index), moves) in found.iter().zip(&indices[rows]).zip(&mut self.moves) {
            *moves = signed(answers.table.moves(Code::from_index(index, self.wheels)?)?);
        }
        self.sources.clear();
        self.sources.extend(found.iter().map(|answers| answers.source));
        Ok(found.len())
    }

    /// Answers one row, with whatever its set needs: to be opened, a note, or an error.
    fn answer_one(
        &mut self,
        targets: Targets<'_>,
        row: usize,
        text: &mut Text<'_>,
        output: &mut Output<'_>,
    ) -> Result<()> {
        let cell = targets.batch.sets[row];
        let name = self.syntax.read(cell.of(targets.text));
        let choice = match self.locks.get(&name) {
            Ok(choice) => choice,
            Err(reason) => {
                let place = text.place(targets.batch.records[row].span.range().start);
                let error = format!("{place}: {reason}");
                return self.writer.unanswered_target(targets, row, &error, output);
            }
        };
        output.fall_back(choice.fallback.as_deref())?;
        self.writer.one_target(targets, row, choice, output)?;
        if let Some(table) = choice.table().filter(|_| !self.writer.has_routes()) {
            self.familiar.add(cell, targets.text, Answers { table, source: choice.source });
        }
        Ok(())
    }
}
