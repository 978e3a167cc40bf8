//! Timing rivals in turns, so that noise hits them alike, and printing how they compare.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// A race goes on until it has had both its rounds and its least time, or its most time.
const ROUNDS: usize = 10;
const MIN_TIME: Duration = Duration::from_secs(2);
const MAX_TIME: Duration = Duration::from_secs(25);

pub struct Runner<'a> {
    name: String,
    /// How many times one call does the work that is being compared.
    repeats: usize,
    run: Box<dyn FnMut() + 'a>,
}

pub fn runner<'a, T>(name: &str, repeats: usize, mut run: impl FnMut() -> T + 'a) -> Runner<'a> {
    Runner { name: name.to_owned(), repeats, run: Box::new(move || drop(black_box(run()))) }
}

/// Prints the least time of each runner, and its ratio to that of the first.
pub fn race<const N: usize>(title: &str, mut runners: [Runner<'_>; N]) {
    let times = best_times(&mut runners);
    report(title, runners.iter().map(|runner| runner.name.as_str()).zip(times));
}

pub fn best_times<const N: usize>(runners: &mut [Runner<'_>; N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    let (began, mut rounds) = (Instant::now(), 0);
    while began.elapsed() < if rounds < ROUNDS { MAX_TIME } else { MIN_TIME } {
        for (runner, best) in runners.iter_mut().zip(&mut best) {
            let began = Instant::now();
            (runner.run)();
            *best = best.min(began.elapsed().as_secs_f64() / runner.repeats as f64);
        }
        rounds += 1;
    }
    best
}

/// Prints times in seconds, each with its ratio to the first.
pub fn report<'a>(title: &str, times: impl IntoIterator<Item = (&'a str, f64)>) {
    println!("\n{title}");
    let mut first = None;
    for (name, seconds) in times {
        let (scale, unit) = match seconds {
            ..1e-6 => (1e9, "ns"),
            ..1e-3 => (1e6, "µs"),
            _ => (1e3, "ms"),
        };
        let ratio = seconds / *first.get_or_insert(seconds);
        println!("  {name:<36} {:>9.2} {unit} {ratio:>9.2}x", seconds * scale);
    }
}
