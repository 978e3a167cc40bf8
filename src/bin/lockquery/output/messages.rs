//! The errors and notes of one batch, in the order of their lines.
//!
//! A draft can't know on which line a row stands, as the text before it may not have been read. So an
//! error keeps its row, and gets its line in the batch's turn.

use std::fmt::{Display, Write};
use std::iter::Peekable;
use std::ops::Range;
use std::vec;

use locktable::cli::console::Messages;
use locktable::cli::input::{Note, Place};

/// The errors that go with a page, and have not been told yet.
#[derive(Default)]
pub struct Faults {
    list: Vec<Fault>,
    causes: String,
}

struct Fault {
    /// Its position in the batch.
    row: usize,
    /// How long the page was before the line that keeps its place.
    page_len: usize,
    /// Where its text is in `Faults::causes`.
    cause: Range<usize>,
}

impl Faults {
    pub fn add(&mut self, row: usize, page_len: usize, cause: impl Display) {
        let start = self.causes.len();
        write!(self.causes, "{cause}").expect("a string takes any text");
        self.list.push(Fault { row, page_len, cause: start..self.causes.len() });
    }

    /// The row, the page's length and the cause of each.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize, &str)> {
        self.list.iter().map(|fault| (fault.row, fault.page_len, &self.causes[fault.cause.clone()]))
    }

    /// The length of all their causes.
    pub fn text_len(&self) -> usize {
        self.causes.len()
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.causes.clear();
    }
}

/// What only the batch whose turn it is knows, and the messages that it is about to write.
pub struct Turn<'a> {
    /// What messages call the text.
    name: &'a str,
    line_of_row: &'a mut dyn FnMut(usize) -> Option<u64>,
    /// The reader's notes that are still to be told.
    notes: Peekable<vec::IntoIter<Note>>,
    pub messages: Messages,
}

impl<'a> Turn<'a> {
    pub fn new(
        name: &'a str,
        line_of_row: &'a mut dyn FnMut(usize) -> Option<u64>,
        notes: Vec<Note>,
    ) -> Turn<'a> {
        let notes = notes.into_iter().peekable();
        Turn { name, line_of_row, notes, messages: Messages::default() }
    }

    /// The whole message for a row, with its place.
    pub fn message(&mut self, row: usize, cause: impl Display) -> String {
        format!("{}: {cause}", Place::shown(self.name, (self.line_of_row)(row)))
    }

    /// Adds the error of a row to the messages, after the notes up to its line.
    pub fn add_error(&mut self, row: usize, cause: &str) {
        let line = (self.line_of_row)(row);
        self.add_notes_up_to(line);
        self.messages.error(format_args!("{}: {cause}", Place::shown(self.name, line)));
    }

    /// Adds the notes up to a row's line. If that is not known it adds them all, so that none is lost.
    pub fn add_notes_up_to_row(&mut self, row: usize) {
        if self.notes.peek().is_some() {
            let line = (self.line_of_row)(row);
            self.add_notes_up_to(line.or(Some(u64::MAX)));
        }
    }

    fn add_notes_up_to(&mut self, line: Option<u64>) {
        while let Some(note) = self.notes.next_if(|note| note.line() <= line) {
            self.messages.note(note);
        }
    }

    pub fn add_remaining_notes(&mut self) {
        for note in &mut self.notes {
            self.messages.note(note);
        }
    }
}
