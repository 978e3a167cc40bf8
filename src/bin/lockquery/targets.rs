//! Many targets for one lock.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use locktable::cli::command::Refusal;
use locktable::cli::input::{Batch, List, NamesFound, ReadBy};
use locktable::cli::lock_args::{Beside, Deadends};
use locktable::cli::threads;
use locktable::{Code, SMALL_LOCK_WHEELS, Table};

use crate::args::Args;
use crate::locks::{Changes, Choice, Offer, OneByOne, Tables};
use crate::output::{Answerer, Halt, Output, Run};
use crate::write::{CHUNK, MANY, ManyMoves, RouteCache, Style, Targets, Writer};

/// More than a small lock has codes. It is a power of two, so that a mask stands in for a bounds check.
const FEW_CODES: usize = 1 << 14;

pub fn run(args: &Args, tables: &Tables<'_>, changes: &Changes, start: Code) -> Result<()> {
    let Plan { choice, start, found, may_suggest_wheels } = plan(args, tables, changes, start)?;
    let ensure_unchanged = || choice.ensure_unchanged();
    let run = Run::new(args, &ensure_unchanged);
    if let Some(reason) = &choice.fallback {
        run.fall_back(reason)?;
    }

    let appended = args.appended();
    let mut list = List::new(args.open_targets()?, args.rules_of_targets(&appended, found, start))?;
    list.expect_names()?;
    if may_suggest_wheels {
        list.suggest_wheels();
    }
    let style = Style::new(args, &appended, &list.records, start.wheels());
    let route_cache = OnceLock::new();
    run.answer(list.reader, &style, threads::count, || OneLock {
        choice: &choice,
        wheels: start.wheels(),
        wants_routes: args.route,
        one_by_one: OneByOne::new(args.route),
        writer: Writer::new(&style),
        moves: Vec::new(),
        all_moves: None,
        routes_made: 0,
        route_cache: &route_cache,
    })
}

/// What the flags say before any target is read.
struct Plan<'a> {
    choice: Choice<'a>,
    /// The lock's own.
    start: Code,
    /// The names that the deadends are read by.
    found: NamesFound,
    /// Another `--wheels` would leave the lock as valid as it is.
    may_suggest_wheels: bool,
}

fn plan<'a>(args: &Args, tables: &Tables<'a>, changes: &Changes, start: Code) -> Result<Plan<'a>> {
    let file = args.deadends_file.as_deref();
    let Some(deadends) =
        Deadends::given(args.deadends.as_deref(), file, args.start_column.as_deref())
    else {
        let choice = lock_of_table(tables, changes, start)?;
        return Ok(Plan { choice, start, found: NamesFound::default(), may_suggest_wheels: false });
    };
    // Targets in arguments have no columns, so `--column` must then be meant for the deadends.
    let codes = args.questions().map_or(ReadBy::NOTHING, |_| ReadBy::PRESUMED);
    let found_elsewhere = NamesFound::of_codes(codes);
    let targets = Beside { found_elsewhere, gives_both: args.has_one_file_for_both() };
    let (lock, found) = args.lock.read_lock_beside(deadends, start, targets)?;
    let start = lock.start();
    let may_suggest_wheels = lock.deadend_count() == 0
        && changes.is_empty()
        && matches!(tables, Tables::None)
        && args.lock.leaves_wheels_open();
    Ok(Plan { choice: tables.choose(changes.apply(lock)?)?, start, found, may_suggest_wheels })
}

/// The choice for a run that is given no deadends.
fn lock_of_table<'a>(tables: &Tables<'a>, changes: &Changes, start: Code) -> Result<Choice<'a>> {
    let advice = match *tables {
        Tables::One(file, table) if table.wheels() == start.wheels() => {
            let offer = Offer::Checked(file, table);
            return Choice::for_own_lock(offer, Some(start), changes, |_| Ok(()));
        }
        Tables::One(..) => {
            "--wheels differs from the table's, so give --deadends or --deadends-file"
        }
        Tables::Store(_) => "--store needs --deadends, --deadends-file or --cases",
        Tables::None => {
            "choose a lock with --table, --builtin, --dir, --deadends, --deadends-file or --cases"
        }
    };
    bail!(Refusal::Usage(advice.to_owned()))
}

