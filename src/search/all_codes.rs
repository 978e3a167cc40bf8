//! The search for every code at once: a breadth-first search by detour, 100 codes at a time.
//!
//! Were there no deadends, each turn would lead either *outward*, one move further from the start,
//! or *inward*, one move nearer. An outward turn keeps a route's detour, and an inward turn adds 2.
//! So the codes with no detour are those that outward turns alone reach. Those with a detour of 2
//! are one inward turn from these and then outward again, and so on. An ordinary lock is done after
//! two such levels, where a search by moves would take 21.
//!
//! Codes that differ only in their last two wheels form a *row*, with a bit for each:
//!
//! ```text
//!              the lower half                      the upper half
//! bit     49 .. 40 | .. | 19 .. 10 | 9 .. 0     49 .. 40 | .. | 9 .. 0
//! row 12  1249 1240| .. |1219  1210|1209 1200   1299 1290| .. |1259 1250
//!                                    <- 1 ->    turning the last wheel: a shift by 1, or 9 to wrap
//!                           <--- 10 --->        the wheel before it: by 10, or into the other half
//! rows 11, 13, 02, 22                           any other wheel: the same bit of another row
//! ```
//!
//! A row's *depth* is its distance from the start's row. Outward turns lead only to deeper rows, so
//! one *sweep* from shallow to deep finds a whole level. A visit to a row takes the unvisited codes
//! that something has touched, follows outward turns within the row until it finds no more, and
//! then touches every neighbour of what it found. Deeper rows are still to come in this sweep. The
//! row itself and shallower ones are not, so inward turns wait for the next sweep, as they should.
//!
//! The first sweep visits every row. Later ones visit only rows with a touched code that is still
//! unvisited, so a long corridor costs no more than its length.

use super::agenda::Agenda;
use super::grid::Grid;
use super::row::Row;
use crate::lock::Lock;

/// Takes the codes that are neither deadends nor reached without a detour.
pub trait Findings {
    /// The codes that follow have this detour, which is 2 more each time.
    fn begin_detour(&mut self, detour: u32);
    /// The codes that follow are cut off. This comes last.
    fn begin_cut_off(&mut self);
    fn code(&mut self, index: u32);
}

/// Searches `lock`. It asks for the `findings` to report to only after the first sweep.
#[inline(always)]
pub fn search<F: Findings>(lock: &Lock, findings: impl FnOnce() -> F) -> F {
    match lock.wheels() {
        // A copy for the usual lock, in which the loops over wheels unroll.
        4 => search_wheels(lock, 4, findings),
        wheels => search_wheels(lock, wheels, findings),
    }
}

#[inline(always)]
fn search_wheels<F: Findings>(lock: &Lock, wheels: usize, findings: impl FnOnce() -> F) -> F {
    let mut search = Search::new(lock, wheels);
    let unfinished = search.first_sweep();
    let mut findings = findings();

    let mut agenda = Agenda::new(search.rows.len());
    for &row in &unfinished {
        if search.rows[row].is_due() {
            agenda.add(row, search.grid.depth(row));
        }
    }
    let mut detour = 0;
    while !agenda.is_empty() {
        detour += 2;
        findings.begin_detour(detour);
        search.later_sweep(&mut agenda, &mut findings);
    }

    findings.begin_cut_off();
    for row in unfinished {
        report(search.rows[row].unvisited, row, &mut findings);
    }
    findings
}

struct Search {
    grid: Grid,
    rows: Vec<RowState>,
    /// See [`Row::outward`].
    outward: [Row; 4],
}

impl Search {
    #[inline(always)]
    fn new(lock: &Lock, wheels: usize) -> Search {
        let (grid, full) = (Grid::new(lock.start(), wheels), Row::full(lock));
        let state =
            |row| RowState { unvisited: full & !Row::deadends(lock, row), touched: Row::default() };
        let mut rows: Vec<RowState> = (0..grid.row_count()).map(state).collect();
        rows[grid.start_row()].touched = Row::only(lock.start());
        Search { grid, rows, outward: Row::outward(lock.start()) }
    }

    /// Finds the codes with no detour, and returns the rows that have others.
    #[inline(always)]
    fn first_sweep(&mut self) -> Vec<usize> {
        let mut unfinished = Vec::with_capacity(self.rows.len());
        for row in self.grid.rows_outward() {
            let row = row as usize;
            let found = self.rows[row].visit(&self.outward);
            if !self.rows[row].unvisited.is_empty() {
                unfinished.push(row);
            }
            for [(up, _), (down, _)] in self.grid.neighbours(row) {
                self.rows[up].touched |= found;
                self.rows[down].touched |= found;
            }
        }
        unfinished
    }

    /// Finds the codes with the next detour. Of the rows that it makes due, it visits the deeper
    /// ones, and leaves the others on the agenda.
    #[inline(always)]
    fn later_sweep(&mut self, agenda: &mut Agenda, findings: &mut impl Findings) {
        let mut next_depth = agenda.first_depth_from(0);
        while let Some(depth) = next_depth {
            let mut waiting = agenda.take(depth);
            while let Some(row) = agenda.pop(&mut waiting) {
                let found = self.rows[row].visit(&self.outward);
                if self.rows[row].is_due() {
                    agenda.add(row, depth);
                }
                report(found, row, findings);
                for turns in self.grid.neighbours(row) {
                    for (near, deeper) in turns {
                        if self.rows[near].touch(found) {
                            agenda.add(near, depth.wrapping_add_signed(deeper));
                        }
                    }
                }
            }
            next_depth = agenda.first_depth_from(depth + 1);
        }
    }
}

#[inline(always)]
fn report(codes: Row, row: usize, findings: &mut impl Findings) {
    for half in codes.indices(row) {
        for index in half {
            findings.code(index);
        }
    }
}

struct RowState {
    /// The codes that are no deadends and have not been found yet.
    unvisited: Row,
    /// The codes that are one turn from a code found since the last visit began.
    touched: Row,
}

impl RowState {
    #[inline(always)]
    fn is_due(&self) -> bool {
        !(self.touched & self.unvisited).is_empty()
    }

    /// Touches `codes`, and tells whether that is what makes the row due.
    #[inline(always)]
    fn touch(&mut self, codes: Row) -> bool {
        if (codes & self.unvisited).is_empty() {
            return false;
        }
        let was_due = self.is_due();
        self.touched |= codes;
        !was_due
    }

    /// Finds the touched codes, and all that outward turns within the row reach from them.
    #[inline(always)]
    fn visit(&mut self, outward: &[Row; 4]) -> Row {
        let mut frontier = self.touched & self.unvisited;
        let mut unvisited = self.unvisited & !frontier;
        let mut touched = Row::default();
        while !unvisited.is_empty() {
            let mut onward = Row::default();
            for (turned, outward) in frontier.turns().into_iter().zip(outward) {
                touched |= turned;
                onward |= turned & *outward;
            }
            frontier = onward & unvisited;
            if frontier.is_empty() {
                break;
            }
            unvisited = unvisited & !frontier;
        }
        let found = self.unvisited & !unvisited;
        *self = RowState { unvisited, touched };
        found
    }
}
