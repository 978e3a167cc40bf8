//! Turning answers into lines, each by the quickest way that it allows.
//!
//! `style` can write any line. `ready` writes the usual ones many times as fast, by copying.

mod cells;
mod page;
mod ready;
mod style;

use std::ops::Range;

use anyhow::{Context, Result};
use locktable::cli::files::TableFile;
use locktable::cli::input::{Bad, Batch, Error};
use locktable::{Code, Source};

pub use self::cells::is_formula;
pub use self::page::Page;
use self::ready::ReadyLines;
use self::style::Answer;
pub use self::style::{Given, Style, case_as_object};
use crate::locks::Choice;
use crate::output::Output;

/// Targets are looked up this many at a time, so that their moves stay in the cache.
pub const CHUNK: usize = 2048;
/// What is made in advance repays its making from this many targets on.
pub const MANY: usize = 500;

/// A batch of targets, with the text that their records lie in.
#[derive(Clone, Copy)]
pub struct Targets<'a> {
    pub batch: &'a Batch,
    pub text: &'a [u8],
}

impl<'a> Targets<'a> {
    /// The record of a target, if there are any to write back.
    fn given(&self, at: usize) -> Given<'a> {
        self.batch.records.get(at).map_or_else(Given::default, |record| Given {
            missing_cells: record.missing_cells as usize,
            ..Given::whole(record.span.of(self.text))
        })
    }
}

/// The moves of some targets, as a key for each. For a small lock the key is the target itself, which
/// spares a pass over them.
pub struct Looked<'a, Key, MovesOf> {
    pub keys: &'a [Key],
    pub moves_of: MovesOf,
    /// None has more moves.
    pub most: i32,
}

impl<'a> Looked<'a, i32, ()> {
    /// Moves that have been looked up are their own keys.
    pub fn up(moves: &'a [i32]) -> Looked<'a, i32, impl Fn(i32) -> i32> {
        let most = moves.iter().fold(-1, |most, &moves| most.max(moves));
        Looked { keys: moves, moves_of: |moves| moves, most }
    }
}

/// One thread's means of writing lines in a style.
pub struct Writer<'a> {
    style: &'a Style,
    wheels: usize,
    ready: Option<ReadyLines>,
    lines: Vec<u8>,
}

impl<'a> Writer<'a> {
    pub fn new(style: &'a Style, wheels: usize) -> Writer<'a> {
        Writer { style, wheels, ready: None, lines: Vec::new() }
    }

    pub fn has_routes(&self) -> bool {
        self.style.has_route
    }

    /// Writes the lines of the targets in `rows`, which have been looked up and need no routes.
    pub fn many_targets<Key: Copy>(
        &mut self,
        targets: Targets<'_>,
        rows: Range<usize>,
        looked: Looked<'_, Key, impl Fn(Key) -> i32>,
        source_of: impl Fn(usize) -> Source,
        page: &mut Page,
    ) {
        if self.ready.is_none() && rows.len() >= MANY {
            self.ready = ReadyLines::new(self.style, self.wheels);
        }
        if let Some(ready) = &mut self.ready
            && !targets.batch.has_odd_records
            && ready.prepare(looked.most, self.style)
        {
            return ready.copy(targets, rows, looked, page);
        }
        self.lines.clear();
        for (row, &key) in rows.zip(looked.keys) {
            let answer = Answer {
                target: self.target(targets, row),
                moves: (looked.moves_of)(key),
                route: None,
                source: source_of(row),
            };
            self.style.write(&mut self.lines, targets.given(row), answer);
        }
        page.push(&self.lines);
    }

    /// Asks for one target, and writes its line.
    pub fn one_target(
        &mut self,
        targets: Targets<'_>,
        row: usize,
        choice: &Choice<'_>,
        output: &mut Output<'_>,
    ) -> Result<()> {
        // Which route a search finds depends on what it has been asked before.
        if self.has_routes() && choice.table().is_none() {
            output.expect_turn()?;
        }
        output.page.push(self.line(self.target(targets, row), targets.given(row), choice)?);
        Ok(())
    }

    /// Asks for one target, and gives its line.
    pub fn line(&mut self, target: Code, given: Given<'_>, choice: &Choice<'_>) -> Result<&[u8]> {
        let mut route = None;
        let moves = if self.has_routes() {
            // Only a forged table fails here.
            let file = || choice.file().map_or("", TableFile::name).to_owned();
            route = choice.ask(|solver| solver.route(target)).with_context(file)?;
            route.as_ref().map(|route| route.len() as u32 - 1)
        } else {
            choice.ask(|solver| solver.moves(target))?
        };
        let answer =
            Answer { target, moves: signed(moves), route: route.as_deref(), source: choice.source };
        self.lines.clear();
        self.style.write(&mut self.lines, given, answer);
        Ok(&self.lines)
    }

    /// Reports a word or record that is no target, and writes the line that keeps its place.
    pub fn bad_target(
        &self,
        targets: Targets<'_>,
        bad: &Bad,
        output: &mut Output<'_>,
    ) -> Result<()> {
        let given = Given { surplus: bad.surplus.of(targets.text), ..targets.given(bad.at) };
        self.bad(given, &bad.error, output)
    }

    /// The same for anything that can't be read.
    pub fn bad(&self, given: Given<'_>, error: &Error, output: &mut Output<'_>) -> Result<()> {
        output.report(error)?;
        output.page.push(&self.style.error_line(given, &error.text, error));
        Ok(())
    }

    /// The same for a good target that has no lock.
    pub fn unanswered_target(
        &self,
        targets: Targets<'_>,
        row: usize,
        error: &str,
        output: &mut Output<'_>,
    ) -> Result<()> {
        output.report(error)?;
        let target = self.target(targets, row).to_string();
        output.page.push(&self.style.error_line(targets.given(row), &target, error));
        Ok(())
    }

    fn target(&self, targets: Targets<'_>, row: usize) -> Code {
        Code::from_index(targets.batch.indices[row], self.wheels).expect("it was read as a code")
    }
}

/// Moves as they are written, with -1 for no route. Only a forged table has more than fit.
#[inline]
pub fn signed(moves: Option<u32>) -> i32 {
    moves.map_or(-1, |moves| i32::try_from(moves).unwrap_or(i32::MAX))
}
