//! What the pipeline delivers of a text, to compare with what the reader gives on its own.

use std::io::{Seek, Write};
use std::num::NonZero;
use std::sync::Mutex;

use anyhow::Result;
use locktable::cli::input::{
    self, Batch, CaseBatch, Items, List, Note, Parser, Reader, Rules, Stream, Subject, Text,
};
use locktable::cli::pipeline::{self, Worker};

use super::{Cases, Reading};

/// How a text is cut, and how many threads work on it.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub block_len: usize,
    pub threads: usize,
}

impl Plan {
    /// One with blocks of a few bytes, which follows from the text.
    pub fn for_text(text: &[u8]) -> Plan {
        let mut random = fastrand::Rng::with_seed(crc32fast::hash(text).into());
        Plan { block_len: random.usize(3..60), threads: random.usize(1..4) }
    }

    pub fn open(self, name: &str, text: &[u8]) -> Stream<'static> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(text).unwrap();
        file.rewind().unwrap();
        Stream::file(name, file, text.len() as u64).unwrap().with_block_len(self.block_len)
    }
}

/// All that has been delivered.
#[derive(Default)]
pub struct Delivered<T> {
    pub content: T,
    /// How many of the batches were guessed, and how many of those have errors.
    pub guesses: usize,
    pub guesses_with_errors: usize,
    pub batches: usize,
}

pub fn pipe_list(text: &[u8], rules: Rules<'_>, plan: Plan) -> Delivered<Reading> {
    let reader = List::new(plan.open("list", text), rules).map(|list| list.reader);
    let (mut delivered, ending) =
        pipe(reader, plan, |reading: &mut Reading, batch: &Batch, text, notes| {
            reading.add(batch, text);
            reading.notes.extend(notes);
            !batch.bad.is_empty()
        });
    delivered.content.codes.extend(ending.map(Err));
    delivered.content.notes.sort();
    delivered
}

pub fn pipe_cases(text: &[u8], rules: Rules<'_>, plan: Plan) -> Delivered<Cases> {
    let reader = input::cases(plan.open("cases", text), Rules { subject: Subject::Cases, ..rules });
    let (mut delivered, ending) =
        pipe(reader, plan, |all: &mut Cases, batch: &CaseBatch, _, notes| {
            all.0.extend(
                batch.cases.iter().map(|case| case.as_ref().cloned().map_err(ToString::to_string)),
            );
            all.1.extend(notes);
            batch.cases.iter().any(Result::is_err)
        });
    delivered.content.0.extend(ending.map(Err));
    delivered.content.1.sort();
    delivered
}

/// Adds a batch with its text and its notes, and tells whether it has errors.
type Add<T, Batch> = fn(&mut T, &Batch, Text<'_>, Vec<String>) -> bool;

/// What is delivered, and the error that ended the text, if one did.
fn pipe<P: Parser, T: Default + Send>(
    reader: Result<Reader<'_, P>, input::Error>,
    plan: Plan,
    add: Add<T, P::Batch>,
) -> (Delivered<T>, Option<String>) {
    let delivered = Mutex::default();
    let threads = || NonZero::new(plan.threads).unwrap();
    let run = |reader| pipeline::run(reader, threads, || Clerk { delivered: &delivered, add });
    let ending = reader.map_err(Into::into).and_then(run).err();
    (delivered.into_inner().unwrap(), ending.map(|error| error.to_string()))
}

/// Writes down what is delivered, and checks that each draft is of the batch that it comes with.
struct Clerk<'a, T, Batch> {
    delivered: &'a Mutex<Delivered<T>>,
    add: Add<T, Batch>,
}

#[derive(Default)]
struct Draft {
    text: Vec<u8>,
    count: usize,
    is_guess: bool,
}

impl<T, Batch: Items> Worker<Batch> for Clerk<'_, T, Batch> {
    type Draft = Draft;

    fn draft(&mut self, batch: &Batch, mut text: Text<'_>, draft: &mut Draft) {
        // Only the text of a guess has no line numbers.
        let is_guess = text.place(text.bytes().len()).line.is_none();
        *draft = Draft { text: text.bytes().to_vec(), count: batch.count(), is_guess };
    }

    fn deliver(
        &mut self,
        batch: &mut Batch,
        text: Text<'_>,
        notes: Vec<Note>,
        draft: &mut Draft,
    ) -> Result<()> {
        assert!(draft.text == text.bytes() && draft.count == batch.count());
        assert!(notes.is_sorted_by_key(Note::line));
        let mut delivered = self.delivered.lock().unwrap();
        let notes = notes.iter().map(Note::to_string).collect();
        let has_errors = (self.add)(&mut delivered.content, batch, text, notes);
        delivered.batches += 1;
        delivered.guesses += usize::from(draft.is_guess);
        delivered.guesses_with_errors += usize::from(draft.is_guess && has_errors);
        Ok(())
    }
}
