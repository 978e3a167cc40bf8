//! What can be wrong with a user's text.

use std::fmt;

use super::doubt::{Quotes, Role, WatchedColumn, unread};
use super::shared_name::SharedName;
use crate::cli::shared::{NameError, SetName, quote, quote_some, shorten};

const TWICE: &str = "If the deadends and the targets need different names, give the flag twice";

/// Something wrong in a user's text.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Error {
    pub kind: Kind,
    pub place: Place,
    /// The offending text, shortened. A message begins with it, unless it is empty.
    pub text: String,
}

/// A file or an argument, and for a file the line.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub name: String,
    pub line: Option<u64>,
}

/// The cause of an [`Error`], and the way out where there is one.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Kind {
    #[error("can't be read: {0}")]
    Unreadable(String),
    #[error("this is a binary file; save it as CSV or text, in UTF-8 or in UTF-16 with a BOM")]
    Binary,
    #[error("is longer than the limit of 4 KiB for a word")]
    LongWord,
    #[error(
        "no code comes within the limit of 64 KiB for titles and comments; a header may have up to 2 MiB, if it has rows and a column that is known or given with --column"
    )]
    LongOpening,
    #[error("the record is longer than the limit of 2 MiB; is a quote left open?")]
    LongRecord,
    #[error("a key or a string is longer than the limit of 2 MiB; is a quote left open?")]
    LongMember,
    #[error(
        "the keys beside the list that are known, or hold codes, pass the limit of 32 MiB; take the list out first with jq"
    )]
    ManyMembers,
    #[error("the spaces and comments here are longer than the limit of 1 MiB")]
    LongGap,
    #[error("more cases than the limit of 100,000 stand in // comments; remove the comment marks")]
    ManyCommentedCases,
    #[error(
        "no case or set ends within the limit of 32 MiB; if an object wraps them, take them out first with jq"
    )]
    LongCase,
    #[error("brackets nest deeper than the limit of 128")]
    DeepNesting,
    #[error("--column or --set-column is given more often than the limit of 50 times")]
    ManyNames,

    #[error("is not a code of {wheels} digits{}", hints(*.is_short, *.has_fraction, *.other_wheels, .unread))]
    NotACode {
        wheels: usize,
        /// `--pad` would make it a code.
        is_short: bool,
        /// It ends in `.0`.
        has_fraction: bool,
        /// With this `--wheels`, it and the words around it would be codes.
        other_wheels: Option<usize>,
        /// The columns in which `--pad` could hide the start.
        unread: Vec<String>,
    },
    #[error("is not one code")]
    NotOneCode,
    #[error("is no code; if the set has no deadends, {}", if *.is_json { "write the empty list []" } else { "leave the cell empty" })]
    WordForNoDeadends { is_json: bool },
    #[error("an empty string is no code")]
    EmptyString,
    #[error(
        "could be one number or several codes; write one code with its digits alone, as 1212 for 1,212, and several on lines of their own"
    )]
    Number,

    #[error("is no code, and none follows; put the codes on lines of their own, or in brackets")]
    NoCodes,
    #[error(
        "mixes codes with other words; put the codes on lines of their own, and put a # before any remark"
    )]
    NotATitle,
    #[error("mixes a number with other words; if it is a title, put a blank line below it")]
    TitleNotApart,
    #[error("stands outside the list; move it inside, or put a # before it")]
    OutsideList,
    #[error(
        "a second list begins here; join the lists, keep only one, or give its label with --ignore-column. For a lock of each, give --sets a file with one on each line"
    )]
    SecondList,
    #[error("continues the list with an operator; write all its codes in one pair of brackets")]
    Operator,
    #[error("the text is cut short: it has no closing {0}")]
    Unclosed(char),
    #[error("this ] closes no bracket")]
    Unopened,
    #[error("{}", .0.swapped())]
    OtherRole(Role),
    #[error(
        "no codes are written after this label; to read another list, give its label with --column"
    )]
    LabelWithoutList,

    #[error(
        "these lines could be a table with no header, whose ids would become codes; put a header row above them, with `code` over the codes, or else write one code on each line{}", if *.has_comments { ". A header that begins with # needs --no-comments" } else { "" }
    )]
    LikeATable { has_comments: bool },
    #[error(
        "could be the header of the lines below it; if it is, use --no-comments, and if it is a comment, use --comments or put a blank line below it"
    )]
    CommentOrHeader,
    #[error(
        "could be the header that pandas gives columns with no names; if it is, use --column 0, and if it is a code, write all its digits, as in 0000"
    )]
    ZeroOrHeader,
    #[error("{}", unread(.0))]
    Watched(Vec<WatchedColumn>),
    #[error("is not a code; if it begins a header row, {}", if *.is_column_given { "give --column twice, so that it has this file's name for the codes too" } else { "pick a column with --column" })]
    MaybeHeader { is_column_given: bool },
    #[error("{0}; if this is a row of CSV, put a header row above it, with `code` over the codes")]
    MaybeRow(Box<Kind>),
    #[error(
        "begins a table with no header; put a header row above it, with `code` over the codes, or if it is the header, use --column"
    )]
    NoHeader,
    #[error("is not a code; if | stands between cells, put the line sep=| above the header row")]
    Bars,
    #[error("has several columns or keys; pick one with --column NAME")]
    NoColumnPicked,
    #[error("has no column or key {}; give --column the name of the one with the codes. {TWICE}", quote(.given))]
    ColumnNotAmong { given: String },
    #[error("is given as the column, but no header row, key or label has that name")]
    NoSuchColumn,
    #[error("is given with --set-column, but no column or key has that name")]
    NoSuchSetColumn,
    #[error(
        "is given with --start-column, but no column or key has that name; no flag reads a nested key, so move one out first with jq"
    )]
    NoSuchStartColumn,
    #[error("is another start than {0}, which an earlier row gives this set")]
    SecondStart(crate::Code),
    #[error("{0}. If this column or key holds no starts, give its name with --ignore-column")]
    BadStart(Box<Kind>),
    #[error(
        "is another set than {0:?}, but the deadends of one lock are wanted; for a lock of each, use --sets, and to join them all, give the column's name with --ignore-column"
    )]
    SecondSet(SetName),
    #[error(
        "each target must name its set, in a column or key `set`; for another name, use --set-column. {TWICE}"
    )]
    NoSetColumn,
    #[error(
        "needs a header with the columns `set` and `deadend`; for other names, use --set-column and --column, and give a column of starts with --start-column. {TWICE}"
    )]
    NoSetsHeader,
    #[error("names two columns or keys that could hold the same thing; rename one of them")]
    TwoColumns,
    #[error("{0}")]
    SharedName(Box<SharedName>),
    #[error("is a column or key of the input already; append under another name")]
    NameTaken,
    #[error("{0}. The row holds \\\", but a backslash escapes no quote in CSV; write \"\" for it")]
    Backslash(Box<Kind>),
    #[error("a quote in this row is never closed")]
    OpenQuote,
    #[error(
        "a quote opens here, and the next one is on a later line with text after it; close the quote, or double it if it is text"
    )]
    StrayQuote,
    #[error("{0}")]
    DoubtfulQuotes(Quotes),
    #[error("the row has no name of a set")]
    NoSet,
    #[error("{0}")]
    Name(Box<NameError>),
    #[error(
        "the object names no set; give it the key \"set\", or pick another with --set-column. {TWICE}"
    )]
    NoSetKey,
    #[error("the object has both a `set` and a `name`; pick the set's name with --set-column")]
    SetAndName,
    #[error(
        "is no row of a set, as it has no cell for deadends; remove it if it is a title or belongs to another file, or end it with the delimiter if it is an empty set"
    )]
    NoRowOfSet,
    #[error("the row has no code, although its set has other rows")]
    BlankRow,
    #[error(
        "whole sets and rows of sets are mixed here; give every object the key \"set\", or give each set one object with \"name\" and \"deadends\""
    )]
    WholeSetsAndRows,
    #[error(
        "is the header again, but with its columns in another order; give each file a run of its own, or the same order"
    )]
    ReorderedHeader,
    #[error("the row has more cells than the header")]
    LongRow,
    #[error("the row has no code in column {0}")]
    EmptyCell(usize),
    #[error(
        "this line begins with # but could be a row; if such lines are comments, use --comments, and if they are rows, use --no-comments"
    )]
    CommentOrRow,

    #[error("bad JSON at column {column}: {cause}")]
    Json { column: usize, cause: String },
    #[error("bad JSON: expected a key in double quotes, a colon and a value")]
    NoMember,
    #[error("holds no code and no list of codes")]
    NoCodeInObject,
    #[error("{0}; if an object wraps the records, take them out first with jq, as in `jq .data`")]
    MayWrap(Box<Kind>),
    #[error(
        "the object has no {}; for other keys, use --set-column and --column, and give a key of starts with --start-column. {TWICE}", quote(.0)
    )]
    NoKeysOfSet(String),
    #[error(
        "stands inside a list of deadends, where only the keys `deadend` and `code` are read, and no flag picks another; make a plain list of the codes first with jq, as in `map(.jam)`"
    )]
    InnerRecords,
    #[error("the records in one list of deadends name different sets")]
    InnerSets,
    #[error("has no known key either")]
    NoKnownKey,
    #[error("no record within the limit of 64 KiB has the keys that are needed")]
    NoFitRecord,
    #[error("is not a JSON object")]
    NotAnObject,
    #[error("the object has no {}", quote(.0))]
    NoKey(String),

    #[error(
        "found no case: expected JSON objects, `deadends = [...]` with `target = ...`, a list with a target below it, or UVa 10067 input"
    )]
    NoCase,
    #[error("these deadends have no target")]
    NoTarget,
    #[error("this target has no deadends before it")]
    NoDeadends,
    #[error(
        "this target may belong to the deadends before it or to those after it; put each case's deadends first"
    )]
    TargetInDoubt,
    #[error("stands where a list of deadends should begin")]
    NoList,
    #[error(
        "is another start than {0}, which is in use; a label sets none, so give it with --start, or as the key \"start\" of a JSON object. If it is no start, use --ignore-column start"
    )]
    OtherStart(crate::Code),
    #[error("is not {0}, which UVa 10067 input has here")]
    NotUva(&'static str),
    #[error("read as UVa 10067 input, the line or the text ends before {0}")]
    UvaCutShort(&'static str),
}

fn hints(
    is_short: bool,
    has_fraction: bool,
    other_wheels: Option<usize>,
    unread: &[String],
) -> String {
    let pad = match has_fraction {
        true => "; use --pad if it was saved as a number",
        false => "; use --pad if it has lost leading zeros",
    };
    let hints = match (is_short, other_wheels) {
        (true, Some(wheels)) => format!("{pad}, or else --wheels {wheels}"),
        (true, None) => pad.to_owned(),
        (false, Some(wheels)) => format!("; for a larger lock, use --wheels {wheels}"),
        (false, None) => String::new(),
    };
    if unread.is_empty() {
        return hints;
    }
    format!(
        "{hints}. No start is given either, so if it stands under {}, give that name with --start-column",
        quote_some(unread.iter(), 0)
    )
}

impl Place {
    /// How the place with this name and line is written.
    pub fn shown(name: &str, line: Option<u64>) -> impl fmt::Display {
        fmt::from_fn(move |out| {
            out.write_str(name)?;
            line.map_or(Ok(()), |line| write!(out, ":{line}"))
        })
    }

    /// An error here, about `text`, which may be empty.
    #[cold]
    pub fn error(self, kind: Kind, text: impl AsRef<[u8]>) -> Error {
        let text = shorten(text.as_ref());
        Error { kind, place: self, text }
    }

    /// An error about the `names` of a header or an object, which are shown unless it quotes its own.
    pub fn error_in_names(self, kind: Kind, names: impl AsRef<[u8]>) -> Error {
        match kind {
            Kind::TwoColumns => self.error(kind, names),
            _ => self.error(kind, ""),
        }
    }

    /// The error for a blank row here, whose set has other rows.
    #[cold]
    pub fn blank_row(self) -> Error {
        self.error(Kind::BlankRow, "")
    }
}

impl Error {
    /// Whether it is a doubt about the whole text, which ends the run even under `--keep-going`.
    pub fn is_about_layout(&self) -> bool {
        matches!(self.kind, Kind::Watched(_) | Kind::OtherRole(_) | Kind::SharedName(_))
    }

    /// Adds the way out for an object around records, if the `text` opens one that has others in it.
    pub fn suggest_unwrapping(self, text: &[u8]) -> Error {
        match text.starts_with(b"{") && text[1..].contains(&b'{') {
            true => Error { kind: Kind::MayWrap(self.kind.into()), ..self },
            false => self,
        }
    }

    /// Adds the hint that a word which is no code would be one with so many `wheels`.
    pub fn suggest_wheels(&mut self, wheels: usize) {
        if let Kind::NotACode { other_wheels, .. } = &mut self.kind {
            *other_wheels = Some(wheels);
        }
    }

    /// Adds the hint that one of the `unread` columns may hold the start, if this asks for `--pad`. A start
    /// that has lost its zeros too looks like any other number.
    pub fn suggest_start(mut self, unread: impl FnOnce() -> Vec<String>) -> Error {
        if let Kind::NotACode { is_short: true, unread: names, .. } = &mut self.kind {
            *names = unread();
        }
        self
    }

    /// The message without its place.
    pub fn cause(&self) -> impl fmt::Display {
        fmt::from_fn(|out| match self.text.as_str() {
            "" => write!(out, "{}", self.kind),
            text => write!(out, "{} {}", quote(text), self.kind),
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.place, self.cause())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Place::shown(&self.name, self.line).fmt(out)
    }
}
