//! The pipeline against the reader on its own, with blocks of a few bytes and text that misleads a
//! guess at where a record begins.

use std::io::{Seek, Write};
use std::num::NonZero;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use locktable::cli::input::{self, Batch, CaseBatch, List, Note, Rules, Stream, Text};
use locktable::cli::pipeline::{self, Worker};

use crate::invariants::{Reading, read_cases, read_list, rules_for};
use crate::lists::TARGETS;

/// Writes down what is delivered, and checks that each draft is of the batch that it comes with.
struct Clerk<'a, T> {
    delivered: &'a Mutex<T>,
    /// How many of the delivered batches were guessed.
    guessed: &'a AtomicUsize,
}

#[derive(Default)]
struct Draft {
    indices: Vec<u32>,
    is_guess: bool,
}

impl Worker<Batch> for Clerk<'_, Reading> {
    type Draft = Draft;

    fn draft(&mut self, batch: &Batch, mut text: Text<'_>, draft: &mut Draft) {
        // Only the text of a guess has no line numbers.
        *draft = Draft { indices: batch.indices.clone(), is_guess: text.place(0).line.is_none() };
    }

    fn deliver(&mut self, batch: &Batch, text: Text<'_>, draft: &mut Draft) -> Result<()> {
        assert_eq!(draft.indices, batch.indices);
        self.guessed.fetch_add(usize::from(draft.is_guess), Ordering::Relaxed);
        self.delivered.lock().unwrap().add(batch, text);
        Ok(())
    }

    fn note(&mut self, note: Note) {
        self.delivered.lock().unwrap().notes.push(note.to_string());
    }
}

type Cases = (Vec<Result<input::Case, String>>, Vec<String>);

impl Worker<CaseBatch> for Clerk<'_, Cases> {
    type Draft = ();

    fn draft(&mut self, _: &CaseBatch, _: Text<'_>, (): &mut ()) {}

    fn deliver(&mut self, batch: &CaseBatch, _: Text<'_>, (): &mut ()) -> Result<()> {
        let cases =
            batch.cases.iter().map(|case| case.as_ref().cloned().map_err(ToString::to_string));
        self.delivered.lock().unwrap().0.extend(cases);
        Ok(())
    }

    fn note(&mut self, note: Note) {
        self.delivered.lock().unwrap().1.push(note.to_string());
    }
}

fn file(name: &str, text: &[u8], block_len: usize) -> Stream<'static> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text).unwrap();
    file.rewind().unwrap();
    Stream::file(name, file, text.len() as u64).unwrap().with_block_len(block_len)
}

/// What the pipeline delivers, and how many of its batches were guessed.
fn piped(text: &[u8], rules: Rules<'_>, block_len: usize, threads: usize) -> (Reading, usize) {
    let delivered = Mutex::new(Reading::default());
    let guessed = AtomicUsize::new(0);
    let run = || {
        let list = List::new(file("list", text, block_len), rules)?;
        let clerk = || Clerk { delivered: &delivered, guessed: &guessed };
        pipeline::run(list.reader, || NonZero::new(threads).unwrap(), clerk)
    };
    let ending = run().err().map(|error| Err(error.to_string()));
    let mut reading = delivered.into_inner().unwrap();
    reading.codes.extend(ending);
    (reading, guessed.into_inner())
}

pub fn assert_list_as_on_one_thread(text: &[u8]) {
    let appended = ["moves".to_owned()];
    let rules = rules_for(text, &appended);
    let mut random = fastrand::Rng::with_seed(crc32fast::hash(text).into());
    let block_len = random.usize(3..60);
    let (reading, _) = piped(text, rules, block_len, random.usize(1..4));
    assert_eq!(reading, read_list(text, rules), "{rules:?}, blocks of {block_len}");
}

