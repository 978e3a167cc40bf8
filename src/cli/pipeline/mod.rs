//! Working through a text on any number of threads, with the outcome that one thread would have.
//!
//! ```text
//! on any thread, in any order              one block at a time, in order
//! read a block -> guess -> draft    |    confirm, or else parse and draft again -> deliver
//! ```
//!
//! `input/scout.rs` explains the guesses, and `schedule` gives the threads their work. A pipe, or
//! any other text that can't be cut, is a single block about which nothing is guessed.

mod schedule;

use std::num::NonZero;

use anyhow::Result;

use super::console::Progress;
use super::input::{Block, Items, Note, Parser, Reader, Scout, Text};

/// With fewer blocks than this for each, more threads don't repay their start.
const BLOCKS_A_THREAD: u64 = 4;
/// A pipe that has brought this many bytes is a long job rather than a conversation.
const LONG_PIPE: u64 = 16 << 20;

/// What one thread does with batches. A draft may be delivered by another worker than began it.
pub trait Worker<Batch> {
    type Draft: Default + Send;

    /// What a terminal calls the work.
    const ACTIVITY: &'static str = "answering";

    /// Begins the draft afresh, and works on the batch for as long as that leaves no trace. The
    /// batch may be a wrong guess, and the ones before it may not have been delivered.
    fn draft(&mut self, batch: &Batch, text: Text<'_>, draft: &mut Self::Draft);

    /// Finishes the draft and writes it, with the `notes` on its text, which are in the order of their
    /// lines. All batches before this one have been delivered. It is empty if there are only notes.
    /// What it holds may be taken, as it is cleared next.
    fn deliver(
        &mut self,
        batch: &mut Batch,
        text: Text<'_>,
        notes: Vec<Note>,
        draft: &mut Self::Draft,
    ) -> Result<()>;
}

/// Has every batch of the reader delivered, and stops at the first error. `most_threads` is only
/// asked if the text is long.
pub fn run<P: Parser, W: Worker<P::Batch>>(
    reader: Reader<'_, P>,
    most_threads: impl FnOnce() -> NonZero<usize>,
    new_worker: impl Fn() -> W + Sync,
) -> Result<()> {
    let scout = Scout::new(&reader);
    let blocks = scout.as_ref().map_or(1, Scout::block_count);
    let threads = match blocks / BLOCKS_A_THREAD {
        0 | 1 => 1,
        useful => useful.min(most_threads().get() as u64),
    };
    let activity = Activity::new(W::ACTIVITY, reader.file_len());
    let mut turn = Turn { activity, reader, batch: Default::default() };

    let prepare = |worker: &mut W, number, job: &mut Job<P, W::Draft>| {
        scout.iter().for_each(|scout| scout.read(number, &mut job.block));
        if let Some(text) = job.block.guessed_text() {
            worker.draft(&job.block.batch, text, &mut job.draft);
        }
    };
    let finish = |worker: &mut W, job: &mut Job<P, W::Draft>| {
        turn.finish(worker, job)?;
        scout.iter().for_each(|scout| scout.learn_from(&turn.reader));
        Ok(())
    };
    schedule::in_order(blocks, threads, new_worker, prepare, finish)
}

/// A block on its way through the pipeline.
struct Job<P: Parser, Draft> {
    block: Block<P>,
    draft: Draft,
}

impl<P: Parser, Draft: Default> Default for Job<P, Draft> {
    fn default() -> Self {
        Job { block: Block::default(), draft: Draft::default() }
    }
}

/// What only the block whose turn it is may use.
struct Turn<'a, P: Parser> {
    reader: Reader<'a, P>,
    /// For the text that the reader parses itself.
    batch: P::Batch,
    activity: Activity,
}

impl<P: Parser> Turn<'_, P> {
    /// Delivers everything up to the end of the job's block.
    fn finish<W: Worker<P::Batch>>(
        &mut self,
        worker: &mut W,
        job: &mut Job<P, W::Draft>,
    ) -> Result<()> {
        let Job { block, draft } = job;
        if let Some((batch, text)) = self.reader.confirm(block) {
            worker.deliver(batch, text, Vec::new(), draft)?;
            self.activity.reach(self.reader.consumed());
            return Ok(());
        }
        loop {
            let has_batch = self.reader.read_before(block.end, &mut self.batch);
            let notes = self.reader.take_notes();
            if self.batch.count() > 0 || !notes.is_empty() {
                self.activity.begin_batch();
                worker.draft(&self.batch, self.reader.text(), draft);
                worker.deliver(&mut self.batch, self.reader.text(), notes, draft)?;
                self.activity.reach(self.reader.consumed());
            }
            if !has_batch? {
                return Ok(());
            }
        }
    }
}

/// What a terminal shows of the work: a bar for a file, and a spinner for anything else.
struct Activity {
    name: &'static str,
    bar: Progress,
    spinner: Option<Progress>,
    /// How many bytes of the text have been dealt with.
    reached: u64,
}

impl Activity {
    fn new(name: &'static str, file_len: Option<u64>) -> Activity {
        let bar = file_len.map_or_else(Progress::default, |_| Progress::new(name, file_len));
        Activity { name, bar, spinner: None, reached: 0 }
    }

    fn begin_batch(&mut self) {
        self.spinner.get_or_insert_with(|| Progress::new(self.name, None));
    }

    fn reach(&mut self, offset: u64) {
        self.bar.advance(offset - self.reached);
        self.reached = offset;
        // In a conversation, the spinner shows only while an answer is being worked on.
        if offset < LONG_PIPE {
            self.spinner = None;
        }
    }
}
