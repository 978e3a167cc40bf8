//! The sets that are open, within a bound on their memory.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use foldhash::HashMap;
use locktable::cli::memory;
use locktable::cli::shared::SetName;

use super::choice::Choice;

/// Sets of up to so many bytes fit anywhere, so a small run never asks how much memory there is.
const SURELY_FITS: u64 = 8 << 20;
/// About what a set takes beside its table, with its name and a thread's note of it.
const OVERHEAD: u64 = 768;

/// In bytes. The other half of the memory is for searching, reading and writing.
static BOUND: LazyLock<u64> = LazyLock::new(|| memory::limit() / 2);

/// What answers for a set, or why its rows get an error.
pub type Opened = Result<Arc<Choice<'static>>, String>;

#[derive(Default)]
pub struct Kept {
    /// Each with its size in bytes.
    sets: HashMap<SetName, (Opened, u64)>,
    /// The oldest first.
    order: VecDeque<SetName>,
    /// Those whose tables are mapped, and so could change.
    mapped: Vec<Arc<Choice<'static>>>,
    total_size: u64,
    largest_size: u64,
}

impl Kept {
    pub fn get(&self, name: &SetName) -> Option<Opened> {
        self.sets.get(name).map(|(opened, _)| opened.clone())
    }

    /// Whether asking for a set can take more memory: it is not kept, or is still being searched.
    pub fn may_grow(&self, name: &SetName) -> bool {
        let opened = self.sets.get(name).map(|(opened, _)| opened);
        opened.is_none_or(|opened| opened.as_ref().is_ok_and(|choice| choice.is_searching()))
    }

    /// Keeps a set, unless another thread was quicker with it, and gives the one that is kept.
    pub fn add(&mut self, name: &SetName, opened: Opened) -> Opened {
        if let Some(first) = self.get(name) {
            return first;
        }
        self.mapped.extend(opened.iter().filter(|choice| choice.is_mapped()).cloned());
        self.order.push_back(name.clone());
        self.sets.insert(name.clone(), (opened.clone(), 0));
        self.measure(name);
        opened
    }

    /// Takes the size of a set, which grows when its search builds a table.
    pub fn measure(&mut self, name: &SetName) {
        if let Some((opened, size)) = self.sets.get_mut(name) {
            self.total_size -= *size;
            *size = OVERHEAD + opened.as_ref().map_or(0, |choice| choice.size() as u64);
            self.total_size += *size;
            self.largest_size = self.largest_size.max(*size);
        }
    }

    /// Whether one more set could pass the bound, and there is one to let go but the `wanted` one.
    pub fn is_full(&self, wanted: &SetName) -> bool {
        let needed = self.total_size + self.largest_size;
        needed > SURELY_FITS && needed > *BOUND && self.order.iter().any(|name| name != wanted)
    }

    /// Lets the oldest sets go, other than the `wanted` one, until an eighth of the bound is free.
    pub fn make_room(&mut self, wanted: &SetName) {
        let Kept { sets, order, total_size, largest_size, .. } = self;
        order.retain(|name| {
            let stays = name == wanted || *total_size + *largest_size <= *BOUND / 8 * 7;
            if !stays && let Some((_, size)) = sets.remove(name) {
                *total_size -= size;
            }
            stays
        });
        let opened = self.sets.values().filter_map(|(opened, _)| opened.as_ref().ok());
        self.mapped = opened.filter(|choice| choice.is_mapped()).cloned().collect();
    }

    /// Fails if any of the tables has changed.
    pub fn ensure_unchanged(&self) -> Result<()> {
        self.mapped.iter().try_for_each(|choice| choice.ensure_unchanged())
    }
}
