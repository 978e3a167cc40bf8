//! The fast paths take nearly all of what a CSV or JSON library writes, however long or wide its rows are.
//! One that gives up is still right, so only a count can tell.

use std::collections::BTreeSet;
use std::io::{self, Read};

use anyhow::Result;
use csv::{QuoteStyle, Terminator, WriterBuilder};
use fastrand::Rng;
use locktable::cli::input::{Batch, List, NamedSet, Rules, Sets, Stream, Subject};
use serde_json::{Value, json};

use crate::invariants::threads::{Plan, pipe_list};
use crate::lists::TARGETS;

/// A table has about so many bytes, which is a dozen blocks.
const TABLE_LEN: usize = 1_500_000;
const FEWEST_ROWS: usize = 30;
const LONGEST_CELL: usize = 50_000;
const MOST_COLUMNS: usize = 5000;
const PLAN: Plan = Plan { block_len: 128 * 1024, threads: 2 };

/// A cell of text is made of a few of these.
const PIECES: [&str; 14] = [
    "door",
    " sticks",
    "Größe",
    " ",
    ",",
    ";",
    "\t",
    "\n",
    "\r\n",
    "\"",
    "\"the key\"",
    "\\",
    "{}",
    " no. 12",
];

#[derive(Clone)]
enum Column {
    Codes,
    Sets,
    Blank,
    Numbers,
    /// Dates, phone numbers and the like, which begin as a code does.
    Fixed(&'static str),
    Text {
        pieces: Vec<&'static str>,
        longest: usize,
    },
}

struct Table {
    names: Vec<String>,
    rows: Vec<Vec<String>>,
    /// The set and the code of each row. A table of one column has no sets.
    codes: Vec<(String, u32)>,
}

/// A number from 1 to `most`, with as many small ones as large ones.
fn of_any_size(most: usize, random: &mut Rng) -> usize {
    match random.u8(..5) {
        0 => most,
        _ => (most as f64).powf(random.f64()) as usize,
    }
}

impl Column {
    fn random(longest: usize, blank_share: f64, random: &mut Rng) -> Column {
        match random.u8(..4) {
            _ if random.f64() < blank_share => Column::Blank,
            0 => Column::Numbers,
            1 => Column::Fixed(
                random.choice(["2026-05-01", "0113 496 0000", "09:30", "12.5"]).unwrap(),
            ),
            _ => Column::Text { pieces: random.choose_multiple(PIECES, 5), longest },
        }
    }

    fn cell(&self, (set, code): &(String, u32), random: &mut Rng) -> String {
        match self {
            Column::Codes => format!("{code:04}"),
            Column::Sets => set.clone(),
            Column::Blank => String::new(),
            Column::Numbers => random.u32(1..100_000).to_string(),
            Column::Fixed(text) => (*text).to_owned(),
            Column::Text { pieces, longest } => {
                let (mut text, len) = (String::new(), random.usize(..=*longest));
                while text.len() < len {
                    text += random.choice(pieces).unwrap();
                }
                text
            }
        }
    }
}

impl Table {
    /// The codes stand under `code`, so it can be read as targets and as sets.
    fn random(random: &mut Rng) -> Table {
        let width = of_any_size(MOST_COLUMNS, random);
        let longest = of_any_size(LONGEST_CELL.min(2 * LONGEST_CELL / width), random);
        let blank_share = random.choice([0.0, 0.3, 0.95]).unwrap();
        let others = (2..width).map(|_| Column::random(longest, blank_share, random));
        let mut columns =
            Vec::from_iter([Column::Codes, Column::Sets].into_iter().chain(others).take(width));
        if width > 2 && random.bool() {
            let pieces = random.choose_multiple(PIECES, 5);
            let longest = random.choice([300, 5000, LONGEST_CELL]).unwrap();
            columns[2] = Column::Text { pieces, longest };
        }
        if random.bool() {
            random.shuffle(&mut columns);
        }
        let name = |(at, column): (usize, &Column)| match column {
            Column::Codes => "code".to_owned(),
            Column::Sets => "set".to_owned(),
            Column::Blank => String::new(),
            _ => format!("field {at}"),
        };
        let names = columns.iter().enumerate().map(name).collect();

        let (mut table, mut len) = (Table { names, rows: Vec::new(), codes: Vec::new() }, 0);
        while len < TABLE_LEN || table.rows.len() < FEWEST_ROWS {
            let code = (format!("site {}", random.u8(..20)), random.u32(..10_000));
            let row = Vec::from_iter(columns.iter().map(|column| column.cell(&code, random)));
            len += row.iter().map(|cell| cell.len() + 4).sum::<usize>();
            table.rows.push(row);
            table.codes.push(code);
        }
        table
    }

    fn as_csv(&self, random: &mut Rng) -> Vec<u8> {
        let mut writer = WriterBuilder::new()
            .delimiter(*random.choice(b",;\t").unwrap())
            .quote_style(random.choice([QuoteStyle::Necessary, QuoteStyle::Always]).unwrap())
            .terminator(random.choice([Terminator::CRLF, Terminator::Any(b'\n')]).unwrap())
            .from_writer(Vec::new());
        [&self.names]
            .into_iter()
            .chain(&self.rows)
            .for_each(|row| writer.write_record(row).unwrap());
        writer.into_inner().unwrap()
    }

