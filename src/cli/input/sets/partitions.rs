//! The deadends of rows in no order, on their way to their sets.
//!
//! Thousands of growing lists don't fit in the processor's cache. So this is a radix partition: 32
//! neighbouring sets share one list, which is split once the file has ended. An entry still takes four bytes:
//!
//! ```text
//! the deadend 0202 of set 70    ->    partition 2, entry 202 * 32 + 6
//! ```

use std::mem;

use prefetch_index::prefetch_index;

use crate::Code;

const ENTRIES_IN_CACHE_LINE: usize = 16;
const SETS_IN_PARTITION: usize = 32;
const _: () =
    assert!(10u64.pow(Code::MAX_WHEELS as u32) * SETS_IN_PARTITION as u64 <= 1 << u32::BITS);

/// A list that is full is set aside. To grow it would mean copying, and twice the page faults.
const ENTRIES_IN_LIST: usize = 2048;

#[derive(Default)]
pub struct Partitions(Vec<Partition>);

#[derive(Clone, Default)]
struct Partition {
    latest: Vec<u32>,
    full: Vec<Vec<u32>>,
}

impl Partitions {
    /// Adds the `deadends` of rows whose sets are at these `positions`, among so many `sets`.
    #[inline(never)]
    pub fn add(&mut self, positions: &[u32], deadends: &[u32], sets: usize) {
        self.0.resize(sets.div_ceil(SETS_IN_PARTITION), Partition::default());
        for (&position, &deadend) in positions.iter().zip(deadends) {
            let Partition { latest, full } = &mut self.0[position as usize / SETS_IN_PARTITION];
            if latest.len() == ENTRIES_IN_LIST {
                full.push(mem::replace(latest, Vec::with_capacity(ENTRIES_IN_LIST)));
            }
            // The processor follows only a few lists by itself.
            prefetch_index(&*latest, latest.len() + ENTRIES_IN_CACHE_LINE);
            latest.push(deadend * SETS_IN_PARTITION as u32 + position % SETS_IN_PARTITION as u32);
        }
    }

    /// Moves each deadend to the list of its set, which `list_of` finds among the `sets`.
    pub fn drain_into<Set>(
        &mut self,
        sets: &mut [Set],
        list_of: impl Fn(&mut Set) -> &mut Vec<u32>,
    ) {
        // Each partition is split into the same lists, which stay in the cache.
        let mut slots = [const { Vec::new() }; SETS_IN_PARTITION];
        for (partition, sets) in self.0.drain(..).zip(sets.chunks_mut(SETS_IN_PARTITION)) {
            for entries in partition.full.into_iter().chain([partition.latest]) {
                for entry in entries {
                    slots[entry as usize % SETS_IN_PARTITION]
                        .push(entry / SETS_IN_PARTITION as u32);
                }
            }
            for (set, deadends) in sets.iter_mut().zip(&mut slots) {
                list_of(set).append(deadends);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_set_gets_its_own_deadends_up_to_the_largest_code() {
        let deadends_of =
            |set: usize| Vec::from_iter((0..100).map(|row| 99_999_999 - 100 * set as u32 - row));
        // Whole partitions stay empty, also after the last that is used.
        let is_used = |set: &usize| matches!(set, 0..40 | 127..130);
        let mut partitions = Partitions::default();
        for row in 0..100 {
            (0..200)
                .filter(is_used)
                .for_each(|set| partitions.add(&[set as u32], &[deadends_of(set)[row]], 200));
        }
        let mut sets = vec![Vec::new(); 200];
        partitions.drain_into(&mut sets, |deadends| deadends);
        for (set, deadends) in sets.into_iter().enumerate() {
            assert_eq!(deadends, if is_used(&set) { deadends_of(set) } else { Vec::new() });
        }
    }
}
