//! The plainest possible search, which shares nothing with the crate, and locks to try it on.

use std::collections::VecDeque;

/// A lock as plain numbers.
#[derive(Clone, Debug)]
pub struct Plain {
    pub wheels: usize,
    pub start: u32,
    pub deadends: Vec<u32>,
}

impl Plain {
    pub fn usual(deadends: impl IntoIterator<Item = u32>) -> Plain {
        Plain { wheels: 4, start: 0, deadends: deadends.into_iter().collect() }
    }

    pub fn example() -> Plain {
        Plain::usual([201, 101, 102, 1212, 2002])
    }

    /// A lock from `data/`.
    pub fn built_in(name: &str) -> Plain {
        let text = std::fs::read_to_string(format!("data/{name}.txt")).unwrap();
        Plain::usual(text.lines().filter_map(|line| line.parse().ok()))
    }

    /// A random start, and each other code a deadend with this chance.
    pub fn random(wheels: usize, percent: u32, seed: u64) -> Plain {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = 10_u32.pow(wheels as u32);
        let start = random.u32(..count);
        let deadends = (0..count).filter(|&code| code != start && random.u32(..100) < percent);
        Plain { wheels, start, deadends: deadends.collect() }
    }

    /// Every code is a deadend but a path from zero that winds without touching itself.
    pub fn corridor(wheels: usize) -> Plain {
        let mut path: Vec<u32> = (0..9).collect();
        for wheel in 1..wheels {
            let (mut inner, stride) = (std::mem::take(&mut path), 10_u32.pow(wheel as u32));
            for layer in [0, 2, 4, 6, 8] {
                path.extend(inner.iter().map(|code| layer * stride + code));
                inner.reverse();
                path.push((layer + 1) * stride + inner[0]);
            }
            path.pop();
        }
        path.sort_unstable();
        let deadends =
            (0..10_u32.pow(wheels as u32)).filter(|code| path.binary_search(code).is_err());
        Plain { wheels, start: 0, deadends: deadends.collect() }
    }

    pub fn count(&self) -> u32 {
        10_u32.pow(self.wheels as u32)
    }

    pub fn text(&self, code: u32) -> String {
        format!("{code:0width$}", width = self.wheels)
    }

    /// The codes, one a line.
    pub fn lines(&self, codes: impl IntoIterator<Item = u32>) -> String {
        codes.into_iter().map(|code| self.text(code) + "\n").collect()
    }

    pub fn neighbours(&self, code: u32) -> Vec<u32> {
        let mut neighbours = Vec::new();
        for stride in (0..self.wheels).map(|wheel| 10_u32.pow(wheel as u32)) {
            let digit = code / stride % 10;
            for turned in [(digit + 1) % 10, (digit + 9) % 10] {
                neighbours.push(code - digit * stride + turned * stride);
            }
        }
        neighbours
    }

    /// The moves for `code` if there were no deadends.
    pub fn open_moves(&self, code: u32) -> u32 {
        let strides = (0..self.wheels).map(|wheel| 10_u32.pow(wheel as u32));
        let apart = strides.map(|stride| (code / stride % 10).abs_diff(self.start / stride % 10));
        apart.map(|apart| apart.min(10 - apart)).sum()
    }

    /// The moves for every code, in order.
    pub fn solve(&self) -> Vec<Option<u32>> {
        let mut moves = vec![None; self.count() as usize];
        let mut closed = vec![false; moves.len()];
        for &code in &self.deadends {
            closed[code as usize] = true;
        }
        let mut queue = VecDeque::from([(self.start, 0)]);
        while let Some((code, distance)) = queue.pop_front() {
            if !std::mem::replace(&mut closed[code as usize], true) {
                moves[code as usize] = Some(distance);
                queue.extend(self.neighbours(code).into_iter().map(|near| (near, distance + 1)));
            }
        }
        moves
    }

    /// The moves for every code if there were no deadends.
    pub fn solve_open(&self) -> Vec<Option<u32>> {
        let deadends = Vec::new();
        Plain { deadends, ..*self }.solve()
    }

    /// Panics unless `route` is a legal way from the start to `target` in that many moves.
    pub fn assert_route(&self, route: Option<Vec<u32>>, target: u32, moves: Option<u32>) {
        assert_eq!(route.as_ref().map(|route| route.len() as u32 - 1), moves, "to {target}");
        let Some(route) = route else { return };
        assert_eq!((route[0], route[route.len() - 1]), (self.start, target));
        assert!(route.iter().all(|code| !self.deadends.contains(code)), "{route:?}");
        assert!(
            route.windows(2).all(|turn| self.neighbours(turn[0]).contains(&turn[1])),
            "{route:?}"
        );
    }
}