struct OneLock<'a, 'table> {
    choice: &'a Choice<'table>,
    wheels: usize,
    wants_routes: bool,
    one_by_one: OneByOne,
    writer: Writer<'a>,
    moves: Vec<i32>,
    /// Made once many targets of a small lock have come, to spare their look-ups.
    all_moves: Option<AllMoves>,
    routes_made: usize,
    /// Made once a thread has made as many routes as a small lock has codes.
    route_cache: &'a OnceLock<RouteCache>,
}

/// The moves of every code.
struct AllMoves {
    by_index: Box<[i32; FEW_CODES]>,
    most: i32,
}

impl Answerer<Batch> for OneLock<'_, '_> {
    fn answer_some(
        &mut self,
        batch: &Batch,
        first: usize,
        text: &[u8],
        output: &mut Output<'_>,
    ) -> Result<usize, Halt> {
        if self.choice.is_searching() {
            output.expect_turn()?;
        }
        let targets = Targets { batch, text };
        let chunk = match batch.good_run(first) {
            Ok(run) => first..run.end.min(first + self.writer.style.rows_at_a_time(CHUNK)),
            Err(bad) => {
                return output
                    .report(first, targets.unanswered(bad), bad.error.cause())
                    .map(|()| 1);
            }
        };
        if self.wants_routes {
            return Ok(self.answer_with_routes(targets, chunk, output)?);
        }
        self.answer_chunk(targets, chunk.clone(), output)?;
        Ok(chunk.len())
    }
}

impl OneLock<'_, '_> {
    /// Answers some of the `rows`, and gives their number.
    fn answer_with_routes(
        &mut self,
        targets: Targets<'_>,
        mut rows: Range<usize>,
        output: &mut Output<'_>,
    ) -> Result<usize> {
        if self.small_code_count().is_some_and(|codes| self.routes_made >= codes) {
            let cache = self.route_cache.get_or_init(|| self.cache_routes());
            match cache.copy(self.writer.style, targets, rows.clone(), output.page) {
                0 => rows.end = rows.start + 1,
                count => return Ok(count),
            }
        }
        let choice_of = |_| self.choice;
        let count =
            self.one_by_one.answer_rows(targets, rows, choice_of, &self.writer, output.page)?;
        self.routes_made += count;
        Ok(count)
    }

    /// Caches as many routes as there is room for. It stops at a forged one, whose error is for the row
    /// that asks for it.
    fn cache_routes(&mut self) -> RouteCache {
        let mut cache = RouteCache::new();
        for code in self.choice.table().iter().flat_map(Table::codes) {
            match self.one_by_one.ask(self.choice, code) {
                Ok(answer) if !cache.is_full() => cache.add(self.writer.style, answer),
                _ => break,
            }
        }
        cache
    }

    /// The number of codes, if there are few.
    fn small_code_count(&self) -> Option<usize> {
        (self.wheels <= SMALL_LOCK_WHEELS).then(|| 10_usize.pow(self.wheels as u32))
    }

    fn answer_chunk(
        &mut self,
        targets: Targets<'_>,
        chunk: Range<usize>,
        output: &mut Output<'_>,
    ) -> Result<()> {
        let indices = &targets.batch.indices[chunk.clone()];
        let source = self.choice.source;
        if self.all_moves.is_none()
            && targets.batch.indices.len() >= MANY
            && let Some(codes) = self.small_code_count()
        {
            self.all_moves = Some(AllMoves::new(self.choice, codes)?);
        }
        if let Some(AllMoves { by_index, most }) = &self.all_moves {
            let of_key = |index: u32| by_index[index as usize % FEW_CODES];
            let moves = ManyMoves { keys: indices, of_key, most: *most };
            self.writer.many_targets(targets, chunk, moves, |_| source, output.page);
            return Ok(());
        }
        self.moves.resize(chunk.len(), 0);
        self.choice.ask(|solver| solver.moves_many(indices, &mut self.moves))?;
        self.writer.many_targets(
            targets,
            chunk,
            ManyMoves::listed(&self.moves),
            |_| source,
            output.page,
        );
        Ok(())
    }
}

impl AllMoves {
    fn new(choice: &Choice<'_>, codes: usize) -> Result<AllMoves> {
        let indices = Vec::from_iter(0..codes as u32);
        let mut by_index = Box::new([0; FEW_CODES]);
        choice.ask(|solver| solver.moves_many(&indices, &mut by_index[..codes]))?;
        let most = ManyMoves::listed(&by_index[..]).most;
        Ok(AllMoves { by_index, most })
    }
}
