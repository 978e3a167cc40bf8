//! Targets that each name their set.
//!
//! ```text
//! a row's cell -> this thread's cache -> `kept`, which all threads share -> a file or a search
//! ```
//!
//! A thread that needs several locks takes them in this order: the list of `ThreadCaches`, one thread's
//! cache, `kept`, the search of a `Choice`, and last the progress bar and the output.

mod thread_cache;

use std::mem::ManuallyDrop;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use locktable::cli::input::{Batch, CellSyntax, List};
use locktable::cli::mutex::hold;
use locktable::cli::shared::SetName;
use locktable::cli::threads;
use locktable::{Code, SMALL_LOCK_WHEELS, Table};
use prefetch_index::prefetch_index;

use self::thread_cache::{CachedSet, ThreadCache, ThreadCaches};
use crate::args::Args;
use crate::locks::{Changes, Meant, NamedLocks, OneByOne};
use crate::output::{Answerer, Halt, Output, Run};
use crate::write::{ManyMoves, Style, Targets, Unanswered, Writer, signed};

/// Rows are looked up this many at a time, so that their sets stay in the processor's nearest cache.
const CHUNK: usize = 128;
/// A row's entry is prefetched this many rows ahead, as many tables don't fit in the processor's cache.
const AHEAD: usize = 24;

pub fn run(args: &Args, changes: &Changes, start: Code) -> Result<()> {
    // Leaked on purpose: the process exits next, and freeing thousands of sets would add a tenth to its time.
    let locks = ManuallyDrop::new(NamedLocks::new(args, changes, start)?);
    let appended = args.appended();
    let rules = args.rules_of_targets(&appended, locks.found(), start);
    let mut list = List::new(args.open_targets()?, rules)?;
    list.expect_names()?;
    list.expect_sets()?;

    let style = Style::new(args, &appended, &list.records, start.wheels());
    let syntax = CellSyntax::of(&list.records);
    let caches = ManuallyDrop::new(ThreadCaches::default());
    let noted = &Noted::default();
    let new_answerer = || OwnSets {
        locks: &locks,
        caches: &caches,
        cache: caches.add_thread(),
        noted,
        syntax,
        wheels: start.wheels(),
        wants_routes: args.route,
        one_by_one: OneByOne::new(args.route),
        writer: Writer::new(&style),
        moves: Vec::new(),
    };
    let ensure_unchanged = || locks.kept().ensure_unchanged();
    Run::new(args, &ensure_unchanged).answer(list.reader, &style, threads::count, new_answerer)
}

/// Which of the messages that come once in a run have been given.
#[derive(Default)]
struct Noted {
    absent_set: AtomicBool,
    advice_on_absent: AtomicBool,
    fetching_again: AtomicBool,
}

struct OwnSets<'a> {
    locks: &'a NamedLocks<'a>,
    caches: &'a ThreadCaches,
    cache: Arc<Mutex<ThreadCache>>,
    noted: &'a Noted,
    syntax: CellSyntax,
    wheels: usize,
    wants_routes: bool,
    one_by_one: OneByOne,
    writer: Writer<'a>,
    moves: Vec<i32>,
}

impl Answerer<Batch> for OwnSets<'_> {
    fn answer_some(
        &mut self,
        batch: &Batch,
        first: usize,
        text: &[u8],
        output: &mut Output<'_>,
    ) -> Result<usize, Halt> {
        let targets = Targets { batch, text };
        let run = match batch.good_run(first) {
            Ok(run) => run,
            Err(bad) => {
                return output
                    .report(first, targets.unanswered(bad), bad.error.cause())
                    .map(|()| 1);
            }
        };
        let rows = first..run.end.min(first + self.writer.style.rows_at_a_time(CHUNK));
        match self.answer_cached(targets, rows, output)? {
            0 => self.answer_one(targets, first, output).map(|()| 1),
            count => Ok(count),
        }
    }

    fn eviction_epoch(&self) -> u64 {
        self.caches.eviction_epoch()
    }
}

