//! Turning a search into a table's bytes.

mod draft;

use std::panic;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, ScopedJoinHandle};

use multiversion::multiversion;

use self::draft::Draft;
use crate::lock::Lock;
use crate::search::all_codes;
use crate::table::OwnedTable;

impl Lock {
    /// Searches the whole lock, and returns the bytes of its table.
    ///
    /// The same lock gives the same bytes on every machine. Write them to a `.lkt` file, or open
    /// them with [`Table::from_bytes`](crate::Table::from_bytes). A lock of seven or eight wheels
    /// uses a second thread if it can get one.
    pub fn build_table(&self) -> Vec<u8> {
        OwnedTable::build(self).into_bytes()
    }

    /// For the commands alone: from now on, no build in this process starts a second thread.
    #[doc(hidden)]
    pub fn build_on_one_thread() {
        MAY_START_THREAD.store(false, Ordering::Relaxed);
    }
}

/// From here on, a second thread repays its start.
const TWO_THREADS_WHEELS: usize = 7;

static MAY_START_THREAD: AtomicBool = AtomicBool::new(true);

impl OwnedTable<Vec<u8>> {
    /// Searches the whole lock as [`Lock::build_table`] does, and returns its table ready for use.
    ///
    /// # Example
    ///
    /// ```
    /// use locktable::{Lock, OwnedTable};
    ///
    /// let owned = OwnedTable::build(&Lock::with_deadends(["0001"])?);
    /// assert_eq!(owned.table().moves("0002".parse()?)?, Some(4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn build(lock: &Lock) -> OwnedTable<Vec<u8>> {
        if lock.wheels() < TWO_THREADS_WHEELS || !MAY_START_THREAD.load(Ordering::Relaxed) {
            return complete(lock, None).finish();
        }
        // Much of the time goes on getting fresh memory. The draft does that during the first sweep.
        thread::scope(|scope| {
            let draft = thread::Builder::new().spawn_scoped(scope, || Draft::new(lock));
            complete(lock, draft.ok()).finish()
        })
    }
}

/// Runs the search, by the best code for this processor.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn complete(lock: &Lock, begun: Option<ScopedJoinHandle<'_, Draft>>) -> Draft {
    complete_portably(lock, begun)
}

/// Everything hot below this is inlined, so that it is compiled for the caller's instruction set.
#[inline(always)]
fn complete_portably(lock: &Lock, begun: Option<ScopedJoinHandle<'_, Draft>>) -> Draft {
    all_codes::search(
        lock,
        #[inline(always)]
        || match begun {
            Some(thread) => thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
            None => Draft::new(lock),
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::{Code, code_count};

    #[test]
    fn the_portable_path_gives_the_same_bytes_as_the_chosen_one() {
        let mut random = fastrand::Rng::with_seed(0);
        for wheels in 1..=5 {
            for percent in 0..100 {
                let mut code = || Code::at(random.u32(..code_count(wheels)), wheels);
                let mut lock = Lock::new(code());
                for _ in 0..code_count(wheels) * percent / 50 {
                    lock.add_deadend(code()).unwrap();
                }
                assert!(
                    complete_portably(&lock, None).finish().into_bytes() == lock.build_table(),
                    "{lock:?}"
                );
            }
        }
    }
}
