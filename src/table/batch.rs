//! Looking up many codes at once.
//!
//! A batch takes a few short loops rather than one long one. The loop that loads entries does
//! nothing else, so its cache misses overlap, and the compiler turns the others into vector code.

use super::format::{self, DIRECT};
use super::{Table, load_word};
use crate::code::{Code, CodeError, code_count};

/// Enough to fill the vectors, and little for the cache or a small stack.
const BATCH: usize = 256;

impl Table<'_> {
    /// Writes the moves for each of `indices` to the same place in `moves`, or -1 for no route.
    ///
    /// An index is a code read as a number, as [`Code::index`] gives it. This is several times as
    /// fast as [`Table::moves`] for each, and needs no allocator and no thread.
    ///
    /// # Errors
    ///
    /// The first index that has more digits than the lock has wheels. `moves` is then unfinished.
    ///
    /// # Panics
    ///
    /// If the slices differ in length.
    ///
    /// # Example
    ///
    /// ```
    /// # let table = locktable::Table::from_bytes(include_bytes!("../../tests/fixtures/v1/example.lkt"))?;
    /// let mut moves = [0; 3];
    /// table.moves_many(&[202, 9, 201], &mut moves)?;
    /// assert_eq!(moves, [6, 1, -1]);
    /// # Ok::<(), locktable::TableError>(())
    /// ```
    pub fn moves_many(&self, indices: &[u32], moves: &mut [i32]) -> Result<(), CodeError> {
        assert_eq!(indices.len(), moves.len(), "one answer for each index");
        look_up(self, indices, moves)
    }
}

#[cfg_attr(feature = "build", multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2")))]
fn look_up(table: &Table<'_>, indices: &[u32], moves: &mut [i32]) -> Result<(), CodeError> {
    let (wheels, start, body) = (table.wheels(), table.start(), table.body());
    let log_bits = table.header.entry_bits.ilog2();
    let cut_off = format::cut_off(table.header.entry_bits);

    for (indices, moves) in indices.chunks(BATCH).zip(moves.chunks_mut(BATCH)) {
        // Each place in `moves` holds the entry's offset, then its word, and then the answer.
        let mut highest = 0;
        for (offset, &index) in moves.iter_mut().zip(indices) {
            highest = highest.max(index);
            *offset = ((index << log_bits) / 8).cast_signed();
        }
        if highest >= code_count(wheels) {
            for &index in indices {
                Code::from_index(index, wheels)?;
            }
        }
        let load = |at: &mut i32| *at = load_word(body, at.cast_unsigned() as usize).cast_signed();
        let (eights, rest) = moves.as_chunks_mut::<8>();
        for eight in eights {
            eight.iter_mut().for_each(load);
        }
        rest.iter_mut().for_each(load);

        let open = open_moves(start, indices);
        for ((word, &index), &open) in moves.iter_mut().zip(indices).zip(&open) {
            let entry = word.cast_unsigned() >> ((index << log_bits) % 8) & cut_off;
            let half_detour = entry.wrapping_sub(DIRECT);
            // Only a forged entry saturates.
            let found = (2 * half_detour.min(1 << 30) + u32::from(open)).min(i32::MAX as u32);
            let has_route = half_detour < cut_off - DIRECT;
            *word = if has_route { found.cast_signed() } else { -1 };
        }
    }
    Ok(())
}

/// [`Code::open_moves`] for a batch, four wheels at a time, since their number fits a narrow lane.
#[inline(always)]
fn open_moves(start: Code, indices: &[u32]) -> [u16; BATCH] {
    if start.wheels() <= 4 {
        return four_wheels(start, 0, indices.iter().copied());
    }
    let mut open = four_wheels(start, 0, indices.iter().map(|index| index % 10_000));
    let high = four_wheels(start, 4, indices.iter().map(|index| index / 10_000));
    for (open, high) in open.iter_mut().zip(&high[..indices.len()]) {
        *open += high;
    }
    open
}

/// The turns that make four wheels of `start`, from `place` up, show each of `numbers`.
#[inline(always)]
fn four_wheels(
    start: Code,
    place: usize,
    numbers: impl ExactSizeIterator<Item = u32>,
) -> [u16; BATCH] {
    let home = [0, 1, 2, 3].map(|wheel| u16::from(start.digit(place + wheel)));
    let mut batch = [0; BATCH];
    let lanes = &mut batch[..numbers.len()];
    for (lane, number) in lanes.iter_mut().zip(numbers) {
        *lane = number as u16;
    }
    for lane in lanes {
        let leading = [*lane, *lane / 10, *lane / 100, *lane / 1000, 0];
        *lane = 0;
        for (wheel, home) in home.into_iter().enumerate() {
            let apart = (leading[wheel] - 10 * leading[wheel + 1]).abs_diff(home);
            *lane += apart.min(10 - apart);
        }
    }
    batch
}
