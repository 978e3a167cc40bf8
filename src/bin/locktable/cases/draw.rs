//! The random choices that cases are made of.

use std::ops::RangeInclusive;
use std::{array, iter};

use anyhow::Result;
use fastrand::Rng;
use locktable::Code;

use super::puzzle::{Puzzle, WHEELS, code, end, start, turned, walls_around};
use crate::maze::corridor;

/// Enough for about 190 moves.
const MAZE_WIDTH: usize = 64;

pub struct Draw {
    random: Rng,
    pub max_deadends: usize,
}

impl Draw {
    pub fn new(seed: u64, max_deadends: usize) -> Draw {
        let random = Rng::with_seed(seed);
        Draw { random, max_deadends }
    }

    pub fn number(&mut self, range: RangeInclusive<u32>) -> u32 {
        self.random.u32(range)
    }

    /// `Rng::usize`, `shuffle` and `choice` would draw otherwise on a 32-bit machine.
    pub fn below(&mut self, limit: usize) -> usize {
        self.random.u32(..limit as u32) as usize
    }

    pub fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
        items
    }

    pub fn code(&mut self, digits: RangeInclusive<u32>) -> Code {
        code(array::from_fn(|_| self.number(digits.clone())))
    }

    /// A code that is at least 12 moves from the start.
    pub fn far_code(&mut self) -> Code {
        self.code(3..=7)
    }

    /// A puzzle with its deadends in any order.
    pub fn puzzle(&mut self, deadends: Vec<Code>, target: Code) -> Puzzle {
        let deadends = self.shuffled(deadends);
        Puzzle { deadends, target }
    }

    /// Adds deadends that leave the answer as it is, up to `count` in all.
    ///
    /// The first and the last stay in their places, where a careless reader loses them.
    pub fn padded(&mut self, mut puzzle: Puzzle, count: usize) -> Result<Puzzle> {
        let mut spared = puzzle.route()?;
        spared.extend([start(), puzzle.target]);
        let deadends = &mut puzzle.deadends;
        while deadends.len() < count.min(self.max_deadends) {
            let code = self.code(0..=9);
            if !spared.contains(&code) && !deadends.contains(&code) {
                let at = match deadends.len() {
                    0 | 1 => 0,
                    len => 1 + self.below(len - 1),
                };
                deadends.insert(at, code);
            }
        }
        Ok(puzzle)
    }

    /// A long maze in which every deadend matters: without any one, the answer is smaller.
    pub fn maze(&mut self, max_deadends: usize) -> Result<Puzzle> {
        let (lock, target) =
            corridor::longest(start(), max_deadends as u32, MAZE_WIDTH, &mut self.random)?;
        let maze = self.puzzle(lock.deadends().collect(), target);
        let moves = maze.moves()?;
        maze.pruned(|fewer| Ok(fewer.moves()? == moves))
    }

    /// A path from the start that never touches itself, of `moves` moves unless it gets stuck.
    pub fn path(&mut self, moves: usize) -> Vec<Code> {
        let mut path = vec![start()];
        for _ in 0..moves {
            let before = &path[..path.len() - 1];
            let touched = walls_around(before);
            let is_clear = |near: &Code| !touched.contains(near) && !before.contains(near);
            let exits: Vec<Code> = end(&path).turns().filter(is_clear).collect();
            if !exits.is_empty() {
                path.push(self.one_of(&exits));
            }
        }
        path
    }

    /// Lengthens `path` by this many `turns` of each wheel, all one `way`, in any order.
    pub fn extend(&mut self, path: &mut Vec<Code>, turns: [u32; WHEELS], way: u32) {
        let wheels = (0..WHEELS).flat_map(|wheel| iter::repeat_n(wheel, turns[wheel] as usize));
        for wheel in self.shuffled(wheels.collect()) {
            path.push(turned(end(path), wheel, way));
        }
    }

    /// The codes around the start, out to as many moves as the deadends can seal off.
    pub fn room(&self) -> Vec<Code> {
        let mut room = vec![start()];
        loop {
            let larger = [&room[..], &walls_around(&room)].concat();
            if walls_around(&larger).len() > self.max_deadends {
                return room;
            }
            room = larger;
        }
    }
}
