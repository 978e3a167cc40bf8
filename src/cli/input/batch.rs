//! What the parser of a list fills: many codes at a time.

use std::ops::Range;

use super::report::{Error, Kind, Notes, Place, Remark};
use super::rules::Rules;
use super::text::{Block, Cursor};
use crate::Code;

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

/// The codes in one block of a list.
#[derive(Default)]
pub struct Batch {
    /// Each code as a number. A bad one keeps its place with a 0.
    pub indices: Vec<u32>,
    /// The record of each code, if the rules ask for them and the [`RecordKind`] has any.
    pub records: Vec<Record>,
    /// The words or records that are no codes, in order.
    pub bad: Vec<Bad>,
    /// Only the first of those is kept. An error takes far more memory than its word.
    drops_later_errors: bool,
    pub(super) block: Block,
    /// An offset in the text, and its line.
    pub(super) first: (usize, Option<u64>),
}

/// Where a row or an object lies in [`Batch::text`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    pub start: u32,
    pub end: u32,
    /// How many cells a row lacks.
    pub missing_cells: u32,
}

/// A word or a record that is no code.
pub struct Bad {
    /// Its position among the batch's codes.
    pub at: usize,
    pub error: Error,
    /// The cells of a row beyond those of the header, each after its delimiter.
    pub surplus: Range<usize>,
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

impl Batch {
    /// A batch for a list of which nothing is wanted once it has an error.
    pub(super) fn all_or_nothing() -> Batch {
        Batch { drops_later_errors: true, ..Batch::default() }
    }

    /// The text that the records lie in.
    pub fn text(&self) -> &[u8] {
        &self.block.buffer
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
    pub fn suggest_wheels(&mut self) {
        let wheels = self.other_wheels();
        if let Some(Kind::NotACode { other_wheels, .. }) =
            self.bad.first_mut().map(|bad| &mut bad.error.kind)
        {
            *other_wheels = wheels;
        }
    }

    pub(super) fn clear(&mut self) {
        self.indices.clear();
        self.records.clear();
        self.bad.clear();
    }

    pub(super) fn push(&mut self, code: Result<u32, Error>) {
        let at = self.indices.len();
        self.indices.push(*code.as_ref().unwrap_or(&0));
        if let Err(error) = code
            && (self.bad.is_empty() || !self.drops_later_errors)
        {
            self.bad.push(Bad { at, error, surplus: 0..0 });
        }
    }

    /// The line that a record begins on.
    pub(super) fn line_of(&self, record: Record) -> Option<u64> {
        let place = Place { name: String::new(), line: self.first.1 };
        Cursor::new(self.text(), self.first.0, &place).line_at(record.start as usize)
    }

    /// The codes, or the first error among them.
    pub(super) fn into_codes(self) -> Result<Vec<u32>, Error> {
        self.bad.into_iter().next().map_or(Ok(self.indices), |bad| Err(bad.error))
    }
}

impl Record {
    #[inline]
    pub(super) fn new(range: Range<usize>) -> Record {
        // No block comes near 4 GiB.
        Record { start: range.start as u32, end: range.end as u32, missing_cells: 0 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
