//! Passes over a whole table, which take it in runs and skip those where nothing happens.

use core::ops::Range;

use super::Table;
use super::format::DIRECT;
use super::word;
use crate::code::{Code, code_count};

/// The codes that differ only in their last few wheels. Their entries begin at a whole byte.
#[derive(Clone, Copy)]
pub(super) struct Run {
    first: u32,
    len: u32,
}

impl Run {
    #[inline(always)]
    pub fn indices(self) -> Range<u32> {
        self.first..self.first + self.len
    }

    /// The run that is `step` codes further on.
    #[inline(always)]
    pub fn beside(self, step: i32) -> Run {
        let first = self.first.wrapping_add_signed(step);
        debug_assert!(first.is_multiple_of(self.len));
        Run { first, ..self }
    }

    /// The code that would be nearest to `start` if there were no deadends.
    #[inline(always)]
    pub fn nearest_to(self, start: Code) -> Code {
        Code::at(self.first + start.index() % self.len, start.wheels())
    }
}

impl<'a> Table<'a> {
    /// How many wheels vary within a run. Longer runs cost less each, but fewer can be skipped.
    #[inline(always)]
    pub(super) fn run_wheels(&self) -> usize {
        match self.wheels() {
            1 => 1,
            2..=5 => 2,
            _ => 3,
        }
    }

    /// Every run, in order.
    #[inline(always)]
    pub(super) fn runs(&self) -> impl Iterator<Item = Run> + use<> {
        let len = code_count(self.run_wheels());
        (0..code_count(self.wheels()) / len).map(move |run| Run { first: run * len, len })
    }

    /// Whether every code of `run` is known to have a route with no detour.
    #[inline(always)]
    pub(super) fn is_direct(&self, run: Run) -> bool {
        let bits = self.header.entry_bits;
        let offset = |index: u32| (index * u32::from(bits) / 8) as usize;
        let bytes = &self.body()[offset(run.first)..offset(run.indices().end)];
        let direct = word::lowest_bits(bits) * u64::from(DIRECT);
        let differences = |word: &[u8; 8]| u64::from_le_bytes(*word) ^ direct;
        // The last word overlaps the one before it, and so covers the odd bytes.
        bytes.last_chunk().is_some_and(|last| {
            let words = bytes.as_chunks().0.iter();
            words.fold(differences(last), |all, word| all | differences(word)) == 0
        })
    }

    /// The runs that may hold a deadend, a detour or a code that is cut off, in order.
    #[inline(always)]
    pub(super) fn eventful_runs(&self) -> impl Iterator<Item = Run> + use<'a> {
        let table = *self;
        self.runs().filter(move |&run| !table.is_direct(run))
    }
}
