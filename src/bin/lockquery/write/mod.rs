//! Turning targets into lines of output, each by the quickest way that it allows.

use std::ops::Range;

use anyhow::{Context, Result};
use locktable::cli::files::TableFile;
use locktable::cli::input::Batch;
use locktable::{Code, Solver, Source};

use crate::output::Output;
use crate::page::Page;
use crate::ready::{Lines, ReadyAnswers};
use crate::style::{Answer, Given, Style};

/// Targets are looked up this many at a time, so that their moves stay in the cache.
const CHUNK: usize = 2048;
/// Ready-made answers repay their making from this many targets on.
const MANY: usize = 500;

/// Answers for one lock.
pub struct Answerer<'a> {
    pub solver: Solver<'a>,
    style: &'a Style,
    wheels: usize,
    /// The file that the answers come from, unless they come from a search.
    file: Option<&'a TableFile>,
    ready: Option<ReadyAnswers>,
    moves: Vec<i32>,
    lines: Vec<u8>,
}

impl<'a> Answerer<'a> {
    pub fn new(
        solver: Solver<'a>,
        file: Option<&'a TableFile>,
        style: &'a Style,
        wheels: usize,
    ) -> Answerer<'a> {
        Answerer { solver, style, wheels, file, ready: None, moves: Vec::new(), lines: Vec::new() }
    }

    pub fn answer_batch(&mut self, batch: &Batch, output: &mut Output<'_>) -> Result<()> {
        let mut next = 0;
        for bad in &batch.bad {
            self.answer_good(batch, next..bad.at, output)?;
            output.report(&bad.error)?;
            let surplus = &batch.text()[bad.surplus.clone()];
            output.page.push(
                &self.style.error_line(Given { surplus, ..given(batch, bad.at) }, &bad.error),
            );
            next = bad.at + 1;
        }
        self.answer_good(batch, next..batch.indices.len(), output)
    }

    /// The line for one target, which the solver answers however it likes.
    pub fn answer(&mut self, target: Code, given: Given<'_>) -> Result<&[u8]> {
        let (moves, route) = if self.style.has_route {
            let route = self.solver.route(target);
            let route = route.with_context(|| self.file.map_or("", TableFile::name).to_owned())?;
            (route.as_ref().map(|route| route.len() as u32 - 1), route)
        } else {
            (self.solver.moves(target)?, None)
        };
        // Only a forged table has more moves than fit.
        let moves = moves.map_or(-1, |moves| i32::try_from(moves).unwrap_or(i32::MAX));
        let answer = Answer { target, moves, route: route.as_deref(), source: self.source() };
        self.lines.clear();
        self.style.write(&mut self.lines, given, answer);
        Ok(&self.lines)
    }

    fn answer_good(
        &mut self,
        batch: &Batch,
        mut targets: Range<usize>,
        output: &mut Output<'_>,
    ) -> Result<()> {
        while !targets.is_empty() {
            targets.start += self.answer_some(batch, targets.clone(), &mut output.page)?;
            output.flush_if_full()?;
        }
        Ok(())
    }

    /// Answers the first of the `targets`, or many where there is a table, and gives their number.
    fn answer_some(
        &mut self,
        batch: &Batch,
        targets: Range<usize>,
        page: &mut Page,
    ) -> Result<usize> {
        let (wheels, source) = (self.wheels, self.source());
        let code = |at: usize| Code::from_index(batch.indices[at], wheels);
        let Some(table) = self.solver.table().filter(|_| !self.style.has_route) else {
            page.push(self.answer(code(targets.start)?, given(batch, targets.start))?);
            return Ok(1);
        };
        let chunk = targets.start..targets.end.min(targets.start + CHUNK);
        let lines = Lines {
            indices: &batch.indices[chunk.clone()],
            records: batch.records.get(chunk.clone()).unwrap_or_default(),
            text: batch.text(),
        };
        self.moves.resize(chunk.len(), 0);
        if self.ready.is_none() && chunk.len() >= MANY {
            self.ready = ReadyAnswers::new(self.style, &table)?;
        }
        if let Some(ready) = &mut self.ready
            && ready.write(&table, &lines, &mut self.moves, page)?
        {
            return Ok(chunk.len());
        }

        table.moves_many(lines.indices, &mut self.moves)?;
        self.lines.clear();
        for (at, &moves) in chunk.zip(&self.moves) {
            self.style.write(
                &mut self.lines,
                given(batch, at),
                Answer { target: code(at)?, moves, route: None, source },
            );
        }
        page.push(&self.lines);
        Ok(self.moves.len())
    }

    fn source(&self) -> Source {
        self.file.map_or(Source::Search, |_| Source::Table)
    }
}

fn given(batch: &Batch, at: usize) -> Given<'_> {
    batch.records.get(at).map_or_else(Given::default, |record| Given {
        text: &batch.text()[record.range()],
        missing_cells: record.missing_cells as usize,
        surplus: b"",
    })
}
