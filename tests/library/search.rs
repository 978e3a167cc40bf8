//! Every answer of both searches.

use locktable::{Solver, Table};

use crate::code;
use crate::reference::Plain;

fn moves(plain: &Plain, target: &str) -> Option<u32> {
    let bytes = plain.lock().build_table();
    plain.assert_table(&bytes);
    Table::from_bytes(&bytes).unwrap().moves(code(target)).unwrap()
}

#[test]
fn random_locks_of_every_density() {
    for (wheels, seeds) in [(1, 40), (2, 40), (3, 10), (4, 4), (5, 1)] {
        for percent in (0..=100).step_by(5) {
            for seed in 0..seeds {
                let plain = Plain::random(wheels, percent, 1000 * seed + u64::from(percent));
                plain.assert_table(&plain.lock().build_table());
            }
        }
    }
}

#[test]
fn six_wheels() {
    for percent in [5, 60, 89] {
        let plain = Plain::random(6, percent, 6);
        plain.assert_table(&plain.lock().build_table());
    }
}

/// Whole stretches of these tables have no deadend and no detour.
#[test]
fn a_few_deadends_near_the_start_and_far_from_it() {
    let mut random = fastrand::Rng::with_seed(0);
    for wheels in [3, 4, 5, 6].repeat(3) {
        let mut plain = Plain::random(wheels, 0, random.u64(..));
        let near = plain.neighbours(plain.start).into_iter();
        plain.deadends.extend(near.filter(|_| random.bool()));
        let count = plain.count();
        plain.deadends.extend((0..9).map(|_| random.u32(..count)));
        plain.assert_table(&plain.lock().build_table());
    }
}

#[test]
fn every_lock_of_one_wheel() {
    for set in 0..1 << 10 {
        for start in 0..10 {
            let deadends = (0..10).filter(|code| set >> code & 1 == 1).collect();
            let plain = Plain { wheels: 1, start, deadends };
            plain.assert_table(&plain.lock().build_table());
        }
    }
}

#[test]
fn mazes_and_corridors() {
    let mazes = [(Plain::built_in("maze"), 200), (Plain::built_in("long-maze"), 3380)];
    for (plain, most) in mazes.into_iter().chain([(Plain::corridor(5), 6248)]) {
        assert_eq!(plain.solve().into_iter().max(), Some(Some(most)));
        plain.assert_table(&plain.lock().build_table());
    }
}

#[test]
fn entries_widen_exactly_when_a_detour_outgrows_them() {
    let (corridor, mut widths) = (Plain::corridor(4), Vec::new());
    let mut path: Vec<(u32, u32)> = corridor
        .solve()
        .into_iter()
        .zip(0..)
        .filter_map(|(moves, code)| Some((moves?, code)))
        .collect();
    path.sort_unstable();
    let (open, mut most_detour) = (Plain::usual([]).solve(), 0);
    for step in path.windows(2).take(560) {
        let [(moves, code), (_, wall)] = step else { unreachable!() };
        most_detour = most_detour.max(moves - open[*code as usize].unwrap());
        let plain = Plain::usual(corridor.deadends.iter().copied().chain([*wall]));
        let bytes = plain.lock().build_table();
        plain.assert_table(&bytes);
        let needed =
            [2, 4, 8, 16].into_iter().find(|bits| most_detour / 2 + 3 <= 1 << bits).unwrap();
        assert_eq!(bytes.len(), 24 + 1250 * needed, "detour {most_detour}");
        widths.push(needed);
    }
    widths.dedup();
    assert_eq!(widths, [2, 4, 8, 16]);
}

/// Only a corridor of seven wheels or more is long enough.
#[test]
fn entries_of_32_bits() {
    let plain = Plain::corridor(7);
    let bytes = plain.lock().build_table();
    assert_eq!(bytes.len(), 24 + 4 * 10_000_000);
    plain.assert_table(&bytes);
}

#[test]
fn eight_wheels() {
    let walls = Plain { wheels: 8, start: 0, deadends: Vec::new() }.neighbours(55_555_555);
    let plain = Plain { wheels: 8, start: 0, deadends: [walls, vec![10_000_000]].concat() };
    let bytes = plain.lock().build_table();
    assert_eq!(bytes.len(), 25_000_024);
    let table = Table::from_bytes(&bytes).unwrap();
    let answers = ["55555555", "20000000", "50000000", "12345678", "44555555"]
        .map(|target| table.moves(code(target)).unwrap());
    assert_eq!(answers, [None, Some(4), Some(5), Some(24), Some(38)]);
    assert!(table.deadends().eq(plain.lock().deadends()));
    assert_eq!(table.verify(), Ok(()));
    let summary = table.summary().unwrap();
    assert_eq!((summary.max_moves, summary.cut_off), (Some(38), 1));
}

#[test]
fn a_start_that_is_walled_in() {
    assert_eq!(moves(&Plain::usual(Plain::usual([]).neighbours(0)), "0202"), None);
}

#[test]
fn a_target_that_is_walled_in_two_moves_away() {
    let from_target = Plain { start: 5555, ..Plain::usual([]) }.solve();
    let plain = Plain::usual((0..10_000).filter(|&code| from_target[code as usize] == Some(2)));
    assert_eq!((plain.deadends.len(), moves(&plain, "5555")), (32, None));
}

#[test]
fn the_example_with_its_side_roads_closed() {
    let more = (1..=9).flat_map(|first| [201, 101, 102].map(|rest| 1000 * first + rest));
    assert_eq!(
        moves(&Plain::usual(Plain::example().deadends.into_iter().chain(more)), "0202"),
        Some(6)
    );
}

#[test]
fn a_start_that_is_a_deadend() {
    assert_eq!(moves(&Plain::usual([0]), "0000"), None);
    assert_eq!(moves(&Plain::usual(0..10_000), "0000"), None);
}

#[test]
fn every_route_is_legal_and_shortest() {
    for plain in [Plain::example(), Plain::random(3, 55, 1), Plain::random(2, 30, 2)] {
        let mut solver = Solver::new(plain.lock(), None);
        for (target, moves) in (0..).zip(plain.solve()) {
            let route = solver.route(plain.code(target)).unwrap();
            plain.assert_route(
                route.map(|route| route.iter().map(|code| code.index()).collect()),
                target,
                moves,
            );
        }
    }
}

#[test]
fn a_near_target_of_a_large_lock_is_found_from_both_ends() {
    let mut found_without_table = 0;
    for percent in [0, 30, 60, 80, 90] {
        let plain = Plain::random(5, percent, percent.into());
        let (lock, open) = (plain.lock(), plain.solve_open());
        let near = (0..).zip(plain.solve()).filter(|&(code, _)| open[code as usize] <= Some(4));
        for (target, moves) in near {
            let mut solver = Solver::new(lock.clone(), None);
            let route = solver.route(plain.code(target)).unwrap();
            found_without_table += usize::from(solver.table().is_none());
            plain.assert_route(
                route.map(|route| route.iter().map(|code| code.index()).collect()),
                target,
                moves,
            );
        }
    }
    assert!(found_without_table > 3000, "{found_without_table}");
}

#[test]
fn many_targets_of_a_large_lock_cost_one_full_search() {
    let plain = Plain::random(5, 40, 7);
    let mut solver = Solver::new(plain.lock(), None);
    for (target, moves) in (0..).zip(plain.solve()) {
        assert_eq!(solver.moves(plain.code(target)), Ok(moves));
        assert!(target < 1000 || solver.table().is_some());
    }
}
