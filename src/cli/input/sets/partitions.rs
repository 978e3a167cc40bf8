//! The deadends of rows in no order, on their way to their sets.
//!
//! Thousands of growing lists don't fit in the processor's cache. So this is a radix partition: 32
//! neighbouring sets share one list, which is split once the file has ended. An entry still takes four bytes:
//!
//! ```text
//! the deadend 0202 of set 70    ->    partition 2, entry 202 * 32 + 6
//! ```

use prefetch_index::prefetch_index;

use crate::Code;

const ENTRIES_IN_CACHE_LINE: usize = 16;
const SETS_IN_PARTITION: usize = 32;
const _: () =
    assert!(10u64.pow(Code::MAX_WHEELS as u32) * SETS_IN_PARTITION as u64 <= 1 << u32::BITS);

#[derive(Default)]
pub struct Partitions(Vec<Vec<u32>>);

impl Partitions {
    /// Adds a deadend of the set at this `position`.
    #[inline]
    pub fn push(&mut self, position: usize, deadend: u32) {
        let (partition, slot) = (position / SETS_IN_PARTITION, position % SETS_IN_PARTITION);
        if partition >= self.0.len() {
            self.0.resize(partition + 1, Vec::new());
        }
        let entries = &mut self.0[partition];
        // The processor follows only a few lists by itself.
        prefetch_index(&*entries, entries.len() + ENTRIES_IN_CACHE_LINE);
        entries.push(deadend * SETS_IN_PARTITION as u32 + slot as u32);
    }

    /// Moves each deadend to the list of its set, which `list_of` finds among the `sets`.
    pub fn drain_into<Set>(
        &mut self,
        sets: &mut [Set],
        list_of: impl Fn(&mut Set) -> &mut Vec<u32>,
    ) {
        let slot = |entry: u32| entry as usize % SETS_IN_PARTITION;
        for (entries, sets) in self.0.drain(..).zip(sets.chunks_mut(SETS_IN_PARTITION)) {
            let mut counts = [0; SETS_IN_PARTITION];
            for &entry in &entries {
                counts[slot(entry)] += 1;
            }
            for (set, count) in sets.iter_mut().zip(counts) {
                list_of(set).reserve_exact(count);
            }
            for entry in entries {
                list_of(&mut sets[slot(entry)]).push(entry / SETS_IN_PARTITION as u32);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_set_gets_its_own_deadends_up_to_the_largest_code() {
        let deadends_of = |set: usize| vec![set as u32, 99_999_999 - set as u32];
        // Whole partitions stay empty, also after the last that is used.
        let is_used = |set: &usize| matches!(set, 0..40 | 127..130);
        let mut partitions = Partitions::default();
        for row in 0..2 {
            (0..200).filter(is_used).for_each(|set| partitions.push(set, deadends_of(set)[row]));
        }
        let mut sets = vec![Vec::new(); 200];
        partitions.drain_into(&mut sets, |deadends| deadends);
        for (set, deadends) in sets.into_iter().enumerate() {
            assert_eq!(deadends, if is_used(&set) { deadends_of(set) } else { Vec::new() });
        }
    }
}
