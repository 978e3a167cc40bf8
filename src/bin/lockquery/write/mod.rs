//! Turning answers into lines, each by the quickest way that it allows.
//!
//! `style` can write any line. `ready` writes the usual ones many times as fast, by copying, and
//! `route_cache` does so for those with routes.

mod answers;
mod cells;
mod page;
mod ready;
mod route_cache;
mod style;

use std::ops::Range;

use locktable::Source;

pub use self::answers::{Answer, Given, ManyMoves, Targets, Unanswered, signed};
pub use self::page::Page;
use self::ready::ReadyLines;
pub use self::route_cache::RouteCache;
pub use self::style::{Style, case_as_object};

/// Targets are looked up this many at a time, so that their moves stay in the cache.
pub const CHUNK: usize = 2048;
/// What is made in advance repays its making from this many targets on.
pub const MANY: usize = 500;

/// One thread's means of writing lines in a style.
pub struct Writer<'a> {
    pub style: &'a Style,
    /// How many lines it has been given among others.
    count: usize,
    ready: Option<ReadyLines>,
}

impl<'a> Writer<'a> {
    pub fn new(style: &'a Style) -> Writer<'a> {
        Writer { style, count: 0, ready: None }
    }

    /// Writes the lines of the targets in `rows`, which need no routes.
    pub fn many_targets<Key: Copy>(
        &mut self,
        targets: Targets<'_>,
        rows: Range<usize>,
        moves: ManyMoves<'_, Key, impl Fn(Key) -> i32>,
        source_of: impl Fn(usize) -> Source,
        page: &mut Page,
    ) {
        if (self.count..self.count + rows.len()).contains(&MANY) {
            self.ready = ReadyLines::new(self.style);
        }
        self.count += rows.len();
        if let Some(ready) = &mut self.ready
            && !targets.batch.has_odd_records
            && ready.prepare(moves.most, self.style)
        {
            return ready.copy(targets, rows, moves, page);
        }
        page.add(|text| {
            for (row, &key) in rows.zip(moves.keys) {
                let answer =
                    Answer { moves: (moves.of_key)(key), route: &[], source: source_of(row) };
                self.style.write(text, targets.given(row), targets.batch.indices[row], answer);
            }
        });
    }

    /// Writes the line of the code with the index `target`.
    #[inline]
    pub fn one_target(&self, given: Given<'_>, target: u32, answer: Answer<'_>, page: &mut Page) {
        page.add(|text| self.style.write(text, given, target, answer));
    }
}
