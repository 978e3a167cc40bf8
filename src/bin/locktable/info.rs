use std::path::PathBuf;

use anyhow::{Context, Result};
use locktable::cli::files::{self, TableFile};
use locktable::{Code, Summary};

/// One for each number of moves on eight wheels with no detours, and it fits a screen.
const MAX_BARS: usize = 45;
const BAR_WIDTH: u64 = 50;

/// Say what a table holds: counts, the hardest codes, and a histogram of moves
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  locktable info lock.lkt
  locktable info lock.lkt --json | jq .farthest")]
pub struct Args {
    /// The table, or - for standard input
    table: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let file = TableFile::open(&args.table)?;
    let summary = file
        .table()?
        .summary()
        .with_context(|| file.name().to_owned())?;
    let text = match args.json {
        true => format!("{}\n", json(&summary)),
        false => facts(&summary) + &histogram(&summary.histogram),
    };
    files::print(text.as_bytes())
}

fn texts(codes: &[Code]) -> Vec<String> {
    codes.iter().map(Code::to_string).collect()
}

fn json(summary: &Summary) -> serde_json::Value {
    serde_json::json!({
        "format_version": summary.format_version,
        "bytes": summary.bytes,
        "entry_bits": summary.entry_bits,
        "wheels": summary.wheels,
        "start": summary.start.to_string(),
        "deadends": summary.deadends,
        "reachable": summary.reachable,
        "cut_off": summary.cut_off,
        "max_moves": summary.max_moves,
        "max_detour": summary.max_detour,
        "farthest": texts(&summary.farthest),
        "most_detoured": texts(&summary.most_detoured),
        "histogram": summary.histogram,
    })
}

fn facts(summary: &Summary) -> String {
    let Summary {
        format_version,
        bytes,
        entry_bits,
        ..
    } = summary;
    let record = |value: Option<u32>, unit: &str, codes: &[Code]| match value {
        None => "none: the start is a deadend".to_owned(),
        Some(_) if codes.is_empty() => "none".to_owned(),
        Some(value) => format!("{value} {unit}: {}", texts(codes).join(" ")),
    };
    let facts = [
        (
            "table",
            format!("{bytes} bytes, {entry_bits} bits a code, format version {format_version}"),
        ),
        ("wheels", summary.wheels.to_string()),
        ("start", summary.start.to_string()),
        ("deadends", summary.deadends.to_string()),
        ("reachable", summary.reachable.to_string()),
        ("cut off", summary.cut_off.to_string()),
        (
            "farthest",
            record(summary.max_moves, "moves", &summary.farthest),
        ),
        (
            "most detoured",
            record(summary.max_detour, "extra moves", &summary.most_detoured),
        ),
    ];
    facts
        .iter()
        .map(|(name, value)| format!("{name:<15}{value}\n"))
        .collect()
}

fn histogram(counts: &[u32]) -> String {
    if counts.is_empty() {
        return String::new();
    }
    let step = counts.len().div_ceil(MAX_BARS);
    let bars: Vec<u64> = counts
        .chunks(step)
        .map(|bar| bar.iter().sum::<u32>().into())
        .collect();
    let longest = bars.iter().copied().max().unwrap_or(1);

    let mut text = format!("\n{:>13} {:>9}\n", "moves", "codes");
    for (first, codes) in (0..).step_by(step).zip(bars) {
        let moves = match counts.len().min(first + step) - 1 {
            last if last == first => first.to_string(),
            last => format!("{first}-{last}"),
        };
        let bar = "#".repeat((codes * BAR_WIDTH).div_ceil(longest) as usize);
        text += &format!("{moves:>13} {codes:>9}  {bar}\n");
    }
    text
}
