//! What a table holds, in a few numbers.

use multiversion::multiversion;

use super::format::{self, DEADEND, DIRECT};
use super::{Table, TableError};
use crate::code::{Code, code_count};

/// How many of the farthest and the most detoured codes are named.
const NAMED: usize = 10;

/// The most turns that one wheel needs on an open lock.
const MOST_TURNS: u32 = 5;

/// What a table holds, from [`Table::summary`]. The names are the keys of `locktable info --json`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The version of the table's format.
    pub format_version: u16,
    /// The table's length.
    pub bytes: usize,
    /// The width of an entry.
    pub entry_bits: u8,
    /// The number of wheels.
    pub wheels: usize,
    /// The code that moves are counted from.
    pub start: Code,
    /// The number of deadends.
    pub deadends: u32,
    /// The number of codes with a route.
    pub reachable: u32,
    /// The number of other codes.
    pub cut_off: u32,
    /// The most moves, unless the start is a deadend.
    pub max_moves: Option<u32>,
    /// The longest detour, unless the start is a deadend.
    pub max_detour: Option<u32>,
    /// The ten lowest codes with the most moves.
    pub farthest: Vec<Code>,
    /// The ten lowest codes with the longest detour, if that is above 0.
    pub most_detoured: Vec<Code>,
    /// Element *n* counts the codes at *n* moves.
    pub histogram: Vec<u32>,
}

impl Table<'_> {
    /// Counts the codes by their moves, and finds the hardest.
    ///
    /// # Errors
    ///
    /// If it meets an entry that no table could have. Only [`Table::verify`] finds every forgery.
    ///
    /// # Example
    ///
    /// ```
    /// let bytes = locktable::Lock::with_deadends(["0201", "0101"])?.build_table();
    /// let summary = locktable::Table::from_bytes(&bytes)?.summary()?;
    /// assert_eq!((summary.reachable, summary.max_moves), (9998, Some(20)));
    /// assert_eq!(summary.farthest, ["5555".parse()?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn summary(&self) -> Result<Summary, TableError> {
        self.verify_deadend_count()?;
        let free = code_count(self.wheels()) - self.deadend_count();
        let Tally { histogram, max_detour, most_detoured } = tally(self, free)?;
        let max_moves = (histogram.len() as u32).checked_sub(1);
        let named = histogram.last().map_or(0, |&codes| NAMED.min(codes as usize));
        let farthest = self.codes_at(max_moves.unwrap_or(0), max_detour).take(named);
        let reachable = histogram.iter().sum();
        Ok(Summary {
            format_version: self.header.version,
            bytes: self.header.table_len(),
            entry_bits: self.header.entry_bits,
            wheels: self.wheels(),
            start: self.start(),
            deadends: self.deadend_count(),
            reachable,
            cut_off: free.saturating_sub(reachable),
            max_moves,
            max_detour: max_moves.and(Some(max_detour)),
            farthest: farthest.collect(),
            most_detoured,
            histogram,
        })
    }

    /// The codes with these moves, in order. It looks only in runs at a fitting distance.
    fn codes_at(&self, moves: u32, max_detour: u32) -> impl Iterator<Item = Code> {
        let slack = max_detour + MOST_TURNS * self.run_wheels() as u32;
        let fitting = moves.saturating_sub(slack)..=moves;
        let start = self.start();
        self.runs()
            .filter(move |run| fitting.contains(&start.open_moves(run.nearest_to(start))))
            .flat_map(|run| self.words(run.indices()))
            .flat_map(|word| word.indices(word.other_than(DEADEND)))
            .map(|index| Code::at(index, self.wheels()))
            .filter(move |&code| self.moves_to(code) == Some(moves))
    }
}

struct Tally {
    histogram: Vec<u32>,
    max_detour: u32,
    most_detoured: Vec<Code>,
}

/// Corrects the histogram of an open lock, and so skips every code that has no detour.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn tally(table: &Table<'_>, free: u32) -> Result<Tally, TableError> {
    let (start, code) = (table.start(), |index| Code::at(index, table.wheels()));
    let cut_off = format::cut_off(table.header.entry_bits);
    // The open moves from the nearest code of any run to each of its codes.
    let run_len = code_count(table.run_wheels());
    let within: Vec<u32> =
        (0..run_len).map(|index| code(start.index() % run_len).open_moves(code(index))).collect();
    let mut tally = Tally {
        histogram: open_histogram(table.wheels()),
        max_detour: 0,
        most_detoured: Vec::new(),
    };
    for run in table.eventful_runs() {
        let to_run = start.open_moves(run.nearest_to(start));
        let open = |index: u32| to_run + within[(index - run.indices().start) as usize];
        for word in table.words(run.indices()) {
            for index in word.indices(word.other_than(DIRECT)) {
                tally.histogram[open(index) as usize] -= 1;
            }
            let has_route = word.other_than(DEADEND) & word.other_than(cut_off);
            for index in word.indices(has_route & word.other_than(DIRECT)) {
                let detour = table.entry(index).wrapping_sub(DIRECT).saturating_mul(2);
                // A forged entry must not size the histogram.
                if detour >= free.saturating_sub(open(index)) {
                    return Err(TableError::WrongEntry { code: code(index) });
                }
                tally.add_detoured(open(index) + detour, detour, || code(index));
            }
        }
    }
    while tally.histogram.pop_if(|codes| *codes == 0).is_some() {}
    Ok(tally)
}

impl Tally {
    #[inline(always)]
    fn add_detoured(&mut self, moves: u32, detour: u32, code: impl Fn() -> Code) {
        if moves as usize >= self.histogram.len() {
            self.histogram.resize(moves as usize + 1, 0);
        }
        self.histogram[moves as usize] += 1;
        if detour > self.max_detour {
            self.max_detour = detour;
            self.most_detoured.clear();
        }
        if detour == self.max_detour && self.most_detoured.len() < NAMED {
            self.most_detoured.push(code());
        }
    }
}

/// How many codes are at each number of moves if there are no deadends.
fn open_histogram(wheels: usize) -> Vec<u32> {
    (0..wheels).fold(vec![1], |fewer_wheels, _| {
        let mut histogram = vec![0; fewer_wheels.len() + MOST_TURNS as usize];
        for turns in [0, 1, 2, 3, 4, 5, 4, 3, 2, 1] {
            for (codes, more) in histogram[turns..].iter_mut().zip(&fewer_wheels) {
                *codes += more;
            }
        }
        histogram
    })
}
