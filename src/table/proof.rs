//! Proving a table from its entries alone, with none of the code that built it.
//!
//! If the start has 0 moves, and every other code that is no deadend has one more than its best
//! neighbour, or no route when no neighbour has one, then all of them are right: following best
//! neighbours walks a real route of that length, and no route can gain more than one move a turn.
//!
//! Entries hold detours, so the rule is applied to those. A neighbour that would be nearer to the
//! start on an open lock *offers* its own entry, and one that would be further offers the next.
//!
//! No offer is better than no detour. So a code with none is proved by one nearer neighbour with
//! none, which settles nearly all of an ordinary table, a run or a word of entries at a time.

use super::format::{self, DEADEND, DIRECT};
use super::run::Run;
use super::word::Word;
use super::{Table, TableError};
use crate::code::{Code, NOTCHES, code_count};

impl Table<'_> {
    /// Proves that every entry is the true answer for the lock that the table states.
    ///
    /// Opening a table already catches damage. This also catches a faulty builder, and a forgery
    /// with a matching checksum. It takes about as long as building an ordinary table, and longer
    /// where most codes have a detour or are cut off.
    ///
    /// # Errors
    ///
    /// The first contradiction that it finds.
    ///
    /// # Example
    ///
    /// ```
    /// # let bytes = include_bytes!("../../tests/fixtures/v1/example.lkt");
    /// locktable::Table::from_bytes(bytes)?.verify()?;
    /// # Ok::<(), locktable::TableError>(())
    /// ```
    pub fn verify(&self) -> Result<(), TableError> {
        self.verify_deadend_count()?;
        match first_wrong(self) {
            Some(code) => Err(TableError::WrongEntry { code }),
            None => Ok(()),
        }
    }

    pub(super) fn verify_deadend_count(&self) -> Result<(), TableError> {
        match (self.deadend_count(), count_deadends(self)) {
            (expected, found) if expected == found => Ok(()),
            (expected, found) => Err(TableError::WrongDeadendCount { expected, found }),
        }
    }
}

#[cfg_attr(feature = "build", multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt")))]
fn count_deadends(table: &Table<'_>) -> u32 {
    let mut count = 0;
    for run in table.eventful_runs() {
        for word in table.words(run.indices()) {
            count += word.equal_to(DEADEND).count_ones();
        }
    }
    count
}

#[cfg_attr(feature = "build", multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2")))]
fn first_wrong(table: &Table<'_>) -> Option<Code> {
    let proof = Proof::new(table);
    for run in table.runs() {
        let inward = proof.inward_steps(run);
        let is_direct = |step| table.is_direct(run.beside(step));
        if inward.clone().next().is_some_and(is_direct) && table.is_direct(run) {
            continue;
        }
        for word in table.words(run.indices()) {
            for index in word.indices(proof.unsettled(word, inward.clone())) {
                let code = Code::at(index, table.wheels());
                if !proof.follows(code) {
                    return Some(code);
                }
            }
        }
    }
    None
}

/// One turn of one wheel.
#[derive(Clone, Copy, Default)]
struct Turn {
    /// What it adds to the index.
    step: i32,
    /// Whether it would lead further from the start on an open lock.
    outward: bool,
}

struct Proof<'a> {
    table: &'a Table<'a>,
    /// For each wheel and digit, both turns. If either leads inward, the first does.
    turns: [[[Turn; 2]; 10]; Code::MAX_WHEELS],
}

impl<'a> Proof<'a> {
    fn new(table: &'a Table<'a>) -> Proof<'a> {
        let mut turns = [[[Turn::default(); 2]; 10]; Code::MAX_WHEELS];
        for (place, turns) in turns[..table.wheels()].iter_mut().enumerate() {
            let from_start = |digit: i32| {
                let apart = digit.abs_diff(table.start().digit(place).into());
                apart.min(10 - apart)
            };
            for ((turns, notches), digit) in turns.iter_mut().zip(NOTCHES).zip(0..) {
                *turns = notches.map(|notches| Turn {
                    step: notches * code_count(place).cast_signed(),
                    outward: from_start(digit + notches) > from_start(digit),
                });
                turns.sort_unstable_by_key(|turn| turn.outward);
            }
        }
        Proof { table, turns }
    }

    #[inline(always)]
    fn turns(&self, code: Code, place: usize) -> [Turn; 2] {
        self.turns[place][usize::from(code.digit(place))]
    }

    /// Steps that lead inward from every code of `run`: one for each other wheel that has any.
    #[inline(always)]
    fn inward_steps(&self, run: Run) -> impl Iterator<Item = i32> + Clone {
        let code = run.nearest_to(self.table.start());
        (self.table.run_wheels()..self.table.wheels())
            .map(move |place| self.turns(code, place)[0])
            .filter_map(|turn| (!turn.outward).then_some(turn.step))
    }

    /// Marks the entries of `word` that the words at these steps don't prove.
    #[inline(always)]
    fn unsettled(&self, word: Word, inward: impl Iterator<Item = i32>) -> u64 {
        let (direct, mut unsettled) = (word.equal_to(DIRECT), word.other_than(DEADEND));
        for step in inward {
            unsettled &= !(direct & self.table.word_beside(word, step).equal_to(DIRECT));
            if unsettled & direct == 0 {
                break;
            }
        }
        unsettled
    }

    /// Whether the entry of `code`, which is no deadend, is the best offer of its neighbours.
    #[inline(always)]
    fn follows(&self, code: Code) -> bool {
        let entry = self.table.entry(code.index());
        if code == self.table.start() {
            return entry == DIRECT;
        }
        let cut_off = format::cut_off(self.table.header.entry_bits);
        let mut best = u64::MAX;
        for place in 0..self.table.wheels() {
            for turn in self.turns(code, place) {
                let near = self.table.entry(code.index().wrapping_add_signed(turn.step));
                let has_route = near != DEADEND && near != cut_off;
                let offer = u64::from(near) + u64::from(turn.outward);
                best = best.min(core::hint::select_unpredictable(has_route, offer, u64::MAX));
            }
        }
        best == if entry == cut_off { u64::MAX } else { entry.into() }
    }
}
