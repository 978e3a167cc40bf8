//! What an input with two readings leaves open, and the flags that settle it.

use std::collections::BTreeSet;
use std::fmt;

use crate::cli::shared::{quote, quote_some};

/// What the codes of a list are for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Deadends,
    Targets,
}

/// A column, key or label that is not read, and in which a code is an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WatchedColumn {
    pub position: usize,
    pub name: String,
    pub watch: Watch,
    pub sign: Sign,
}

/// Why a column is watched. `watched.rs` has the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watch {
    Start,
    StartInLabel,
    MoreDeadends,
    NoName,
    Nested,
    SecondStart,
    AmongTargets,
    StartAmongTargets,
    BesideCode,
    LeadingZero { has_start_flag: bool },
}

/// What shows that a watched cell holds a code, from the strictest to the least strict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// `3`, under the very name of a start or of deadends.
    AnyNumber,
    /// `1003` or `003`. A shorter number is a count, unless `--pad` is given or the lock is that small.
    Code,
    /// `0003` or `1002, 0003`, where every word has all the digits of a code.
    LeadingZero,
}

/// What the quotes of a row may have done, against their writer's will.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quotes {
    JoinRows,
    JoinCells,
    SplitRow,
    SplitCell,
}

impl Role {
    /// The message for codes that are named for the other role.
    pub fn swapped(self) -> &'static str {
        match self {
            Role::Deadends => {
                "these codes are named as targets, but deadends are wanted; if the files are not swapped, give that name with --column"
            }
            Role::Targets => {
                "these codes are named as deadends, but targets are wanted; if the files are not swapped, give that name with --column. For a whole problem, use --cases"
            }
        }
    }
}

/// The message for a code under the first of these `columns`, and for further ones under the others.
pub fn unread(columns: &[WatchedColumn]) -> String {
    let first = &columns[0].name;
    let mut message = format!("stands under {}, which is not read", quote(first));
    let mut seen = BTreeSet::from([first]);
    let others =
        Vec::from_iter(columns.iter().map(|column| &column.name).filter(|name| seen.insert(name)));
    if !others.is_empty() {
        message += &format!(", and more codes stand under {}", quote_some(others.into_iter(), 1));
    }
    for watch in BTreeSet::from_iter(columns.iter().map(|column| column.watch)) {
        message += &format!("; {}", watch.way_out());
    }
    message
}

impl Watch {
    fn way_out(self) -> &'static str {
        match self {
            Watch::Start => {
                "if it holds the start, give its name with --start-column, or else with --ignore-column"
            }
            Watch::StartInLabel => {
                "a label sets no start, even with --start-column, so give the start with --start, or else give the label with --ignore-column"
            }
            Watch::MoreDeadends => {
                "if it holds more deadends, give each a row of its own or put them all in one cell, or else give its name with --ignore-column"
            }
            Watch::NoName => {
                "if the deadends go on across the row, give each a row of its own or put them all in one cell, or else use --ignore-column ''"
            }
            Watch::Nested => {
                "no flag reads a nested key, so if it holds the start or more deadends, move them to the key `start` or into the list first with jq, or else give this name with --ignore-column"
            }
            Watch::SecondStart => {
                "to read only the start that the deadends give, use --ignore-column start --start-column start; if theirs has another name, the first flag is enough"
            }
            Watch::AmongTargets => {
                "if each row is a whole problem, write them as JSON and use --cases, or else give its name with --ignore-column"
            }
            Watch::StartAmongTargets => {
                "--start-column reads a start only among deadends, sets and cases, so move it there, or give its name with --ignore-column"
            }
            Watch::BesideCode => {
                "the codes are taken from `code`, so pick one of the two with --column, or give this name with --ignore-column"
            }
            Watch::LeadingZero { has_start_flag: true } => {
                "move any deadends to their own column, and give each other name with --ignore-column"
            }
            Watch::LeadingZero { has_start_flag: false } => {
                "give a column of starts with --start-column, move any deadends to their own column, and give each other name with --ignore-column"
            }
        }
    }
}

impl fmt::Display for Quotes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Quotes::JoinRows => {
                "a quoted cell holds lines that look like rows; if a quote is text, such as a ditto mark, write it as \"\"\"\", and if they are one cell, use --trust-quotes"
            }
            Quotes::JoinCells => {
                "a quoted cell holds a delimiter and goes on after its closing quote; if a quote is text, such as a ditto mark, write it as \"\"\"\", and if it is one cell, use --trust-quotes"
            }
            Quotes::SplitRow => {
                "a later line closes the quote that opens here after a space; if they are one row, remove that space, and if the quotes are text, use --trust-quotes"
            }
            Quotes::SplitCell => {
                "a lone quote after a space could open a cell; if it does, remove that space, and if it is a ditto mark, use --trust-quotes"
            }
        })
    }
}