    fn as_json(&self, random: &mut Rng) -> Vec<u8> {
        let is_nested = random.u8(..4) == 0;
        let member = |(at, (name, cell)): (usize, (&String, &String))| match (
            &**name,
            cell.parse::<u32>(),
        ) {
            ("code" | "set", _) => (name.clone(), json!(cell)),
            ("", _) => (format!("blank {at}"), Value::Null),
            (_, Ok(number)) if is_nested => (name.clone(), json!([{"size": number}, {"size": 7}])),
            (_, Ok(number)) => (name.clone(), json!(number)),
            _ => (name.clone(), json!(cell)),
        };
        let record =
            |row| Value::Object(self.names.iter().zip(row).enumerate().map(member).collect());
        let records = Vec::from_iter(self.rows.iter().map(record));
        match random.u8(..4) {
            0 => serde_json::to_vec(&records).unwrap(),
            1 => serde_json::to_vec_pretty(&records).unwrap(),
            _ => String::from_iter(records.iter().map(|record| format!("{record}\n"))).into_bytes(),
        }
    }
}

/// Gives at most as much at a time as a pipe holds.
struct Pipe<'a>(&'a [u8]);

impl Read for Pipe<'_> {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let len = space.len().min(64 * 1024);
        self.0.read(&mut space[..len])
    }
}

/// How many of the rows are read slowly as targets.
fn slow_targets(table: &Table, stream: Stream<'_>, rules: Rules<'_>) -> Result<usize> {
    let mut list = List::new(stream, rules)?;
    let (mut batch, mut codes, mut slow) = (Batch::default(), Vec::new(), 0);
    while list.reader.read(&mut batch)? {
        if let Some(bad) = batch.bad.pop() {
            return Err(bad.error.into());
        }
        codes.extend(&batch.indices);
        slow += batch.slow_records;
    }
    assert!(table.codes.iter().map(|&(_, code)| code).eq::<Vec<u32>>(codes));
    Ok(slow)
}

/// The same as sets.
fn slow_sets(table: &Table, stream: Stream<'_>, rules: Rules<'_>) -> Result<usize> {
    let mut sets = Sets::new(stream, Rules { subject: Subject::Sets, ..rules })?;
    let (mut found, mut expected) = (BTreeSet::new(), BTreeSet::new());
    for named in sets.by_ref() {
        let NamedSet { name, set, .. } = named?;
        let name = name.unwrap().as_bytes().to_vec();
        found.extend(set.deadends.into_iter().map(|code| (name.clone(), code)));
    }
    expected.extend(table.codes.iter().map(|(set, code)| (set.as_bytes().to_vec(), *code)));
    assert!(found == expected);
    Ok(sets.slow_records())
}

/// What `read` gives by default. A cell may hold lines that look like rows, and then it follows the message.
fn by_default_or_trusting(read: impl Fn(Rules<'_>) -> Result<usize>) -> usize {
    read(TARGETS).unwrap_or_else(|error| {
        assert!(error.to_string().contains("--trust-quotes"), "{error}");
        read(Rules { trust_quotes: true, ..TARGETS }).unwrap()
    })
}

/// Holds the tables of some seeds to the rule, as `write` writes them.
fn assert_no_cliff(write: fn(&Table, &mut Rng) -> Vec<u8>) {
    let (mut cliffs, mut widest, mut longest) = (Vec::new(), 0, 0);
    for seed in 0..30 {
        let random = &mut Rng::with_seed(seed);
        let table = Table::random(random);
        let text = &write(&table, random)[..];
        let (rows, width) = (table.rows.len(), table.names.len());
        widest = widest.max(width);
        longest = table.rows.iter().flatten().map(String::len).fold(longest, usize::max);

        let pipe = || Stream::new("x", Pipe(text));
        let mut slow =
            vec![("targets", by_default_or_trusting(|rules| slow_targets(&table, pipe(), rules)))];
        if width > 1 {
            let padded = |rules: Rules<'_>| {
                slow_sets(&table, PLAN.open("x", text), Rules { pad: true, ..rules })
            };
            slow.push(("sets", by_default_or_trusting(|rules| slow_sets(&table, pipe(), rules))));
            slow.push(("padded sets in a file", by_default_or_trusting(padded)));
        }
        // The first record picks the keys, and a short one may be shared by two reads.
        for (what, slow) in slow.into_iter().filter(|&(_, slow)| slow > 1 + rows / 50) {
            cliffs.push(format!(
                "seed {seed}, {what}: {slow} of {rows} rows of {width} cells were slow"
            ));
        }

        // A block must hold the end of a row to be parsed on another thread.
        let piped = pipe_list(text, Rules { trust_quotes: true, ..TARGETS }, PLAN);
        assert!(piped.content.codes.iter().flatten().eq(table.codes.iter().map(|(_, code)| code)));
        let (batches, guesses) = (piped.batches, piped.guesses);
        if text.len() / rows < PLAN.block_len / 3 && batches - guesses > 5 + batches / 10 {
            cliffs.push(format!(
                "seed {seed}: only {guesses} of {batches} blocks of {width} cells were guessed"
            ));
        }
    }
    assert!(cliffs.is_empty(), "{}", cliffs.join("\n"));
    assert!(widest == MOST_COLUMNS && longest > LONGEST_CELL * 9 / 10, "{widest} and {longest}");
}

#[test]
fn nearly_all_rows_of_any_table_take_the_fast_path() {
    assert_no_cliff(Table::as_csv);
}

#[test]
fn nearly_all_of_any_records_take_the_fast_path() {
    assert_no_cliff(Table::as_json);
}
