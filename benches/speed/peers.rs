//! The searches that ours is measured against. Each starts from a set that is ready to use.

use std::collections::VecDeque;

use locktable::Lock;

/// One byte for each code: whether it is a deadend.
pub fn flags(lock: &Lock) -> Vec<bool> {
    let mut dead = vec![false; 10_usize.pow(lock.wheels() as u32)];
    lock.deadends().for_each(|code| dead[code.index() as usize] = true);
    dead
}

fn turns<const WHEELS: usize>(code: u32) -> impl Iterator<Item = u32> {
    (0..WHEELS).flat_map(move |wheel| {
        let stride = 10_u32.pow(wheel as u32);
        let digit = code / stride % 10;
        let up = if digit == 9 { code - 9 * stride } else { code + stride };
        let down = if digit == 0 { code + 9 * stride } else { code - stride };
        [up, down]
    })
}

/// Sized to a power of two, so that a mask stands in for every bounds check.
const SLOTS: usize = 1 << 14;

/// A queue BFS for four wheels at its best: neighbours worked out beforehand, byte flags, no branch
/// for an edge, and no allocation.
pub struct TunedQueue {
    neighbours: Box<[[u16; 8]; SLOTS]>,
    seen: Box<[bool; SLOTS]>,
    queue: Box<[u16; SLOTS]>,
    moves: Box<[i16; SLOTS]>,
}

impl TunedQueue {
    pub fn new() -> TunedQueue {
        let mut neighbours = Box::new([[0; 8]; SLOTS]);
        for (code, slots) in (0..10_000).zip(neighbours.iter_mut()) {
            slots.iter_mut().zip(turns::<4>(code)).for_each(|(slot, near)| *slot = near as u16);
        }
        let (seen, queue, moves) = ([false; SLOTS].into(), [0; SLOTS].into(), [0; SLOTS].into());
        TunedQueue { neighbours, seen, queue, moves }
    }

    pub fn search(&mut self, dead: &[bool]) -> &[i16] {
        let TunedQueue { neighbours, seen, queue, moves } = self;
        seen[..10_000].copy_from_slice(dead);
        moves[..10_000].fill(-1);
        let (mut head, mut tail, mut level) = (0, usize::from(!dead[0]), 0);
        (queue[0], seen[0]) = (0, true);
        while head < tail {
            let frontier = head..tail;
            head = tail;
            for at in frontier {
                let code = usize::from(queue[at % SLOTS]) % SLOTS;
                moves[code] = level;
                for near in neighbours[code] {
                    queue[tail % SLOTS] = near;
                    tail +=
                        usize::from(!std::mem::replace(&mut seen[usize::from(near) % SLOTS], true));
                }
            }
            level += 1;
        }
        &moves[..10_000]
    }
}

/// The textbook BFS over integers, with a byte of moves for each code.
pub fn plain_queue<const WHEELS: usize>(dead: &[bool]) -> Vec<u8> {
    let mut moves = vec![u8::MAX; dead.len()];
    let mut queue = VecDeque::from([0]);
    moves[0] = 0;
    while let Some(code) = queue.pop_front() {
        let next = moves[code as usize] + 1;
        turns::<WHEELS>(code).for_each(|near| {
            if moves[near as usize] == u8::MAX && !dead[near as usize] {
                moves[near as usize] = next;
                queue.push_back(near);
            }
        });
    }
    moves
}

/// The number of codes that `pathfinding` reaches. It is spared keeping their moves.
pub fn pathfinding(dead: &[bool]) -> usize {
    let free_turns = |&code: &u32| turns::<4>(code).filter(|&near| !dead[near as usize]);
    pathfinding::prelude::bfs_reach(0, free_turns).count()
}
