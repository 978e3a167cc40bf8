//! How rows lie to each other. The wheels before the last two, read as a number, name a row.

use super::row::{ROW_CODES, ROW_WHEELS};
use crate::code::{Code, NOTCHES, code_count};

/// One turn of a wheel that names rows.
#[derive(Clone, Copy, Default)]
struct Turn {
    /// What it adds to the row's number.
    rows: i32,
    /// What it adds to the row's depth: 1 or -1.
    depth: i32,
}

pub struct Grid {
    start: Code,
    wheels: usize,
    /// For each wheel and digit, the turn up and the turn down.
    turns: [[[Turn; 2]; 10]; Code::MAX_WHEELS - ROW_WHEELS],
}

impl Grid {
    /// The rows of a lock of `lock_wheels` wheels, which is given apart so that it can be constant.
    #[inline(always)]
    pub fn new(start: Code, lock_wheels: usize) -> Grid {
        let wheels = lock_wheels.saturating_sub(ROW_WHEELS);
        let mut turns = [[[Turn::default(); 2]; 10]; _];
        for (wheel, turns) in turns[..wheels].iter_mut().enumerate() {
            let home = usize::from(start.digit(ROW_WHEELS + wheel));
            for beyond_home in 0..10 {
                let digit = (home + beyond_home) % 10;
                let outward = [beyond_home < 5, beyond_home > 5 || beyond_home == 0];
                turns[digit] = [0, 1].map(|way| Turn {
                    rows: NOTCHES[digit][way] * code_count(wheel) as i32,
                    depth: if outward[way] { 1 } else { -1 },
                });
            }
        }
        Grid { start, wheels, turns }
    }

    #[inline(always)]
    pub fn row_count(&self) -> usize {
        code_count(self.wheels) as usize
    }

    pub fn start_row(&self) -> usize {
        self.start.index() as usize / ROW_CODES
    }

    /// The turns from the start's row to this one, were there no deadends.
    pub fn depth(&self, row: usize) -> u32 {
        let beside_start = row * ROW_CODES + self.start.index() as usize % ROW_CODES;
        self.start.open_moves(Code::at(beside_start as u32, self.start.wheels()))
    }

    /// Every row, each after its shallower neighbours, and in runs that stay close in memory.
    #[inline(always)]
    pub fn rows_outward(&self) -> Vec<u32> {
        let mut rows = vec![0; self.row_count()];
        for wheel in 0..self.wheels {
            let stride = code_count(wheel);
            let digits = [0, 1, 9, 2, 8, 3, 7, 4, 6, 5]
                .map(|notches| u32::from(self.start.digit(ROW_WHEELS + wheel) + notches) % 10);
            let (first, rest) = rows.split_at_mut(stride as usize);
            for (run, digit) in rest.chunks_mut(stride as usize).zip(&digits[1..]) {
                run.iter_mut().zip(&*first).for_each(|(row, low)| *row = low + digit * stride);
            }
            first.iter_mut().for_each(|row| *row += digits[0] * stride);
        }
        rows
    }

    /// For each wheel, the two rows that are one turn away, and how much deeper each is.
    #[inline(always)]
    pub fn neighbours(&self, row: usize) -> impl Iterator<Item = [(usize, i32); 2]> {
        let mut digits = row as u32;
        let after = move |turn: Turn| (row.wrapping_add_signed(turn.rows as isize), turn.depth);
        self.turns[..self.wheels].iter().map(move |turns| {
            let [up, down] = turns[(digits % 10) as usize];
            digits /= 10;
            [after(up), after(down)]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grids() -> impl Iterator<Item = Grid> {
        let starts = ["7", "42", "905", "0000", "38561"].map(|text| text.parse::<Code>().unwrap());
        starts.into_iter().map(|start| Grid::new(start, start.wheels()))
    }

    #[test]
    fn neighbours_are_one_turn_away_and_one_deeper_or_shallower() {
        for grid in grids() {
            assert_eq!(grid.depth(grid.start_row()), 0);
            for row in 0..grid.row_count() {
                let code = Code::at((row * ROW_CODES) as u32, grid.start.wheels());
                let expected = code.turns().skip(2 * ROW_WHEELS).map(|near| {
                    let near = near.index() as usize / ROW_CODES;
                    (near, grid.depth(near) as i32 - grid.depth(row) as i32)
                });
                assert!(grid.neighbours(row).flatten().eq(expected), "{code}");
            }
        }
    }

    #[test]
    fn each_row_comes_once_and_after_its_shallower_neighbours() {
        for grid in grids() {
            let mut seen = vec![false; grid.row_count()];
            for row in grid.rows_outward() {
                for (near, deeper) in grid.neighbours(row as usize).flatten() {
                    assert_eq!(seen[near], deeper < 0, "row {row} and {near}");
                }
                assert!(!std::mem::replace(&mut seen[row as usize], true));
            }
            assert!(!seen.contains(&false));
        }
    }
}
