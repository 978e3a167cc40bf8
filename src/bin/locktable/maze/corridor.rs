//! Growing a long corridor out of few deadends.
//!
//! Scattered deadends hardly ever lengthen a route. A corridor does: it takes one exit from its end,
//! and walls off the others. Where it winds along its own walls, a step needs few new ones. So many
//! corridors grow side by side, and those with the fewest walls go on: a beam search.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use fastrand::Rng;
use locktable::{Code, CodeError, Lock, Table};

/// The longest corridor may open onto little, so the last few are measured: this part of the width.
const WIDTH_PER_FINALIST: usize = 8;

struct Corridor {
    /// A bit for each code. Plain bytes are copied many times faster than a `Lock`.
    walls: Vec<u8>,
    /// How many walls there will be after one more step.
    cost: u32,
    /// The only code of the corridor that touches its end.
    previous: Code,
    end: Code,
}

/// One way to lengthen a corridor. The best sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    cost: u32,
    luck: u32,
    corridor: usize,
    exit: Code,
}

/// The best lock that a beam of `width` corridors finds, and its farthest code.
pub fn longest(
    start: Code,
    max_walls: u32,
    width: usize,
    random: &mut Rng,
) -> Result<(Lock, Code)> {
    let mut beam = vec![Corridor::new(start)];
    let mut finalists = VecDeque::new();
    while !beam.is_empty() {
        let steps = best_steps(&beam, max_walls, width, random);
        let longer: Vec<Corridor> =
            steps.iter().map(|step| beam[step.corridor].after(step)).collect();
        for corridor in beam {
            if longer.is_empty() || corridor.cost > max_walls {
                finalists.push_front(corridor);
                finalists.truncate(width.div_ceil(WIDTH_PER_FINALIST));
            }
        }
        beam = longer;
    }

    let mut measured = Vec::new();
    for corridor in finalists {
        let lock = corridor.lock(start)?;
        let summary = Table::from_bytes(&lock.build_table())?.summary()?;
        measured.push((summary.max_moves, lock, summary.farthest[0]));
    }
    let best = measured.into_iter().max_by_key(|&(moves, ..)| moves);
    let (_, lock, farthest) = best.context("no corridor was grown")?;
    Ok((lock, farthest))
}

fn best_steps(beam: &[Corridor], max_walls: u32, width: usize, random: &mut Rng) -> Vec<Step> {
    let mut steps = Vec::new();
    let affordable = beam.iter().enumerate().filter(|(_, corridor)| corridor.cost <= max_walls);
    for (index, corridor) in affordable {
        for exit in corridor.exits(corridor.previous, corridor.end) {
            let onward = corridor.exits(corridor.end, exit).count() as u32;
            // A blind alley needs no walls, and would crowd out the steps that lead on.
            if onward > 0 {
                steps.push(Step {
                    cost: corridor.cost + onward - 1,
                    luck: random.u32(..),
                    corridor: index,
                    exit,
                });
            }
        }
    }
    if steps.len() > width {
        steps.select_nth_unstable(width);
        steps.truncate(width);
    }
    // The order that the selection leaves may differ between versions of Rust.
    steps.sort_unstable();
    steps
}

impl Corridor {
    fn new(start: Code) -> Corridor {
        Corridor {
            walls: vec![0; 10_usize.pow(start.wheels() as u32).div_ceil(8)],
            cost: start.turns().count() as u32 - 1,
            previous: start,
            end: start,
        }
    }

    fn has_wall(&self, index: u32) -> bool {
        self.walls[index as usize / 8] >> (index % 8) & 1 == 1
    }

    /// The ways on from `code`, for one who came from `previous`.
    fn exits(&self, previous: Code, code: Code) -> impl Iterator<Item = Code> {
        code.turns()
            .filter(move |near| near.index() != previous.index() && !self.has_wall(near.index()))
    }

    fn after(&self, step: &Step) -> Corridor {
        let mut walls = self.walls.clone();
        for exit in self.exits(self.previous, self.end).filter(|&exit| exit != step.exit) {
            walls[exit.index() as usize / 8] |= 1 << (exit.index() % 8);
        }
        Corridor { walls, cost: step.cost, previous: self.end, end: step.exit }
    }

    fn lock(&self, start: Code) -> Result<Lock, CodeError> {
        let mut lock = Lock::new(start);
        for index in (0..8 * self.walls.len() as u32).filter(|&index| self.has_wall(index)) {
            lock.add_deadend(Code::from_index(index, start.wheels())?)?;
        }
        Ok(lock)
    }
}
