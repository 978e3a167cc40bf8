//! A solver together with the file that it answers from, which threads can share.

use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, anyhow};
use locktable::cli::files::TableFile;
use locktable::cli::mutex::hold;
use locktable::{Code, Lock, SMALL_LOCK_WHEELS, Solver, Source, Table};

use super::changes::Changes;
use super::size::Size;

/// What is offered to a solver.
pub enum Offer<'a> {
    Nothing,
    /// A table was looked for, and this is why there is none.
    Missing(String),
    /// A file that may be damaged.
    Unchecked(TableFile),
    Checked(&'a TableFile, Table<'a>),
}

impl From<Result<TableFile>> for Offer<'_> {
    fn from(opened: Result<TableFile>) -> Self {
        opened.map_or_else(|error| Offer::Missing(format!("{error:#}")), Offer::Unchecked)
    }
}

impl Offer<'_> {
    fn file(&self) -> Option<&TableFile> {
        match self {
            Offer::Nothing | Offer::Missing(_) => None,
            Offer::Unchecked(file) => Some(file),
            Offer::Checked(file, _) => Some(file),
        }
    }

    /// Fails for a table that is missing or damaged.
    fn table(&self) -> Result<Option<Table<'_>>> {
        match self {
            Offer::Nothing => Ok(None),
            Offer::Missing(reason) => Err(anyhow!("{reason}")),
            Offer::Unchecked(file) => file.table().map(Some),
            Offer::Checked(_, table) => Ok(Some(*table)),
        }
    }
}

self_cell::self_cell!(
    struct SolverWithOffer<'a> {
        owner: Offer<'a>,
        #[covariant]
        dependent: Solver,
    }
);

/// What a [`Solver`] has chosen for one lock.
///
/// A live search changes with each question, so threads take turns to ask it. Once the solver has a
/// table it is *settled*, and they need no lock. Up to `SMALL_LOCK_WHEELS` it is settled at once, in
/// microseconds and on any thread. A larger search costs time and memory, and its routes depend on what
/// it has been asked before.
pub struct Choice<'a> {
    searching: Mutex<Option<SolverWithOffer<'a>>>,
    settled: OnceLock<SolverWithOffer<'a>>,
    wheels: usize,
    pub source: Source,
    /// Why a live search answers, if a table was meant to.
    pub fallback: Option<String>,
}

impl<'a> Choice<'a> {
    /// The offered table if it is for `lock`, and else a live search.
    pub fn for_lock(lock: Lock, offer: Offer<'a>) -> Result<Choice<'a>> {
        Choice::for_lock_if(lock, offer, |_| Ok(()))
    }

    /// [`Choice::for_lock`], except that a table which `accept` refuses is an error.
    pub fn for_lock_if(
        lock: Lock,
        offer: Offer<'a>,
        accept: impl FnOnce(&Table<'_>) -> Result<()>,
    ) -> Result<Choice<'a>> {
        let start = lock.start();
        let mut unusable = None;
        let solver = SolverWithOffer::try_new(offer, |offer| {
            let table = offer.table().unwrap_or_else(|reason| {
                unusable = Some(format!("{reason:#}"));
                None
            });
            table.as_ref().map_or(Ok(()), accept).map(|()| Solver::new(lock, table))
        })?;
        Choice::new(solver, start, unusable)
    }

    /// Chooses for the offered table's own lock, after the `changes` and with any other `start`.
    pub fn for_own_lock(
        offer: Offer<'a>,
        mut start: Option<Code>,
        changes: &Changes,
        accept: impl FnOnce(&Table<'_>) -> Result<()>,
    ) -> Result<Choice<'a>> {
        let solver = SolverWithOffer::try_new(offer, |offer| {
            let table = offer.table()?.context("there is no table")?;
            accept(&table)?;
            let start = *start.get_or_insert(table.start());
            if start == table.start() && changes.is_empty() {
                return Ok(Solver::from_table(table));
            }
            let mut lock = Lock::from_table(&table);
            lock.set_start(start)?;
            anyhow::Ok(Solver::new(changes.apply(lock)?, Some(table)))
        })?;
        Choice::new(solver, start.expect("the table has given one"), None)
    }

    fn new(
        solver: SolverWithOffer<'a>,
        start: Code,
        mut fallback: Option<String>,
    ) -> Result<Choice<'a>> {
        let source = solver.borrow_dependent().source();
        if let Some(file) = solver.borrow_owner().file()
            && let Some(difference) = solver.borrow_dependent().difference()
        {
            // A table that has changed since it was opened differs for that reason.
            file.ensure_unchanged()?;
            fallback = Some(format!("{} is for another lock: {difference}", file.name()));
        }
        let mut searching = Some(solver);
        let settled = OnceLock::new();
        settle(&mut searching, &settled);
        let wheels = start.wheels();
        let choice = Choice { searching: Mutex::new(searching), settled, wheels, source, fallback };
        if choice.is_searching() && wheels <= SMALL_LOCK_WHEELS {
            // The first question makes the solver of a small lock build its table.
            choice.ask(|solver| solver.moves(start))?;
        }
        Ok(choice)
    }

