//! `locktable maze`: deadends that put some code far from the start.

pub mod corridor;

use anyhow::{Result, bail};
use fastrand::Rng;
use locktable::Code;
use locktable::cli::command::Refusal;
use locktable::cli::files;

/// Each step copies a lock, and a lock of six wheels has room for 200,000 steps.
const MAX_WHEELS: i64 = 5;

/// How many corridors grow side by side, for 500 deadends on four wheels.
const USUAL_WIDTH: u64 = 1_500;

/// With fewer, they all soon run into blind alleys.
const MIN_WIDTH: u64 = 32;

/// Print deadends that put some code as many moves away as can be found
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  locktable maze --seed 7 > maze.txt
  locktable maze | locktable build - -o - | locktable info -")]
pub struct Args {
    /// The most deadends to use
    #[arg(long, value_name = "N", default_value_t = 500)]
    max_deadends: u32,

    /// Another seed gives another maze
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The number of wheels, 1 to 5
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_WHEELS))]
    wheels: u8,

    /// The code that moves are counted from [default: all zeros]
    #[arg(long, value_name = "CODE")]
    start: Option<Code>,
}

pub fn run(args: &Args) -> Result<()> {
    let wheels = usize::from(args.wheels);
    let start = args.start.unwrap_or(Code::from_index(0, wheels)?);
    if start.wheels() != wheels {
        bail!(Refusal::Usage(format!(
            "--start {start} is not a code of {wheels} digits; --wheels takes 1 to {MAX_WHEELS}"
        )));
    }
    let width = width(args.wheels, args.max_deadends);
    let mut random = Rng::with_seed(args.seed);
    let (lock, _) = corridor::longest(start, args.max_deadends, width, &mut random)?;
    let lines: String = lock.deadends().map(|code| format!("{code}\n")).collect();
    files::print(lines.as_bytes())
}

/// Narrows the search for a larger maze, so that it takes about as long as the usual one.
fn width(wheels: u8, max_deadends: u32) -> usize {
    // A step costs a copy of the lock, and other work worth about a copy of 20,000 codes.
    let cost = |codes: u64, deadends: u64| (codes + 20_000) * deadends.clamp(1, codes);
    let width =
        USUAL_WIDTH * cost(10_000, 500) / cost(10_u64.pow(wheels.into()), max_deadends.into());
    width.clamp(MIN_WIDTH, USUAL_WIDTH) as usize
}
