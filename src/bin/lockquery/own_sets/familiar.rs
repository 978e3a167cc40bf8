//! The sets that each thread has answered for before. Nothing is left to be said about them, and each
//! has a table, so their rows need only a look-up.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use locktable::Table;
use locktable::cli::input::{ByCell, Span};
use locktable::cli::mutex::hold;

use crate::locks::Choice;

/// A thread knows at most so many cells, as a set can have any number of spellings.
const MOST_CELLS: usize = 1 << 18;

self_cell::self_cell!(
    /// A choice that is settled, with its table at hand.
    pub struct Settled {
        owner: Arc<Choice<'static>>,
        #[covariant]
        dependent: Table,
    }
);

/// What one thread knows.
#[derive(Default)]
pub struct Familiar {
    by_cell: ByCell<Settled>,
    count: usize,
}

impl Familiar {
    /// The set that a `cell` of the text names.
    #[inline(always)]
    pub fn get(&self, cell: Span, text: &[u8]) -> Option<&Settled> {
        self.by_cell.get(cell, text)
    }

    /// Adds the set, if it has a table.
    pub fn add(&mut self, cell: Span, text: &[u8], choice: Arc<Choice<'static>>) {
        if self.count < MOST_CELLS
            && let Ok(settled) = Settled::try_new(choice, |choice| choice.table().ok_or(()))
        {
            self.by_cell.insert(cell, text, settled);
            self.count += 1;
        }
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
