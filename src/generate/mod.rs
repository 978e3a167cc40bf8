//! Turning a search into a table's bytes.

mod draft;

use std::panic;
use std::sync::OnceLock;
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

    /// For the commands and the Python package alone: each large build in this process will ask
    /// `is_allowed` before it starts its second thread.
    #[doc(hidden)]
    pub fn use_second_thread_if(is_allowed: fn() -> bool) {
        IS_SECOND_THREAD_ALLOWED.get_or_init(|| is_allowed);
    }
}

/// From here on, a second thread repays its start.
const TWO_THREADS_WHEELS: usize = 7;

static IS_SECOND_THREAD_ALLOWED: OnceLock<fn() -> bool> = OnceLock::new();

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
        let has_second_thread = lock.wheels() >= TWO_THREADS_WHEELS
            && IS_SECOND_THREAD_ALLOWED.get().is_none_or(|is_allowed| is_allowed());
        if !has_second_thread {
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
