//! The sets that are open. The oldest are evicted when they would take too much.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use locktable::cli::memory;
use locktable::cli::shared::SetName;

use super::choice::Choice;
use super::size::Size;

/// Sets of up to so many bytes fit anywhere, so a small run never asks how much memory there is.
const SURELY_FITS: u64 = 8 << 20;
/// About what a set takes beside its table, with its name and its entry in a thread's cache.
const OVERHEAD: u64 = 768;
/// So many files are left for all else that a run opens.
const OTHER_FILES: u64 = 16;

/// The other half of the memory is for searching, reading and writing.
static BOUND: LazyLock<Size> = LazyLock::new(|| Size {
    memory: memory::limit() / 2,
    addresses: memory::address_limit().unwrap_or(u64::MAX) / 2,
    files: memory::open_file_limit().unwrap_or(u64::MAX).saturating_sub(OTHER_FILES),
});

/// What answers for a set, or why its rows get an error.
pub type Opened = Result<Arc<Choice<'static>>, String>;

#[derive(Default)]
pub struct Kept {
    sets: HashMap<SetName, Entry>,
    /// The oldest first.
    order: VecDeque<SetName>,
    /// Those whose tables are mapped, and so could change.
    mapped: Vec<Arc<Choice<'static>>>,
    total: Size,
    /// The most that one set has taken, which the next may take too.
    largest: Size,
    /// The sets that have been evicted after answering a row.
    evicted: HashSet<SetName>,
}

struct Entry {
    opened: Opened,
    size: Size,
    /// It was opened for a batch before its turn. If it is evicted before that comes, it is fetched
    /// again even for sorted rows.
    is_ahead: bool,
}

impl Kept {
    pub fn get(&self, name: &SetName) -> Option<Opened> {
        self.sets.get(name).map(|entry| entry.opened.clone())
    }

    /// Whether asking for a set can take more memory: it is not kept, or is still being searched.
    pub fn may_grow(&self, name: &SetName) -> bool {
        let opened = self.sets.get(name).map(|entry| &entry.opened);
        opened.is_none_or(|opened| opened.as_ref().is_ok_and(|choice| choice.is_searching()))
    }

    /// Whether an earlier row has named the set, which has been evicted since.
    pub fn has_evicted(&self, name: &SetName) -> bool {
        self.evicted.contains(name)
    }

    /// Keeps a set, unless another thread was quicker with it, and gives the one that is kept.
    pub fn add(&mut self, name: &SetName, opened: Opened, is_ahead: bool) -> Opened {
        if let Some(first) = self.get(name) {
            return first;
        }
        self.mapped.extend(opened.iter().filter(|choice| choice.is_mapped()).cloned());
        self.order.push_back(name.clone());
        self.sets.insert(
            name.clone(),
            Entry { opened: opened.clone(), size: Size::default(), is_ahead },
        );
        self.measure(name);
        opened
    }

    /// Takes the size of a set, which grows when its search builds a table.
    pub fn measure(&mut self, name: &SetName) {
        if let Some(Entry { opened, size, .. }) = self.sets.get_mut(name) {
            let own = opened.as_ref().map(|choice| choice.size()).unwrap_or_default();
            let new = Size::in_memory(OVERHEAD) + own;
            self.total = self.total - *size + new;
            self.largest = self.largest.max_of_each(new);
            *size = new;
        }
    }

    /// Whether one more set could pass the bound, and there is one to evict but the `wanted` one.
    pub fn is_full(&self, wanted: &SetName) -> bool {
        let needed = self.total + self.largest;
        needed.addresses > SURELY_FITS
            && !needed.fits_in(*BOUND)
            && self.order.iter().any(|name| name != wanted)
    }

    /// Evicts the oldest sets, other than the `wanted` one, until an eighth of the bound is free.
    pub fn evict(&mut self, wanted: &SetName) {
        let Kept { sets, order, total, largest, evicted, .. } = self;
        let goal = BOUND.map(|bound| bound / 8 * 7);
        order.retain(|name| {
            let stays = name == wanted || (*total + *largest).fits_in(goal);
            if !stays && let Some((name, entry)) = sets.remove_entry(name) {
                *total = *total - entry.size;
                evicted.extend((!entry.is_ahead).then_some(name));
            }
            stays
        });
        let opened = self.sets.values().filter_map(|entry| entry.opened.as_ref().ok());
        self.mapped = opened.filter(|choice| choice.is_mapped()).cloned().collect();
    }

    /// Fails if any of the tables has changed.
    pub fn ensure_unchanged(&self) -> Result<()> {
        self.mapped.iter().try_for_each(|choice| choice.ensure_unchanged())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Otherwise sorted rows would get the note that advises sorting them.
    #[test]
    fn a_set_counts_as_evicted_only_after_its_turn() {
        let name = |text: &str| SetName::new(text.as_bytes()).unwrap();
        let mut kept = Kept::default();
        for (set, is_ahead) in [("asked", false), ("ahead", true)] {
            let _ = kept.add(&name(set), Err(String::new()), is_ahead);
        }
        // Nothing fits beside a set of this size.
        kept.largest = Size::in_memory(BOUND.memory);
        kept.evict(&name("wanted"));
        assert!(kept.get(&name("asked")).is_none() && kept.get(&name("ahead")).is_none());
        assert!(kept.has_evicted(&name("asked")) && !kept.has_evicted(&name("ahead")));
    }
}