impl OwnSets<'_> {
    /// Answers the `rows` until one names a set that is not cached or the page is full, and gives their number.
    fn answer_cached(
        &mut self,
        targets: Targets<'_>,
        rows: Range<usize>,
        output: &mut Output<'_>,
    ) -> Result<usize> {
        let Batch { indices, sets, .. } = targets.batch;
        let cache = hold(&self.cache);
        let found = cache.sets().get_many(&sets[rows.clone()], targets.text);
        let rows = rows.start..rows.start + found.len();
        let indices = &indices[rows.clone()];
        let choice_of = |row: usize| found[row - rows.start].choice;
        if self.wants_routes {
            (0..found.len()).for_each(entry_prefetcher(&found, indices, self.wheels));
            return self.one_by_one.answer_rows(
                targets,
                rows.clone(),
                choice_of,
                &self.writer,
                output.page,
            );
        }

        self.moves.resize(found.len(), 0);
        look_up(&found, indices, self.wheels, &mut self.moves)?;
        let source_of = |row: usize| choice_of(row).source;
        let moves = ManyMoves::listed(&self.moves);
        self.writer.many_targets(targets, rows.clone(), moves, source_of, output.page);
        Ok(rows.len())
    }

    /// Answers one row, with whatever its set needs: to be opened, a search, a note, or an error.
    fn answer_one(
        &mut self,
        targets: Targets<'_>,
        row: usize,
        output: &mut Output<'_>,
    ) -> Result<(), Halt> {
        let target = Code::from_index(targets.batch.indices[row], self.wheels)?;
        let given = targets.given(row);
        let fail = |output: &mut Output<'_>, cause: &str| {
            output.report(row, Unanswered { given, surplus: b"", word: &target.to_string() }, cause)
        };
        let cell = targets.batch.sets[row];
        let Some(name) = self.syntax.name(cell.of(targets.text)) else {
            return fail(output, "no set is named here, by text or by a whole number");
        };
        let (name, stand_in) = match self.locks.resolve(&name) {
            Ok(Meant::Set(own)) => {
                self.prepare_for(&own, row, output)?;
                (own, None)
            }
            Ok(Meant::Absent(stand_in)) => {
                let note = format_args!(
                    "took {name:?}, and any other set that --sets lacks, to have no deadends"
                );
                output.note_once(&self.noted.absent_set, row, note)?;
                (name, Some(stand_in))
            }
            Err(cause) => return fail(output, &self.with_advice(cause, &name, output)?),
        };

        // Lock the cache before `kept`, so that an evicted set can't be cached again.
        let mut cache = hold(&self.cache);
        let kept = stand_in.cloned().map(Ok).or_else(|| self.locks.kept().get(&name));
        let choice =
            match kept.unwrap_or_else(|| self.locks.open(&name, output.expect_turn().is_err())) {
                Ok(choice) => choice,
                Err(cause) => return fail(output, &self.with_advice(cause, &name, output)?),
            };
        output.fall_back(row, choice.fallback.as_deref())?;
        let is_searching = choice.is_searching();
        if is_searching {
            output.expect_turn()?;
        }
        let answer = self.one_by_one.ask(&choice, target)?;
        self.writer.one_target(given, target.index(), answer, output.page);
        if is_searching {
            self.locks.kept().measure(&name);
        }
        cache.add(cell, targets.text, choice);
        Ok(())
    }

    /// The `cause` of a row's error, with advice if this is the run's first set that is absent.
    fn with_advice(
        &self,
        cause: String,
        name: &SetName,
        output: &Output<'_>,
    ) -> Result<String, Halt> {
        let is_given = &self.noted.advice_on_absent;
        if is_given.load(Ordering::Relaxed) || !self.locks.is_absent(name) {
            return Ok(cause);
        }
        output.expect_turn()?;
        is_given.store(true, Ordering::Relaxed);
        Ok(format!("{cause}; {}", self.locks.advice_on_absent(name)))
    }

    /// Waits for the batch's turn if the set is costly, and evicts others if there is no room for it.
    fn prepare_for(&self, name: &SetName, row: usize, output: &mut Output<'_>) -> Result<(), Halt> {
        let kept = self.locks.kept();
        if !kept.may_grow(name) {
            return Ok(());
        }
        let (is_full, is_fetched_again) = (kept.is_full(name), kept.has_evicted(name));
        drop(kept);
        if self.wheels > SMALL_LOCK_WHEELS {
            output.expect_turn()?;
        }
        if is_fetched_again {
            let advice = "the sets don't all fit in memory, so some are fetched again; sorting the rows by set would be quicker";
            output.note_once(&self.noted.fetching_again, row, advice)?;
        }
        if is_full {
            // This also checks the tables that the answers so far have come from.
            output.flush()?;
            self.locks.kept().evict(name);
            self.caches.clear();
        }
        Ok(())
    }
}

/// Writes the moves for each of the `indices` in its own set.
#[inline(never)]
fn look_up(
    sets: &[&CachedSet<'_>],
    indices: &[u32],
    wheels: usize,
    moves: &mut [i32],
) -> Result<()> {
    let prefetch = entry_prefetcher(sets, indices, wheels);
    (0..AHEAD).for_each(&prefetch);
    for (row, ((set, &index), moves)) in sets.iter().zip(indices).zip(moves).enumerate() {
        prefetch(row + AHEAD);
        *moves = signed(set.table.moves(Code::from_index(index, wheels)?)?);
    }
    Ok(())
}

/// A function that prefetches the table entry of a row, if there is such a row.
#[inline(always)]
fn entry_prefetcher(sets: &[&CachedSet<'_>], indices: &[u32], wheels: usize) -> impl Fn(usize) {
    let share_of_code = u64::from(u32::MAX) / 10_u64.pow(wheels as u32);
    move |row| {
        if let Some((set, &index)) = sets.get(row).zip(indices.get(row)) {
            let bytes = set.table.as_bytes();
            let body_len = (bytes.len() - Table::HEADER_LEN) as u64;
            let near =
                Table::HEADER_LEN + ((u64::from(index) * share_of_code * body_len) >> 32) as usize;
            // The entry is read as a word, which may lie across two cache lines.
            prefetch_index(bytes, near - 4);
            prefetch_index(bytes, near + 4);
        }
    }
}
