//! Every figure in `docs/performance.md`, each beside its peers in the same run.
//!
//! `cargo bench` runs them all, and `cargo bench -- NAME...` some.

mod arena;
mod commands;
mod cores;
mod folder;
mod layouts;
mod library;
#[path = "../../tests/support/locks.rs"]
mod locks;
mod peers;
mod race;
#[allow(dead_code)]
#[path = "../../tests/support/reference.rs"]
mod reference;

use locktable::{Code, Lock};

const BENCHMARKS: &[(&str, fn())] = &[
    ("ordinary", library::ordinary_sets),
    ("dense", library::dense_sets),
    ("mazes", library::mazes),
    ("look-ups", library::look_ups),
    ("wheels", library::wheels),
    ("corridors", library::corridors),
    ("eight", library::eight_wheels),
    ("first-answer", library::table_or_search),
    ("scipy", commands::scipy),
    ("targets", commands::targets),
    ("lists", layouts::lists),
    ("rows", layouts::rows),
    ("untidy", layouts::untidy_rows),
    ("exported", layouts::exported_rows),
    ("mails", layouts::mails),
    ("routes", layouts::routes),
    ("many-routes", layouts::many_routes),
    ("records", layouts::records),
    ("wide", layouts::wide),
    ("sets", layouts::many_sets),
    ("reading-sets", layouts::reading_sets),
    ("long-names", layouts::long_names),
    ("cores", cores::two_cores),
    ("copy", cores::to_a_file),
    ("cases", layouts::cases),
    ("whole-tables", commands::whole_tables),
    ("store", commands::store),
];

fn main() {
    let (flags, names): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return;
    }
    let known: Vec<&str> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    assert!(names.iter().all(|name| known.contains(&name.as_str())), "choose from {known:?}");
    for (name, benchmark) in BENCHMARKS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            benchmark();
        }
    }
}

/// A lock with `count` random deadends, none of them the start.
fn scattered(wheels: usize, count: usize, seed: usize) -> Lock {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    let mut lock = Lock::new(Code::from_index(0, wheels).unwrap());
    while (lock.deadend_count() as usize) < count {
        let index = random.u32(1..10_u32.pow(wheels as u32));
        lock.add_deadend(Code::from_index(index, wheels).unwrap()).unwrap();
    }
    lock
}
