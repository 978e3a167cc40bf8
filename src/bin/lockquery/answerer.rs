//! Turning targets into lines of output, each by the quickest way that it allows.

use std::ops::Range;

use anyhow::{Context, Result};
use locktable::cli::files::TableFile;
use locktable::cli::input::Batch;
use locktable::{Code, Solver, Source};

use crate::output::Output;
use crate::ready::ReadyAnswers;
use crate::style::{Answer, Given, Style};

/// Targets are looked up this many at a time, so that their moves and lines stay in the cache.
const CHUNK: usize = 2048;

/// Answers for one lock.
pub struct Answerer<'a> {
    pub solver: Solver<'a>,
    style: &'a Style,
    wheels: usize,
    /// The file that the answers come from, unless they come from a search.
    file: Option<&'a TableFile>,
    ready: Option<ReadyAnswers>,
    moves: Vec<i32>,
}

impl<'a> Answerer<'a> {
    pub fn new(
        solver: Solver<'a>,
        file: Option<&'a TableFile>,
        style: &'a Style,
        wheels: usize,
    ) -> Answerer<'a> {
        Answerer {
            solver,
            style,
            wheels,
            file,
            ready: ReadyAnswers::new(style, wheels),
            moves: Vec::new(),
        }
    }

    pub fn answer_batch(&mut self, batch: &Batch, output: &mut Output<'_>) -> Result<()> {
        let mut next = 0;
        for bad in &batch.bad {
            self.answer_good(batch, next..bad.at, output)?;
            output.report(&bad.error)?;
            let surplus = &batch.text()[bad.surplus.clone()];
            self.style.write_error(
                &mut output.text,
                Given { surplus, ..given(batch, bad.at) },
                &bad.error,
            );
            next = bad.at + 1;
        }
        self.answer_good(batch, next..batch.indices.len(), output)
    }

    /// Answers one target, however the solver likes.
    pub fn answer(&mut self, target: Code, given: Given<'_>, text: &mut Vec<u8>) -> Result<()> {
        let (moves, route) = if self.style.has_route {
            let route = self.solver.route(target);
            let route = route.with_context(|| self.file.map_or("", TableFile::name).to_owned())?;
            (route.as_ref().map(|route| route.len() as u32 - 1), route)
        } else {
            (self.solver.moves(target)?, None)
        };
        // Only a forged table has more moves than fit.
        let moves = moves.map_or(-1, |moves| i32::try_from(moves).unwrap_or(i32::MAX));
        self.style.write(
            text,
            given,
            Answer { target, moves, route: route.as_deref(), source: self.source() },
        );
        Ok(())
    }

    fn answer_good(
        &mut self,
        batch: &Batch,
        mut targets: Range<usize>,
        output: &mut Output<'_>,
    ) -> Result<()> {
        while !targets.is_empty() {
            targets.start += self.answer_some(batch, targets.clone(), &mut output.text)?;
            output.flush_if_full()?;
        }
        Ok(())
    }

    /// Answers the first of the `targets`, or many where there is a table, and gives their number.
    fn answer_some(
        &mut self,
        batch: &Batch,
        targets: Range<usize>,
        text: &mut Vec<u8>,
    ) -> Result<usize> {
        let code = |at: usize| Code::from_index(batch.indices[at], self.wheels);
        let Some(table) = self.solver.table().filter(|_| !self.style.has_route) else {
            return self
                .answer(code(targets.start)?, given(batch, targets.start), text)
                .map(|()| 1);
        };
        let chunk = targets.start..targets.end.min(targets.start + CHUNK);
        let (indices, records) =
            (&batch.indices[chunk.clone()], batch.records.get(chunk.clone()).unwrap_or_default());
        self.moves.resize(indices.len(), 0);
        table.moves_many(indices, &mut self.moves)?;

        if let Some(lines) = self
            .ready
            .as_mut()
            .and_then(|ready| ready.lines(indices, &self.moves, records, batch.text()))
        {
            text.extend_from_slice(lines);
        } else {
            for (at, &moves) in chunk.zip(&self.moves) {
                self.style.write(
                    text,
                    given(batch, at),
                    Answer { target: code(at)?, moves, route: None, source: self.source() },
                );
            }
        }
        Ok(indices.len())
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
