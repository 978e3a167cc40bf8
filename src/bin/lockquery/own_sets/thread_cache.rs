//! The sets that each thread has answered for before. Nothing is left to be said about them, and each
//! has a table, so their rows need only a look-up.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use locktable::Table;
use locktable::cli::mutex::hold;
use locktable::cli::shared::{ByCell, Span};
use locktable::cli::{memory, threads};
use typed_arena::Arena;

use crate::locks::Choice;

/// So many cells fit anywhere, so a small run never asks how much memory there is.
const FEW_CELLS: usize = 1 << 12;
/// About what a cell takes, at the moment when its map grows.
const BYTES_A_CELL: u64 = 384;

/// A thread knows at most so many cells, as rows can have any number of spellings and of absent sets.
/// All threads together take an eighth of the memory for them.
static MOST_CELLS: LazyLock<usize> = LazyLock::new(|| {
    let bytes = memory::limit() / 8 / threads::count().get() as u64;
    (bytes / BYTES_A_CELL).min(1 << 18) as usize
});

/// A choice that is settled, with its table at hand.
pub struct CachedSet<'a> {
    pub table: Table<'a>,
    pub choice: &'a Choice<'static>,
}

type CachedSets<'a> = ByCell<CachedSet<'a>>;

self_cell::self_cell!(
    /// What one thread knows.
    pub struct ThreadCache {
        owner: Arena<Arc<Choice<'static>>>,
        #[covariant]
        dependent: CachedSets,
    }
);

impl ThreadCache {
    pub fn sets(&self) -> &ByCell<CachedSet<'_>> {
        self.borrow_dependent()
    }

    /// Adds the set that a `cell` of the text names, if it has a table.
    pub fn add(&mut self, cell: Span, text: &[u8], choice: Arc<Choice<'static>>) {
        self.with_dependent_mut(|choices, sets| {
            let has_room = sets.count() < FEW_CELLS || sets.count() < *MOST_CELLS;
            if has_room && !choice.is_searching() {
                let choice = &**choices.alloc(choice);
                let table = choice.table().expect("it is not searching");
                sets.insert(cell, text, CachedSet { table, choice });
            }
        });
    }
}

impl Default for ThreadCache {
    fn default() -> ThreadCache {
        ThreadCache::new(Arena::new(), |_| ByCell::default())
    }
}

/// What all threads know. A set that is let go stays in memory until each has forgotten it, and a
/// thread that sleeps can't do that itself.
#[derive(Default)]
pub struct ThreadCaches {
    threads: Mutex<Vec<Arc<Mutex<ThreadCache>>>>,
    eviction_epoch: AtomicU64,
}

impl ThreadCaches {
    pub fn add_thread(&self) -> Arc<Mutex<ThreadCache>> {
        Arc::clone(hold(&self.threads).push_mut(Arc::default()))
    }

    pub fn clear(&self) {
        for cache in hold(&self.threads).iter() {
            *hold(cache) = ThreadCache::default();
        }
        self.eviction_epoch.fetch_add(1, Ordering::SeqCst);
    }

    pub fn eviction_epoch(&self) -> u64 {
        self.eviction_epoch.load(Ordering::SeqCst)
    }
}
