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
pub struct Settled<'a> {
    pub table: Table<'a>,
    pub choice: &'a Choice<'static>,
}

type SettledByCell<'a> = ByCell<Settled<'a>>;

self_cell::self_cell!(
    /// What one thread knows.
    pub struct Familiar {
        owner: Arena<Arc<Choice<'static>>>,
        #[covariant]
        dependent: SettledByCell,
    }
);

impl Familiar {
    pub fn sets(&self) -> &ByCell<Settled<'_>> {
        self.borrow_dependent()
    }

    /// Adds the set that a `cell` of the text names, if it has a table.
    pub fn add(&mut self, cell: Span, text: &[u8], choice: Arc<Choice<'static>>) {
        self.with_dependent_mut(|choices, sets| {
            let has_room = sets.count() < FEW_CELLS || sets.count() < *MOST_CELLS;
            if has_room && !choice.is_searching() {
                let choice = &**choices.alloc(choice);
                let table = choice.table().expect("it is not searching");
                sets.insert(cell, text, Settled { table, choice });
            }
        });
    }
}

impl Default for Familiar {
    fn default() -> Familiar {
        Familiar::new(Arena::new(), |_| ByCell::default())
    }
}

/// What all threads know. A set that is let go stays in memory until each has forgotten it, and a
/// thread that sleeps can't do that itself.
#[derive(Default)]
pub struct AllFamiliar {
    threads: Mutex<Vec<Arc<Mutex<Familiar>>>>,
    times_forgotten: AtomicU64,
}

impl AllFamiliar {
    pub fn add_thread(&self) -> Arc<Mutex<Familiar>> {
        Arc::clone(hold(&self.threads).push_mut(Arc::default()))
    }

    pub fn forget(&self) {
        for familiar in hold(&self.threads).iter() {
            *hold(familiar) = Familiar::default();
        }
        self.times_forgotten.fetch_add(1, Ordering::SeqCst);
    }

    pub fn times_forgotten(&self) -> u64 {
        self.times_forgotten.load(Ordering::SeqCst)
    }
}
