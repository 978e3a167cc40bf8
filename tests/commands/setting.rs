//! Setting a problem: `locktable maze` and `locktable cases`.

mod wrong;

use std::collections::BTreeSet;
use std::fs;

use serde::Deserialize;

use crate::reference::Plain;
use crate::sandbox::Sandbox;

#[derive(Debug)]
struct Case {
    kind: String,
    deadends: Vec<u32>,
    target: u32,
    moves: i64,
}

fn number(code: &str, wheels: usize) -> u32 {
    assert_eq!(code.len(), wheels, "{code}");
    code.parse().unwrap()
}

fn cases(flags: &str) -> Vec<Case> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Line {
        kind: String,
        deadends: Vec<String>,
        target: String,
        moves: i64,
    }
    let text = Sandbox::new().out(&format!("locktable cases {flags}"));
    let lines = text.lines().map(|line| serde_json::from_str::<Line>(line).unwrap());
    lines
        .map(|line| Case {
            kind: line.kind,
            deadends: line.deadends.iter().map(|code| number(code, 4)).collect(),
            target: number(&line.target, 4),
            moves: line.moves,
        })
        .collect()
}

/// A maze's deadends, and the moves to its farthest code.
fn maze(start: &str, max_deadends: u32, seed: u64) -> (Vec<u32>, u32) {
    let wheels = start.len();
    let text = Sandbox::new().out(&format!(
        "locktable maze --wheels {wheels} --start {start} --max-deadends {max_deadends} --seed {seed}"
    ));
    let plain = Plain {
        wheels,
        start: number(start, wheels),
        deadends: text.lines().map(|code| number(code, wheels)).collect(),
    };
    assert!(plain.deadends.len() <= max_deadends as usize);
    let farthest = plain.solve().into_iter().flatten().max().unwrap();
    (plain.deadends, farthest)
}

#[test]
fn usual_mazes_are_long_and_differ() {
    let mazes = [0, u64::MAX].map(|seed| maze("0000", 500, seed));
    assert!(mazes.iter().all(|&(_, moves)| moves >= 190), "{mazes:?}");
    assert_ne!(mazes[0].0, mazes[1].0);
}

#[test]
fn a_maze_fits_any_lock_and_any_number_of_deadends() {
    // With no deadends, the farthest code is 5 moves away for each wheel.
    for (start, max_deadends, least) in [
        ("7", 0, 5),
        ("7", 1, 8),
        ("7", u32::MAX, 8),
        ("09", u32::MAX, 50),
        ("528", 100, 60),
        ("0000", 0, 20),
        ("9050", 7, 21),
        ("12345", 60, 30),
    ] {
        let (_, moves) = maze(start, max_deadends, 1);
        assert!(moves >= least, "{start}, {max_deadends}: {moves} moves");
    }
}

#[test]
fn cases_are_right_and_within_the_constraints() {
    for (seed, most) in [500, 499, 357, 100, 12, 8, 7, 2, 1].into_iter().enumerate() {
        let cases = cases(&format!("--seed {seed} --count 60 --max-deadends {most}"));
        assert_eq!(cases.len(), 60);
        assert_eq!(cases.iter().map(|case| case.deadends.len()).max(), Some(most));
        for case in cases {
            assert!(!case.deadends.is_empty() && !case.deadends.contains(&case.target), "{case:?}");
            let moves = Plain::usual(case.deadends.clone()).solve()[case.target as usize];
            assert_eq!(case.moves, moves.map_or(-1, i64::from), "{case:?}");
        }
    }
}

#[test]
fn every_wrong_solution_fails_and_the_right_ones_pass() {
    let solutions = wrong::all();
    for seed in 0..4 {
        let cases = cases(&format!("--seed {seed}"));
        let passes = |solution: &dyn Fn(&[u32], u32) -> i64| {
            cases.iter().all(|case| solution(&case.deadends, case.target) == case.moves)
        };
        // The wrong ones are made of these, so it is their mistakes that fail.
        assert!(passes(&wrong::right));
        assert!(passes(&|dead, target| wrong::two_ended(dead, target, None)));
        for (name, solution) in &solutions {
            assert!(!passes(solution), "seed {seed} misses: {name}");
        }
    }
}

#[test]
fn every_deadend_of_a_maze_case_matters() {
    let cases = cases("--max-deadends 150");
    let mazes: Vec<&Case> = cases.iter().filter(|case| case.kind == "maze").collect();
    assert!(mazes.len() >= 2);
    for case in mazes {
        for at in 0..case.deadends.len() {
            let mut fewer = case.deadends.clone();
            fewer.remove(at);
            assert!(wrong::right(&fewer, case.target) < case.moves, "{at} of {case:?}");
        }
    }
}

#[test]
fn the_manual_lists_each_kind_with_its_share_of_a_suite() {
    let (cases, page) = (cases(""), fs::read_to_string("docs/setting.md").unwrap());
    let kinds: BTreeSet<&str> = cases.iter().map(|case| case.kind.as_str()).collect();
    assert_eq!(kinds.len(), page.matches("\n| `").count());
    for kind in kinds {
        let count = cases.iter().filter(|case| case.kind == kind).count();
        assert!(page.contains(&format!("\n| `{kind}` | {count} |")), "{count} of {kind}");
    }
}

#[test]
fn an_endless_suite_streams_and_lockquery_reads_it() {
    let sandbox = Sandbox::new();
    sandbox.out(&format!("locktable cases --count {} | head -n 20 > suite.jsonl", u64::MAX));
    let moves: String =
        cases("--count 20").iter().map(|case| format!("{}\n", case.moves)).collect();
    assert_eq!(sandbox.out("lockquery --cases suite.jsonl"), moves);
    assert_eq!(sandbox.out("locktable cases --count 0"), "");
}

/// A better generator may change these. Another machine or another version of a dependency may not.
#[test]
fn a_seed_gives_the_same_output_everywhere() {
    let checksum = |line| crc32fast::hash(Sandbox::new().out(line).as_bytes());
    assert_eq!(checksum("locktable maze --seed 7 --max-deadends 60"), 0x13dacc59);
    assert_eq!(checksum("locktable cases --seed 7"), 0x4e77bfdd);
    assert_ne!(checksum("locktable cases --seed 8"), 0x4e77bfdd);
}

#[test]
fn a_flag_out_of_range_is_named() {
    for (arguments, message) in [
        ("maze --wheels 0", "1..=5"),
        ("maze --wheels 6", "1..=5"),
        ("maze --start 528", "--start 528 is not a code of 4 digits"),
        ("maze --start 12x4", "'x' is not a digit"),
        ("maze --max-deadends 4294967296", "--max-deadends"),
        ("cases --max-deadends 0", "1..=500"),
        ("cases --max-deadends 501", "1..=500"),
        ("cases --seed x", "--seed"),
    ] {
        assert_eq!(Sandbox::new().says(&format!("locktable {arguments}"), 2, message), "");
    }
}
