//! `locktable cases`: a test suite for solutions of the puzzle.

mod draw;
mod kinds;
mod puzzle;

use anyhow::Result;
use locktable::Code;
use locktable::cli::files;
use serde::Serialize;

use self::draw::Draw;
use self::puzzle::Puzzle;

/// The puzzle's own limit.
const MAX_DEADENDS: u16 = 500;

/// Print test cases that catch wrong solutions, with their answers, as JSON Lines
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  locktable cases --seed 7 > suite.jsonl
  lockquery --cases suite.jsonl")]
pub struct Args {
    /// The number of cases
    #[arg(long, value_name = "N", default_value_t = 50)]
    count: u64,

    /// The most deadends in a case, 1 to 500. Kinds that need more are left out
    #[arg(long, value_name = "N", default_value_t = MAX_DEADENDS)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_DEADENDS)))]
    max_deadends: u16,

    /// Another seed gives other cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Serialize)]
struct Case {
    kind: &'static str,
    deadends: Vec<String>,
    target: String,
    moves: i64,
}

pub fn run(args: &Args) -> Result<()> {
    let mut draw = Draw::new(args.seed, args.max_deadends.into());
    let mut left = args.count;
    for (kind, variant) in kinds::in_turn() {
        if left == 0 {
            break;
        }
        let puzzle = (kind.make)(&mut draw, variant)?;
        if (1..=draw.max_deadends).contains(&puzzle.deadends.len()) {
            print(kind.name, &puzzle)?;
            left -= 1;
        }
    }
    Ok(())
}

fn print(kind: &'static str, puzzle: &Puzzle) -> Result<()> {
    let case = Case {
        kind,
        deadends: puzzle.deadends.iter().map(Code::to_string).collect(),
        target: puzzle.target.to_string(),
        moves: puzzle.moves()?.map_or(-1, i64::from),
    };
    files::print((serde_json::to_string(&case)? + "\n").as_bytes())
}
