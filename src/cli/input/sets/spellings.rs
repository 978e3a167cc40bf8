//! Which set each row belongs to, by the bytes of its cell. Any thread can look that up ahead of its turn.

use std::iter;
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

/// In place of a position, for a row whose spelling was not cached.
pub const UNKNOWN: u32 = u32::MAX - 1;
/// The same for the rows right below it that have the same cell.
pub const AS_ABOVE: u32 = u32::MAX;

impl Spellings {
    /// Replaces `positions` with that of the set of each of the `cells`.
    pub fn look_up(&self, cells: &[Span], text: &[u8], positions: &mut Vec<u32>) {
        let cache = self.read();
        positions.clear();
        while let rest @ [first, ..] = &cells[positions.len()..] {
            match (run_len(rest, text), cache.get(*first, text)) {
                (1, Some(_)) => {
                    positions.extend(cache.get_many(&rest[..rest.len().min(CHUNK)], text))
                }
                (len, Some(&position)) => positions.extend(iter::repeat_n(position, len)),
                (len, None) => {
                    positions.extend(iter::once(UNKNOWN).chain(iter::repeat_n(AS_ABOVE, len - 1)))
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
        if cache.count() < 2 * sets + SPARE_SPELLINGS && cache.get(cell, text).is_none() {
            cache.insert(cell, text, position);
        }
    }

    fn read(&self) -> RwLockReadGuard<'_, ByCell<u32>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}
