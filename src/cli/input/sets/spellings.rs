//! Which set each row belongs to, by the bytes of its cell. Any thread can look that up ahead of its turn.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use crate::cli::input::batch::Span;
use crate::cli::shared::{ByCell, run_len};

/// Rows in no order are looked up this many at a time.
const CHUNK: usize = 128;
/// Beyond two for each set, only so many spellings are cached, as every row may have a new one.
const SPARE_SPELLINGS: usize = 1 << 16;

/// A cache of the position of the set that each spelling names. A position never changes.
#[derive(Default)]
pub struct Spellings(RwLock<ByCell<u32>>);

/// Neighbouring rows whose cells for the set are the same.
#[derive(Clone, Copy)]
pub struct Run {
    /// The row after its last.
    pub end: u32,
    /// That of its set, if the spelling was cached.
    pub position: Option<u32>,
}

impl Spellings {
    /// Replaces `runs` with those of the rows that have these `cells`.
    pub fn find_runs(&self, cells: &[Span], text: &[u8], runs: &mut Vec<Run>) {
        let cache = self.read();
        let mut row = 0;
        runs.clear();
        while let rest @ [first, ..] = &cells[row..] {
            match (run_len(rest, text), cache.get(*first, text).copied()) {
                (1, Some(_)) => {
                    let positions = cache.get_many(&rest[..rest.len().min(CHUNK)], text);
                    let ends = row as u32 + 1..;
                    row += positions.len();
                    let run = |(&position, end)| Run { end, position: Some(position) };
                    runs.extend(positions.into_iter().zip(ends).map(run));
                }
                (len, position) => {
                    row += len;
                    runs.push(Run { end: row as u32, position });
                }
            }
        }
    }

    pub fn get(&self, cell: Span, text: &[u8]) -> Option<u32> {
        self.read().get(cell, text).copied()
    }

    /// Caches a `cell` that names the set at this `position`, among so many `sets`.
    pub fn insert(&self, cell: Span, text: &[u8], position: u32, sets: usize) {
        let mut cache = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if cache.count() < 2 * sets + SPARE_SPELLINGS {
            cache.insert(cell, text, position);
        }
    }

    fn read(&self) -> RwLockReadGuard<'_, ByCell<u32>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}
