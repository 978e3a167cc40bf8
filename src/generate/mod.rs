//! Turning a search into a table's bytes, and proving a table.

mod draft;
mod proof;

use multiversion::multiversion;

use self::draft::Draft;
use crate::lock::Lock;
use crate::search::all_codes;
use crate::table::format::Header;

impl Lock {
    /// Searches the whole lock, and returns the bytes of its table.
    ///
    /// The same lock gives the same bytes on every machine. Write them to a `.lkt` file, or open
    /// them with [`Table::from_bytes`](crate::Table::from_bytes).
    pub fn build_table(&self) -> Vec<u8> {
        build(self).1
    }
}

/// The header and the bytes of the table for `lock`, by the best code that this processor runs.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(crate) fn build(lock: &Lock) -> (Header, Vec<u8>) {
    build_portably(lock)
}

/// Everything hot below this is inlined, so that it is compiled for the caller's instruction set.
#[inline(always)]
fn build_portably(lock: &Lock) -> (Header, Vec<u8>) {
    let mut draft = Draft::new(lock);
    all_codes::search(lock, &mut draft);
    draft.finish()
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
                assert!(build_portably(&lock).1 == lock.build_table(), "{lock:?}");
            }
        }
    }
}
