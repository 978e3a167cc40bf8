//! A set of up to 100 codes that differ only in their last two wheels, and the turns within it.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use crate::code::{Code, code_count};
use crate::lock::Lock;
use crate::table::word::{load, ones};

pub const ROW_WHEELS: usize = 2;
pub const ROW_CODES: usize = 100;
const HALF: usize = ROW_CODES / 2;

/// The bits of a half whose last digit is 0, and those whose second-last digit is 0 or 5.
const UNITS_0: u64 = 1 | 1 << 10 | 1 << 20 | 1 << 30 | 1 << 40;
const TENS_0: u64 = (1 << 10) - 1;

/// The codes ending in 00 to 49, and those ending in 50 to 99. No shift crosses between the
/// halves, so both fit one vector register.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Row([u64; 2]);

impl Row {
    /// The deadends of row number `row`. Bits above each half are left for the caller to mask.
    #[inline(always)]
    pub fn deadends(lock: &Lock, row: usize) -> Row {
        let half = |first: usize| load(lock.deadend_bytes(), first / 8) >> (first % 8);
        Row([half(row * ROW_CODES), half(row * ROW_CODES + HALF)])
    }

    /// Every code that a row of this lock has: a lock of one wheel has only ten.
    pub fn full(lock: &Lock) -> Row {
        match code_count(lock.wheels()) {
            10 => Row([TENS_0, 0]),
            _ => Row([(1 << HALF) - 1; 2]),
        }
    }

    pub fn only(code: Code) -> Row {
        let bit = code.index() as usize % ROW_CODES;
        let mut halves = [0; 2];
        halves[bit / HALF] = 1 << (bit % HALF);
        Row(halves)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] == 0
    }

    /// For each half, the indices of its codes, if this is row number `row`.
    #[inline(always)]
    pub fn indices(self, row: usize) -> [impl Iterator<Item = u32>; 2] {
        let half = |bits, first: usize| ones(bits).map(move |bit| first as u32 + bit);
        [half(self.0[0], row * ROW_CODES), half(self.0[1], row * ROW_CODES + HALF)]
    }

    /// Where the codes land when the last wheel turns up, and down, and then the wheel before it.
    /// Bits above each half are left for the caller to mask.
    ///
    /// The code ending in 49 is bit 49 of the lower half. It lands on 40 by a shift of 9, on 48 by
    /// 1, on 59 by a shift of 40 into bit 9 of the upper half, and on 39 by 10.
    #[inline(always)]
    pub fn turns(self) -> [Row; 4] {
        let swapped = Row([self.0[1], self.0[0]]);
        [
            self.map(|half| half << 1 & !UNITS_0 | half >> 9 & UNITS_0),
            self.map(|half| (half & !UNITS_0) >> 1 | (half & UNITS_0) << 9),
            self.map(|half| half << 10) | swapped.map(|half| half >> 40),
            self.map(|half| half >> 10) | swapped.map(|half| half << 40),
        ]
    }

    /// For each of [`Row::turns`], the codes that it reaches by leading away from `start`.
    pub fn outward(start: Code) -> [Row; 4] {
        let beyond = |place, notches: [u8; 5]| notches.map(|by| (start.digit(place) + by) % 10);
        let units = |digits: [u8; 5]| Row([digits.iter().map(|digit| UNITS_0 << digit).sum(); 2]);
        let tens = |digits: [u8; 5]| {
            let bits: u128 = digits.iter().map(|digit| u128::from(TENS_0) << (10 * digit)).sum();
            Row([bits as u64, (bits >> HALF) as u64])
        };
        let (up, down) = ([1, 2, 3, 4, 5], [9, 8, 7, 6, 5]);
        [units(beyond(0, up)), units(beyond(0, down)), tens(beyond(1, up)), tens(beyond(1, down))]
    }

    #[inline(always)]
    fn map(self, change: impl Fn(u64) -> u64) -> Row {
        Row([change(self.0[0]), change(self.0[1])])
    }
}

impl BitAnd for Row {
    type Output = Row;

    #[inline(always)]
    fn bitand(self, other: Row) -> Row {
        Row([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

impl BitOr for Row {
    type Output = Row;

    #[inline(always)]
    fn bitor(self, other: Row) -> Row {
        Row([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}

impl BitOrAssign for Row {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Row) {
        *self = *self | other;
    }
}

impl Not for Row {
    type Output = Row;

    #[inline(always)]
    fn not(self) -> Row {
        self.map(|half| !half)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes(row: Row) -> Vec<u32> {
        let row = row & Row([(1 << HALF) - 1; 2]);
        row.indices(0).into_iter().flatten().collect()
    }

    fn every_code() -> impl Iterator<Item = Code> {
        (0..100).map(|index| Code::at(index, 2))
    }

    #[test]
    fn a_row_turns_as_its_codes_do() {
        assert_eq!(Row::only(Code::at(49, 2)).turns().map(codes), [[40], [48], [59], [39]]);
        for code in every_code() {
            let expected = code.turns().map(|near| vec![near.index()]);
            assert!(expected.eq(Row::only(code).turns().map(codes)), "{code}");
        }
    }

    #[test]
    fn outward_turns_are_those_that_add_an_open_move() {
        for start in every_code() {
            for code in every_code() {
                for (near, outward) in code.turns().zip(Row::outward(start)) {
                    assert_eq!(
                        !(Row::only(near) & outward).is_empty(),
                        start.open_moves(near) > start.open_moves(code),
                        "{code} to {near}, from {start}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_row_takes_only_its_own_deadends() {
        let lock = Lock::with_deadends(["0099", "0100", "0149", "0150", "0199", "9999"]).unwrap();
        let rows = [0, 1, 2, 99].map(|row| codes(Row::deadends(&lock, row)));
        assert_eq!(rows, [&[99][..], &[0, 49, 50, 99], &[], &[99]]);
    }
}
