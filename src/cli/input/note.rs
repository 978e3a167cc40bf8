//! What a user should know about text that was read without an error.

use std::{fmt, mem};

use super::cursor::Cursor;
use super::error::Place;

/// A remark on a place in a user's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    place: Place,
    remark: Remark,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Remark {
    Titles { first: String, more: usize },
    SkippedRow,
    SkippedCodes,
    CommentLikeHeader,
    OtherRole,
    SeveralSets,
    CasesAsTargets,
    LikeANumber,
    CommentedCase,
    AlikeNames,
    LabelWithoutList,
    ListInProse,
    ZeroLikeHeader,
}

/// The notes on one text, of which there is at most one of each kind.
#[derive(Default)]
pub(super) struct Notes {
    all: Vec<Note>,
    taken: usize,
}

impl Notes {
    /// Adds a remark on the text at the cursor.
    pub fn add(&mut self, remark: Remark, cursor: &Cursor<'_>) {
        self.add_with(remark, || cursor.place(cursor.at));
    }

    pub fn add_with(&mut self, remark: Remark, place: impl FnOnce() -> Place) {
        let kind = mem::discriminant(&remark);
        if !self.all.iter().any(|note| mem::discriminant(&note.remark) == kind) {
            self.all.push(Note { place: place(), remark });
        }
    }

    pub fn remove(&mut self, remark: &Remark) {
        self.all.retain(|note| note.remark != *remark);
    }

    /// Those that have been added since the last call.
    pub fn take_new(&mut self) -> Vec<Note> {
        self.all[mem::replace(&mut self.taken, self.all.len())..].to_vec()
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let remark = match &self.remark {
            Remark::Titles { first, more: 0 } => &format!("skipped the title {first:?}"),
            Remark::Titles { first, more } => {
                &format!("skipped the title {first:?}, and {more} more")
            }
            Remark::SkippedRow => {
                "skipped this row, and any others that are empty or comments; has it lost its code?"
            }
            Remark::SkippedCodes => "skipped codes here that are no part of what was asked for",
            Remark::CommentLikeHeader => {
                "read this line as a comment, and every column below it as codes; if it is a header, remove the comment mark"
            }
            Remark::OtherRole => {
                "these codes are named as targets but read as deadends, or the other way round"
            }
            Remark::SeveralSets => {
                "read the rows of every set as one list; for a table of each, use locktable build --sets with --dir"
            }
            Remark::CasesAsTargets => {
                "read only the targets; to use each object's own deadends, use --cases"
            }
            Remark::LabelWithoutList => {
                "no codes are written after this label, so another list was read"
            }
            Remark::ListInProse => "read this bracket as the list, although it has no label",
            Remark::ZeroLikeHeader => {
                "read this 0 as a code; if it is a column's name, use --column 0"
            }
            Remark::AlikeNames => {
                "read this row as a new set, although its name is nearly that of an earlier one"
            }
            Remark::CommentedCase => "skipped a case that stands in a // comment",
            Remark::LikeANumber => {
                "read this line as several codes, although it looks like one number"
            }
        };
        write!(out, "{}: {remark}", self.place)
    }
}
