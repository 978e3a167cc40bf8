//! The library's searches and look-ups.

use std::collections::HashMap;
use std::hint::black_box;

use locktable::{Code, Lock, Solver, Table};

use crate::peers::{self, TunedQueue};
use crate::race::{race, runner};
use crate::reference::Plain;
use crate::scattered;

/// Enough different sets that the processor can't learn their branches by heart.
const SETS: usize = 256;

pub fn ordinary_sets() {
    let locks: Vec<Lock> = (0..SETS).map(|seed| scattered(4, 500, seed)).collect();
    four_wheels("All 10,000 moves, 500 random deadends", &locks);
}

pub fn dense_sets() {
    let locks: Vec<Lock> = (0..SETS).map(|seed| scattered(4, 5000, seed)).collect();
    four_wheels("All 10,000 moves, 5,000 random deadends", &locks);
}

pub fn mazes() {
    for name in ["maze", "long-maze"] {
        four_wheels(
            &format!("All 10,000 moves, data/{name}.txt"),
            &vec![Plain::built_in(name).lock(); 16],
        );
    }
}

fn four_wheels(title: &str, locks: &[Lock]) {
    let flags: Vec<Vec<bool>> = locks.iter().map(peers::flags).collect();
    let mut queue = TunedQueue::new();
    let expected = answers(&locks[0]);
    assert!(
        queue.search(&flags[0]).iter().map(|&moves| moves.try_into().ok()).eq(expected.clone())
    );
    assert_eq!(peers::pathfinding(&flags[0]), expected.iter().flatten().count());

    race(
        title,
        [
            runner("Lock::build_table", locks.len(), || {
                locks.iter().for_each(|lock| drop(black_box(lock.build_table())));
            }),
            runner("tuned queue", locks.len(), || {
                flags.iter().for_each(|dead| _ = black_box(queue.search(dead)));
            }),
            runner("pathfinding::bfs_reach", locks.len(), || {
                flags.iter().map(|dead| peers::pathfinding(dead)).sum::<usize>()
            }),
        ],
    );
}

pub fn eight_wheels() {
    let small = scattered(5, 500, 0);
    let plain = peers::plain_queue::<5>(&peers::flags(&small));
    assert!(
        plain.iter().map(|&moves| (moves < u8::MAX).then_some(moves.into())).eq(answers(&small))
    );

    let lock = scattered(8, 500, 0);
    let dead = peers::flags(&lock);
    race(
        "All 100 million moves of eight wheels, 500 random deadends",
        [
            runner("Lock::build_table", 1, || lock.build_table()),
            runner("plain queue", 1, || peers::plain_queue::<8>(&dead)),
        ],
    );

    let bytes = lock.build_table();
    let table = Table::from_bytes(&bytes).unwrap();
    race(
        "A pass over that table",
        [
            runner("Lock::build_table", 1, || lock.build_table()),
            runner("Table::verify", 1, || table.verify()),
            runner("Table::summary", 1, || table.summary()),
        ],
    );
}

pub fn wheels() {
    let locks = [5, 6, 7, 8].map(|wheels| scattered(wheels, 10_usize.pow(wheels as u32) / 20, 0));
    for_each_code("one code in 20 a deadend", &locks);
}

pub fn corridors() {
    let locks = [5, 6, 7, 8].map(|wheels| Plain::corridor(wheels).lock());
    for_each_code("one long corridor", &locks);
}

fn for_each_code(kind: &str, locks: &[Lock; 4]) {
    let runners = locks.each_ref().map(|lock| {
        let codes = 10_usize.pow(lock.wheels() as u32);
        runner(&format!("{} wheels", lock.wheels()), codes, || lock.build_table())
    });
    race(&format!("Lock::build_table for each code, {kind}"), runners);
}

pub fn look_ups() {
    let lock = scattered(4, 500, 0);
    let bytes = lock.build_table();
    let table = Table::from_bytes(&bytes).unwrap();
    let array = answers(&lock);
    let map: HashMap<u32, Option<u32>> = (0..).zip(array.iter().copied()).collect();
    let mut random = fastrand::Rng::with_seed(0);
    let targets: Vec<Code> =
        (0..20_000).map(|_| Code::from_index(random.u32(..10_000), 4).unwrap()).collect();
    let indices: Vec<u32> = targets.iter().map(|code| code.index()).collect();
    let mut moves = vec![0; indices.len()];

    fn total(targets: &[Code], moves: impl Fn(Code) -> Option<u32>) -> u32 {
        black_box(targets).iter().map(|&code| moves(code).unwrap_or(0)).sum()
    }
    race(
        "One look-up of a random code",
        [
            runner("Table::moves", targets.len(), || {
                total(&targets, |code| table.moves(code).unwrap())
            }),
            runner("Table::moves_many", targets.len(), || {
                table.moves_many(black_box(&indices), black_box(&mut moves))
            }),
            runner("HashMap", targets.len(), || total(&targets, |code| map[&code.index()])),
            runner("array", targets.len(), || total(&targets, |code| array[code.index() as usize])),
        ],
    );
}

pub fn table_or_search() {
    for wheels in [4, 6, 8] {
        let lock = scattered(wheels, 500, 0);
        let bytes = lock.build_table();
        let deadends: Vec<Code> = lock.deadends().collect();
        let near = Code::from_index(1212, wheels).unwrap();
        let far: Code = "5".repeat(wheels).parse().unwrap();
        let search = |target| {
            let mut fresh = Lock::new(lock.start());
            deadends.iter().for_each(|&code| fresh.add_deadend(code).unwrap());
            Solver::new(fresh, None).moves(target)
        };
        race(
            &format!("A first answer, {wheels} wheels, 500 random deadends"),
            [
                runner("open a table in memory", 1, || {
                    Table::from_bytes(&bytes).unwrap().moves(far)
                }),
                runner("live search, 6 moves away", 1, || search(near)),
                runner("live search, the farthest code", 1, || search(far)),
            ],
        );
    }
}

fn answers(lock: &Lock) -> Vec<Option<u32>> {
    let bytes = lock.build_table();
    let table = Table::from_bytes(&bytes).unwrap();
    table.codes().map(|code| table.moves(code).unwrap()).collect()
}
