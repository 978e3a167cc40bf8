//! A stream together with its parser, which gives batches. Lists and cases are both read this way.

use super::batch::{Items, Text};
use super::boundary::Boundary;
use super::report::{Error, Note, Notes};
use super::rules::Rules;
use super::text::{Cursor, Step, Stop, Stream, Unit};

/// The parser of a text, in the state that it has reached.
pub trait Parser: Sized + Send + Sync {
    type Batch: Items;

    /// Adds to `batch` until the text ends.
    fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        batch: &mut Self::Batch,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<()>;

    fn unit(&self) -> Unit;

    /// How to guess where one of its records begins, in a text that goes on as `ahead` does.
    fn boundary(&self, ahead: &[u8]) -> Boundary;

    /// A copy, if this form can be parsed from the middle of a text.
    fn fork(&self) -> Option<Self>;

    /// Whether both would make the same of any text.
    fn is_in_same_state(&self, other: &Self) -> bool;
}

/// Gives the batches of a text, in order.
pub struct Reader<'a, P> {
    pub(super) stream: Stream<'a>,
    pub(super) rules: Rules<'a>,
    pub(super) parser: P,
    pub(super) notes: Notes,
    /// How the parser has ended. An error waits here until the batch before it has been given.
    pub(super) end: Option<Result<(), Error>>,
}

impl<'a, P: Parser> Reader<'a, P> {
    pub(super) fn new(stream: Stream<'a>, rules: Rules<'a>, parser: P, notes: Notes) -> Self {
        Reader { stream, rules, parser, notes, end: None }
    }

    /// Replaces the content of `batch` with what has come, waiting for at least one code or case.
    /// It is false at the end of the text. After an error, the text has ended.
    pub fn read(&mut self, batch: &mut P::Batch) -> Result<bool, Error> {
        self.read_before(None, batch)
    }

    /// [`Reader::read`], but it is also false once all has been read up to the offset `fence`.
    pub fn read_before(&mut self, fence: Option<u64>, batch: &mut P::Batch) -> Result<bool, Error> {
        batch.clear();
        if self.end.is_none() {
            let Reader { stream, rules, parser, notes, .. } = self;
            let has_ended = stream.parse_before(fence, parser.unit(), |cursor| {
                match parser.read(cursor, batch, rules, notes) {
                    // To read more would mean to wait, and a script may need these answers first.
                    Err(Stop::More) if batch.count() > 0 => Ok(false),
                    ended => ended.map(|()| true),
                }
            });
            self.end = match has_ended {
                Ok(None | Some(false)) => None,
                Ok(Some(true)) => Some(Ok(())),
                Err(error) => Some(Err(error)),
            };
        }
        match &mut self.end {
            _ if batch.count() > 0 => Ok(true),
            Some(end) => std::mem::replace(end, Ok(())).map(|()| false),
            None => Ok(false),
        }
    }

    /// What messages call the text.
    pub fn name(&self) -> String {
        self.stream.whole().name
    }

    /// The text of the last batch.
    pub fn text(&self) -> Text<'_> {
        Text(self.stream.cursor())
    }

    /// The notes that have come up since the last call.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.notes.take_new()
    }

    /// [`Reader::take_notes`] for a text that ends with an `error`. Those on later lines are dropped.
    pub fn take_notes_before(&mut self, error: &Error) -> Vec<Note> {
        self.notes.take_up_to(error.place.line)
    }

    /// How many bytes of the text have been read into batches.
    pub fn consumed(&self) -> u64 {
        self.stream.consumed()
    }

    /// The length of the text, if it is a regular file.
    pub fn file_len(&self) -> Option<u64> {
        self.stream.file_len()
    }
}
