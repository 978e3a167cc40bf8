use std::path::PathBuf;

use anyhow::Result;
use locktable::cli::command;
use locktable::cli::console::Progress;
use locktable::cli::files::{self, TableFile};
use locktable::cli::shared::escape;
use locktable::{Code, Summary};
use serde::Serializer;
use serde_json::json;

use crate::tables;

/// One for each number of moves on eight wheels with no detours, and it fits a screen.
const MAX_BARS: usize = 45;
const BAR_WIDTH: u64 = 50;

/// Say what a table holds: counts, the hardest codes, and a histogram of moves
#[derive(clap::Args)]
#[command(after_help = "\
Given several tables or a folder, it prints a line for each table.

Examples:
  locktable info lock.lkt
  locktable info lock.lkt --json | jq .farthest
  locktable info tables")]
pub struct Args {
    /// Tables, folders of .lkt files, or - for standard input
    #[arg(required = true, value_name = "TABLE")]
    tables: Vec<PathBuf>,

    /// Print a JSON object for each table
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    command::share_stdin(args.tables.iter().map(PathBuf::as_path))?;
    let summarise = |file: &TableFile| {
        let _progress = Progress::new("counting", None);
        tables::examine(file, |table| table.summary())
    };
    let Some(path) = tables::only(&args.tables) else {
        return tables::report(&args.tables, summarise, |summaries| match args.json {
            true => summaries.iter().map(|(path, summary)| json(Some(path), summary)).collect(),
            false => Ok(lines(summaries)),
        });
    };
    let summary = summarise(&TableFile::open(path)?)?;
    let text = match args.json {
        true => json(None, &summary)?,
        false => facts(&summary) + &histogram(&summary.histogram),
    };
    files::print(text.as_bytes())
}

fn texts(codes: &[Code]) -> Vec<String> {
    codes.iter().map(Code::to_string).collect()
}

/// One object on a line.
fn json(path: Option<&str>, summary: &Summary) -> Result<String> {
    // `serde_json::Map` would sort the keys.
    let fields = [
        ("format_version", json!(summary.format_version)),
        ("bytes", json!(summary.bytes)),
        ("entry_bits", json!(summary.entry_bits)),
        ("wheels", json!(summary.wheels)),
        ("start", json!(summary.start.to_string())),
        ("deadends", json!(summary.deadends)),
        ("reachable", json!(summary.reachable)),
        ("cut_off", json!(summary.cut_off)),
        ("max_moves", json!(summary.max_moves)),
        ("max_detour", json!(summary.max_detour)),
        ("farthest", json!(texts(&summary.farthest))),
        ("most_detoured", json!(texts(&summary.most_detoured))),
        ("histogram", json!(summary.histogram)),
    ];
    let path = path.map(|path| ("path", json!(path)));
    let mut line = Vec::new();
    serde_json::Serializer::new(&mut line).collect_map(path.into_iter().chain(fields))?;
    Ok(String::from_utf8(line)? + "\n")
}

/// A line for each table, with the numbers in columns.
fn lines(summaries: &[(String, Summary)]) -> String {
    let cells = |(path, summary): &(String, Summary)| {
        let most = summary.max_moves.map_or("-".into(), |most| most.to_string());
        [
            escape(path) + ":",
            summary.start.to_string(),
            summary.deadends.to_string(),
            summary.reachable.to_string(),
            summary.cut_off.to_string(),
            most,
        ]
    };
    let rows: Vec<[String; 6]> = summaries.iter().map(cells).collect();
    let widths: [usize; 6] = std::array::from_fn(|column| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.max().unwrap_or(0)
    });
    let labels = ["start", "deadends", "reachable", "cut off", "most moves"];
    let mut text = String::new();
    for [path, values @ ..] in &rows {
        text += &format!("{path:<0$}", widths[0]);
        for ((label, value), width) in labels.iter().zip(values).zip(&widths[1..]) {
            text += &format!("  {label} {value:>width$}");
        }
        text += "\n";
    }
    text
}

fn facts(summary: &Summary) -> String {
    let Summary { format_version, bytes, entry_bits, .. } = summary;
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
        ("farthest", record(summary.max_moves, "moves", &summary.farthest)),
        ("most detoured", record(summary.max_detour, "extra moves", &summary.most_detoured)),
    ];
    facts.iter().map(|(name, value)| format!("{name:<15}{value}\n")).collect()
}

fn histogram(counts: &[u32]) -> String {
    if counts.is_empty() {
        return String::new();
    }
    let step = counts.len().div_ceil(MAX_BARS);
    let bars: Vec<u64> = counts.chunks(step).map(|bar| bar.iter().sum::<u32>().into()).collect();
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