/// An opening, and records in which `$` stands for a code. The first of those is the usual one.
#[rustfmt::skip]
const FORMS: [(&str, &[&str]); 8] = [
    ("set,target,note\n", &["a,$,x\n", "b,$,\"seen\nc,0001,plain\nc,0002,plain\"\n", "c,$,\"\n\"\n", "\n", "#a,b\n", "a,02x2,x\n", "a,$\n"]),
    ("target\n", &["$\n", "\n", "# 0001\n", "02x2\n", "\"$\"\n", "$, $\n"]),
    ("", &["$\n", "$, $ # 0001, 0002\n", "\n", "- $\n", "oops\n"]),
    ("", &["$,", "$ ", "// 0001,0002,0003\n"]),
    ("targets = [", &["\"$\", ", "\"$\",\n", "# 0001, 0002\n", "\"\", "]),
    ("", &["{\"set\":\"a\",\"target\":\"$\"}\n", "{\"set\":7,\"target\":\"$\",\"x\":[{},{\"target\":\"0001\"}]}\n", "{\"target\":\n", "{\"start\":1}\n"]),
    ("[", &["{\"set\":\"a\",\"target\":\"$\"},", "{\"set\":\"},{\",\"target\":\"$\",\"x\":[\n{\"target\":\"0001\"}\n]},\n"]),
    ("[\n", &[" {\n  \"set\": \"a\",\n  \"target\": \"$\"\n },\n", " {\"set\": 1, \"x\": [\n{\"set\": 1, \"target\": \"0001\"}], \"target\": \"$\"},\n"]),
];

/// A text of 300 records, of which about one in `rarity` is any of the `records` but the usual one.
fn text_of(opening: &str, records: &[&str], rarity: u32, random: &mut fastrand::Rng) -> String {
    let mut text = opening.to_owned();
    for at in 0..300 {
        let is_usual = at < 2 || random.u32(..rarity) > 0;
        let record = if is_usual { records[0] } else { random.choice(records).unwrap() };
        text += &record.replace('$', &format!("{:04}", random.u32(..10_000)));
    }
    text.replace('\n', random.choice(["\n", "\r\n", "\r"]).unwrap())
}

#[test]
fn every_form_reads_the_same_in_any_blocks_on_any_threads() {
    let appended = ["moves".to_owned()];
    for (opening, records) in FORMS {
        let mut guessed = 0;
        for seed in 0..60 {
            let mut random = fastrand::Rng::with_seed(seed);
            let text = text_of(opening, records, random.u32(1..40), &mut random);
            let rules =
                Rules { reads_sets: true, appended: &appended[..seed as usize % 2], ..TARGETS };
            let block_len = random.usize(5..300);
            let (reading, count) = piped(text.as_bytes(), rules, block_len, random.usize(1..6));
            assert_eq!(reading, read_list(text.as_bytes(), rules), "seed {seed}: {text:?}");
            guessed += count;
        }
        assert!(guessed > 200, "only {guessed} blocks of {:?} were guessed", records[0]);
    }
}

#[test]
fn cases_read_the_same_in_any_blocks_on_any_threads() {
    let records = [
        "{\"deadends\":[\"$\",\"0001\"],\"target\":\"$\"}\n",
        "{\"deadends\":[],\"x\":[\n{\"deadends\":[],\"target\":\"0001\"}\n],\"target\":\"$\"}\n",
        "{\"deadends\":[\"02x2\"],\"target\":\"$\"}\n",
        "{\"deadends\":[],\"target\":\"$\",\"Start\":\"0001\"}\n",
    ];
    let rules = Rules::bare(4, false);
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = text_of(["", "["][seed as usize % 2], &records, 20, &mut random);
        let stream = file("cases", text.as_bytes(), random.usize(5..300));
        let reader = input::cases(stream, rules.code(0), rules).unwrap();

        let delivered = Mutex::new(Cases::default());
        let guessed = AtomicUsize::new(0);
        let clerk = || Clerk { delivered: &delivered, guessed: &guessed };
        let outcome = pipeline::run(reader, || NonZero::new(3).unwrap(), clerk);
        let mut cases = delivered.into_inner().unwrap();
        cases.0.extend(outcome.err().map(|error| Err(error.to_string())));
        assert_eq!(cases, read_cases(text.as_bytes(), rules), "seed {seed}");
    }
}
