//! What a user should know about text that has one sensible reading.

use std::{fmt, mem};

use super::error::Place;
use crate::cli::shared::quote;

/// A remark on a place in a user's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    place: Place,
    remark: Remark,
}

/// What a note says. Its text is at the end of this file.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    Titles { first: String, more: usize },
    SkippedRow,
    RepeatedHeader,
    SkippedCodes,
    TargetsOfSets,
    EmptySet,
    CommentedCase,
    ListInProse,
}

/// The notes on one text, of which there is at most one of each kind.
#[derive(Clone, Default)]
pub struct Notes {
    all: Vec<Note>,
    /// How many of them have been handed out.
    taken: usize,
}

impl Notes {
    /// Adds the remark unless one of its kind is there. Only then is its `place` worked out, which
    /// means counting lines.
    pub fn add(&mut self, remark: Remark, place: impl FnOnce() -> Place) {
        if !self.has(&remark) {
            self.all.push(Note { place: place(), remark });
        }
    }

    /// Adds those that another has handed out.
    pub fn extend(&mut self, notes: impl IntoIterator<Item = Note>) {
        self.all.extend(notes);
    }

    /// Adds those of `other` whose kinds are new here.
    pub fn merge(&mut self, other: Notes) {
        other.all.into_iter().for_each(|note| self.add(note.remark, || note.place));
    }

    /// Whether there is a remark of this kind.
    pub fn has(&self, remark: &Remark) -> bool {
        self.all.iter().any(|note| mem::discriminant(&note.remark) == mem::discriminant(remark))
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Those that have not been handed out yet, in the order of their lines.
    pub fn take_new(&mut self) -> Vec<Note> {
        self.take_up_to(None)
    }

    /// [`Notes::take_new`] up to a line, if one is given. The others stay for later.
    pub fn take_up_to(&mut self, line: Option<u64>) -> Vec<Note> {
        let new = &mut self.all[self.taken..];
        new.sort_by_key(Note::line);
        let count = new.partition_point(|note| line.is_none() || note.line() <= line);
        self.taken += count;
        new[..count].to_vec()
    }
}

impl Note {
    pub fn new(place: Place, remark: Remark) -> Note {
        Note { place, remark }
    }

    pub fn line(&self) -> Option<u64> {
        self.place.line
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let remark = match &self.remark {
            Remark::Titles { first, more: 0 } => &format!("skipped the title {}", quote(first)),
            Remark::Titles { first, more } => {
                &format!("skipped the title {}, and {more} more", quote(first))
            }
            Remark::SkippedRow => {
                "skipped this row, and any others that are empty or comments; has it lost its code?"
            }
            Remark::RepeatedHeader => {
                "skipped the header, which comes again here, and any later repeats"
            }
            Remark::SkippedCodes => "skipped codes here that are no part of what was asked for",
            Remark::TargetsOfSets => {
                "answered every row for one lock; to answer each for the set that it names, use --dir"
            }
            Remark::EmptySet => {
                "read this set, and any others with one row and no deadend, as empty"
            }
            Remark::ListInProse => "read this bracket as the list, although it has no label",
            Remark::CommentedCase => "skipped a case that stands in a // comment",
        };
        write!(out, "{}: {remark}", self.place)
    }
}
