//! Each thread's cache of the sets that it has answered for, by the bytes of their cells.
//!
//! A set is cached once it has a table and has had any note. Its rows then need only a look-up, and
//! no lock that another thread holds.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use locktable::Table;
use locktable::cli::mutex::hold;
use locktable::cli::shared::{ByCell, Span};
use locktable::cli::{memory, threads};
use typed_arena::Arena;

use crate::locks::Choice;

/// A cache of so many cells fits anywhere, so a small run never asks how much memory there is.
const FEW_CELLS: usize = 1 << 12;
/// About what a cell takes, at the moment when its map grows. A long one counts as several.
const BYTES_A_CELL: u64 = 384;

/// A cache holds at most so many cells, as rows can have any number of spellings and of absent sets.
/// All threads together take an eighth of the memory for them.
static MOST_CELLS: LazyLock<usize> = LazyLock::new(|| {
    let bytes = memory::limit() / 8 / threads::count().get() as u64;
    (bytes / BYTES_A_CELL).min(1 << 18) as usize
});

/// A settled choice. Its table stands beside it, which spares each row a cache miss.
pub struct CachedSet<'a> {
    pub table: Table<'a>,
    pub choice: &'a Choice<'static>,
}

type CachedSets<'a> = ByCell<CachedSet<'a>>;

self_cell::self_cell!(
    /// The cache of one thread. The arena keeps each choice alive while an entry borrows its table.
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
            let cells = sets.count() + sets.long_bytes() / BYTES_A_CELL as usize;
            let has_room = cells < FEW_CELLS || cells < *MOST_CELLS;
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

/// The caches of all threads. An evicted set stays in memory until no cache holds it, so the thread that
/// evicts it clears them all, as the others may be asleep.
#[derive(Default)]
pub struct ThreadCaches {
    threads: Mutex<Vec<Arc<Mutex<ThreadCache>>>>,
    /// How often the caches have been cleared.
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
