//! What the parser of a list fills: many codes at a time.

use std::ops::Range;

use super::report::{Error, Notes, Place, Remark};
use super::rules::Rules;
use super::text::Cursor;
use crate::Code;
pub use crate::cli::shared::Span;

/// Where the parser of a list puts what it finds, with the rules that it goes by.
pub(super) struct Sink<'a> {
    pub rules: &'a Rules<'a>,
    pub batch: &'a mut Batch,
    pub notes: &'a mut Notes,
}

impl Sink<'_> {
    /// Adds a remark on the text at the cursor.
    pub fn note(&mut self, remark: Remark, cursor: &Cursor<'_>) {
        self.notes.add(remark, || cursor.here());
    }
}

/// The codes in one block of a list. The lists in it run side by side, or else are empty.
#[derive(Default)]
pub struct Batch {
    /// Each code as a number. A bad one keeps its place with a 0.
    pub indices: Vec<u32>,
    /// The record of each code, if the rules ask for them and the [`RecordKind`] has any.
    pub records: Vec<Record>,
    /// The cell or value that names each code's set, as it was written, if the rules ask for those.
    pub sets: Vec<Span>,
    /// The cell or value with the start of each code's set. It is empty where a record has none.
    pub starts: Vec<Span>,
    /// Some record can't be written back as it stands: an object on two lines, say.
    pub has_odd_records: bool,
    /// Some row may lack cells.
    pub has_short_rows: bool,
    /// The position of each row of a set whose list the fast path has read, with its codes. Their set takes
    /// them without a copy. Such a row keeps its place among the `indices` with a 0.
    pub lists: Vec<(usize, Vec<u32>)>,
    /// The words or records that are no codes, in order.
    pub bad: Vec<Bad>,
    /// How many of its rows or objects the real parser has read. Only that shows if a fast path gives up.
    pub slow_records: usize,
    errors: ErrorCount,
}

/// Counts errors, and says which are worth keeping. An error takes far more memory than its word.
#[derive(Clone, Copy, Default)]
pub(super) struct ErrorCount {
    count: usize,
    most_kept: Option<usize>,
}

impl ErrorCount {
    pub fn keeping(most: usize) -> ErrorCount {
        ErrorCount { count: 0, most_kept: Some(most) }
    }

    /// Counts one more, and tells whether it is to be kept.
    pub fn add(&mut self) -> bool {
        self.count += 1;
        !self.has_dropped()
    }

    pub fn has_dropped(self) -> bool {
        self.most_kept.is_some_and(|most| self.count > most)
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }
}

/// The text that the records of a batch lie in.
#[derive(Clone, Copy)]
pub struct Text<'a>(pub(super) Cursor<'a>);

impl<'a> Text<'a> {
    pub fn bytes(&self) -> &'a [u8] {
        self.0.bytes
    }

    /// The place of an offset. Places that are asked for in order take little counting.
    pub fn place(&mut self, at: usize) -> Place {
        self.0.count_to(at);
        self.0.place(at)
    }
}

/// A row or an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    pub span: Span,
    /// How many cells a row lacks.
    pub missing_cells: u32,
}

/// A word or a record that is no code.
pub struct Bad {
    /// Its position among the batch's codes.
    pub at: usize,
    pub error: Error,
    /// The cells of a row beyond those of the header, each after its delimiter.
    pub surplus: Span,
    /// The cell or value that is no code, if nothing else is wrong with its record.
    pub cell: Option<Span>,
}

/// What a list's records are, for writing them back.
#[derive(Clone, Debug, PartialEq)]
pub enum RecordKind {
    /// There are only the codes.
    Codes,
    /// Rows of CSV or TSV.
    Rows {
        header: Vec<u8>,
        delimiter: u8,
        line_end: &'static str,
        /// Each record is then a word or a few, which need not be a well-formed cell.
        is_one_column: bool,
    },
    /// JSON objects.
    Objects,
}

/// What a parser fills: codes, or cases.
pub trait Items: Default + Send {
    /// One that keeps only the first errors, so many at `most`.
    fn keeping_errors(most: usize) -> Self;

    fn clear(&mut self);

    /// How many there are, with the bad ones.
    fn count(&self) -> usize;

    fn has_dropped_errors(&self) -> bool;

    /// The line of each error, to be put right once it is known where the text began.
    fn error_lines(&mut self) -> impl Iterator<Item = &mut u64>;

    /// The line of the item at a position, if it is bad or has a record.
    fn line(&self, at: usize, text: &mut Text<'_>) -> Option<u64>;
}

impl Items for Batch {
    fn keeping_errors(most: usize) -> Batch {
        Batch { errors: ErrorCount::keeping(most), ..Batch::default() }
    }

    fn clear(&mut self) {
        self.indices.clear();
        self.records.clear();
        self.sets.clear();
        self.starts.clear();
        self.has_odd_records = false;
        self.has_short_rows = false;
        self.lists.clear();
        self.bad.clear();
        self.slow_records = 0;
        self.errors.clear();
    }

    fn count(&self) -> usize {
        self.indices.len()
    }

    fn has_dropped_errors(&self) -> bool {
        self.errors.has_dropped()
    }

    fn error_lines(&mut self) -> impl Iterator<Item = &mut u64> {
        self.bad.iter_mut().filter_map(|bad| bad.error.place.line.as_mut())
    }

    fn line(&self, at: usize, text: &mut Text<'_>) -> Option<u64> {
        match self.good_run(at) {
            Ok(_) => text.0.count_to(self.records.get(at)?.span.range().start),
            Err(bad) => bad.error.place.line,
        }
    }
}

impl Batch {
    /// The positions of the good codes from `first` on, or else the bad one that stands there.
    pub fn good_run(&self, first: usize) -> Result<Range<usize>, &Bad> {
        match self.bad.get(self.bad.partition_point(|bad| bad.at < first)) {
            Some(bad) if bad.at == first => Err(bad),
            Some(bad) => Ok(first..bad.at),
            None => Ok(first..self.indices.len()),
        }
    }

    /// The number of wheels with which every word here would be a code, if none is one now.
    pub fn other_wheels(&self) -> Option<usize> {
        let wheels = self.bad.first()?.error.text.len();
        let fits = |Bad { error, .. }: &Bad| {
            error.text.len() == wheels && error.text.parse::<Code>().is_ok()
        };
        (self.bad.len() == self.indices.len() && self.bad.iter().all(fits)).then_some(wheels)
    }

    /// Adds [`Batch::other_wheels`] to the first error, as a hint.
    pub(super) fn suggest_wheels(&mut self) {
        if let Some(wheels) = self.other_wheels() {
            self.bad[0].error.suggest_wheels(wheels);
        }
    }

    /// Adds a code, or an error that it gives back for the details unless it is dropped.
    #[inline]
    pub(super) fn push(&mut self, code: Result<u32, Error>) -> Option<&mut Bad> {
        let at = self.indices.len();
        self.indices.push(*code.as_ref().unwrap_or(&0));
        let error = code.err().filter(|_| self.errors.add())?;
        Some(self.bad.push_mut(Bad { at, error, surplus: Span::default(), cell: None }))
    }

    /// The codes, or the first error among them.
    pub(super) fn into_codes(self) -> Result<Vec<u32>, Error> {
        self.bad.into_iter().next().map_or(Ok(self.indices), |bad| Err(bad.error))
    }
}

impl Record {
    /// One that lacks nothing.
    #[inline]
    pub(super) fn new(range: Range<usize>) -> Record {
        Record { span: Span::new(range), missing_cells: 0 }
    }
}