    /// Whether it has no table yet. It is then to be asked only in a batch's turn.
    #[inline]
    pub fn is_searching(&self) -> bool {
        self.settled.get().is_none()
    }

    /// Whether it was offered a sound table that is for another lock.
    pub fn has_other_table(&self) -> bool {
        let differs =
            |solver: &SolverWithOffer<'_>| solver.borrow_dependent().difference().is_some();
        hold(&self.searching).as_ref().or(self.settled.get()).is_some_and(differs)
    }

    /// About how much it holds.
    pub fn size(&self) -> Size {
        let size_of = |solver: &SolverWithOffer<'_>| {
            let offered = match solver.borrow_owner().file() {
                Some(file) if file.is_mapped() => Size::mapped(file.bytes().len() as u64),
                Some(file) => Size::in_memory(file.bytes().len() as u64),
                None => Size::default(),
            };
            let searched = match (solver.borrow_dependent().table(), self.source) {
                (_, Source::Table) => 0,
                (Some(built), _) => built.as_bytes().len() as u64,
                // A lock has a bit for each code.
                (None, _) => 10_u64.pow(self.wheels as u32) / 8,
            };
            offered + Size::in_memory(searched)
        };
        hold(&self.searching).as_ref().or(self.settled.get()).map(size_of).unwrap_or_default()
    }

    /// Whether it answers from a file that could change.
    pub fn is_mapped(&self) -> bool {
        self.file().is_some_and(TableFile::is_mapped)
    }

    /// The table that the answers come from, once the solver is settled.
    pub fn table(&self) -> Option<Table<'_>> {
        self.settled.get()?.borrow_dependent().table()
    }

    /// The file that the answers come from, unless they come from a search.
    pub fn file(&self) -> Option<&TableFile> {
        let file = self.settled.get()?.borrow_owner().file();
        file.filter(|_| self.source == Source::Table)
    }

    /// Fails if that file has changed.
    pub fn ensure_unchanged(&self) -> Result<()> {
        self.file().map_or(Ok(()), TableFile::ensure_unchanged)
    }

    /// Calls `question` with the solver, under its lock if it is still searching.
    pub fn ask<T>(&self, question: impl FnOnce(&mut Solver<'_>) -> T) -> T {
        if self.is_searching() {
            let mut searching = hold(&self.searching);
            // Another thread may have settled it while this one waited.
            if let Some(solver) = &mut *searching {
                let answer = solver.with_dependent_mut(|_, solver| question(solver));
                settle(&mut searching, &self.settled);
                return answer;
            }
        }
        question(&mut Solver::from_table(self.table().expect("a settled solver has a table")))
    }
}

/// Moves the solver to `settled` if it has a table.
fn settle<'a>(
    searching: &mut Option<SolverWithOffer<'a>>,
    settled: &OnceLock<SolverWithOffer<'a>>,
) {
    if let Some(solver) = searching.take_if(|solver| solver.borrow_dependent().table().is_some()) {
        settled.get_or_init(|| solver);
    }
}
