//! What there is to write: the answers, and the records that they go with.

use locktable::Source;
use locktable::cli::input::{Bad, Batch};

/// All that is said about one target.
#[derive(Clone, Copy)]
pub struct Answer<'a> {
    pub moves: i32,
    /// The indices of its codes, from the target back to the start. It is empty if there is no
    /// route, or none was asked for.
    pub route: &'a [u32],
    pub source: Source,
}

/// The moves of some targets, as a key for each. For a small lock the key is the target itself, which
/// spares a pass over them.
pub struct ManyMoves<'a, Key, OfKey> {
    pub keys: &'a [Key],
    pub of_key: OfKey,
    /// None has more moves.
    pub most: i32,
}

impl<'a> ManyMoves<'a, i32, ()> {
    /// Moves that have been looked up are their own keys.
    pub fn listed(moves: &'a [i32]) -> ManyMoves<'a, i32, impl Fn(i32) -> i32> {
        let most = moves.iter().fold(-1, |most, &moves| most.max(moves));
        ManyMoves { keys: moves, of_key: |moves| moves, most }
    }
}

/// Moves as they are written, with -1 for no route. Only a forged table has more than fit.
#[inline]
pub fn signed(moves: Option<u32>) -> i32 {
    moves.map_or(-1, |moves| i32::try_from(moves).unwrap_or(i32::MAX))
}

/// A record as it was read, to write back.
#[derive(Clone, Copy, Default)]
pub struct Given<'a> {
    pub text: &'a [u8],
    pub missing_cells: usize,
}

impl Given<'_> {
    pub fn whole(text: &[u8]) -> Given<'_> {
        Given { text, missing_cells: 0 }
    }
}

/// A target or a case that has an error in place of its answer.
#[derive(Clone, Copy)]
pub struct Unanswered<'a> {
    pub given: Given<'a>,
    /// The cells of a row that go beyond the header.
    pub surplus: &'a [u8],
    /// What stood for the target.
    pub word: &'a str,
}

/// A batch of targets, with the text that their records lie in.
#[derive(Clone, Copy)]
pub struct Targets<'a> {
    pub batch: &'a Batch,
    pub text: &'a [u8],
}

impl<'a> Targets<'a> {
    /// The record of a target, if there are any to write back.
    #[inline]
    pub fn given(&self, row: usize) -> Given<'a> {
        self.batch.records.get(row).map_or_else(Given::default, |record| Given {
            text: record.span.of(self.text),
            missing_cells: record.missing_cells as usize,
        })
    }

    /// A word or a record that is no target.
    pub fn unanswered(&self, bad: &'a Bad) -> Unanswered<'a> {
        let surplus = bad.surplus.of(self.text);
        Unanswered { given: self.given(bad.at), surplus, word: &bad.error.text }
    }
}
