//! Targets that each name their set.

mod familiar;

use std::ops::Range;

use anyhow::Result;
use locktable::cli::input::{Batch, CellSyntax, List};
use locktable::cli::pipeline;
use locktable::{Code, Source};

use self::familiar::{Answers, Familiar};
use crate::args::Args;
use crate::locks::{Changes, NamedLocks, OneByOne};
use crate::output::{Answerer, Halt, Output, Run};
use crate::write::{CHUNK, ManyMoves, Style, Targets, Unanswered, Writer, signed};

pub fn run(args: &Args, changes: &Changes, start: Code) -> Result<()> {
    let locks = NamedLocks::new(args, changes, start)?;
    let appended = args.appended();
    let rules = args.rules_of_targets(&appended, locks.found(), start);
    let mut list = List::new(args.open_targets()?, rules)?;
    list.expect_names()?;
    list.expect_sets()?;

    let style = Style::new(args, &appended, &list.records, start.wheels());
    let syntax = CellSyntax::of(&list.records);
    let ensure_unchanged = || locks.ensure_unchanged();
    Run::new(args, &ensure_unchanged).answer(list.reader, &style, pipeline::thread_count, || {
        OwnSets {
            locks: &locks,
            syntax,
            wheels: start.wheels(),
            wants_routes: args.route,
            one_by_one: OneByOne::new(args.route),
            writer: Writer::new(&style),
            familiar: Familiar::default(),
            moves: Vec::new(),
            sources: Vec::new(),
        }
    })
}

struct OwnSets<'a> {
    locks: &'a NamedLocks<'a>,
    syntax: CellSyntax,
    wheels: usize,
    wants_routes: bool,
    one_by_one: OneByOne,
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
        text: &[u8],
        output: &mut Output<'_>,
    ) -> Result<usize, Halt> {
        let targets = Targets { batch, text };
        let run = match batch.good_run(first) {
            Ok(run) => run,
            Err(bad) => {
                return output
                    .report(first, targets.unanswered(bad), bad.error.cause())
                    .map(|()| 1);
            }
        };
        let count = match self.wants_routes {
            true => 0,
            false => self.look_up_familiar(targets, first..run.end.min(first + CHUNK))?,
        };
        if count == 0 {
            return self.answer_one(targets, first, output).map(|()| 1);
        }
        let source_of = |row: usize| self.sources[row - first];
        let moves = ManyMoves::listed(&self.moves);
        self.writer.many_targets(targets, first..first + count, moves, source_of, output.page);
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
        output: &mut Output<'_>,
    ) -> Result<(), Halt> {
        let target = Code::from_index(targets.batch.indices[row], self.wheels)?;
        let given = targets.given(row);
        let cell = targets.batch.sets[row];
        let name = self.syntax.name(cell.of(targets.text));
        let choice = match self.locks.get(name) {
            Ok(choice) => choice,
            Err(reason) => {
                let unanswered = Unanswered { given, surplus: b"", word: &target.to_string() };
                return output.report(row, unanswered, reason);
            }
        };
        output.fall_back(choice.fallback.as_deref())?;
        // Which route a search finds depends on what it has been asked before.
        if self.wants_routes && choice.table().is_none() {
            output.expect_turn()?;
        }
        let answer = self.one_by_one.ask(choice, target)?;
        self.writer.one_target(given, target.index(), answer, output.page);
        if let Some(table) = choice.table().filter(|_| !self.wants_routes) {
            self.familiar.insert(cell, targets.text, Answers { table, source: choice.source });
        }
        Ok(())
    }
}
