//! What an input with two readings leaves open, and the flags that settle it.

use std::fmt;

/// What the codes of a list are for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Deadends,
    Targets,
}

/// Why a column that is not read is *watched*, which makes a code in it an error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Watch {
    /// Its name is like `start`, and no start is read.
    Start,
    /// The same among targets, where no flag could read it.
    LikeStartAmongTargets,
    /// It is `start` or `deadends`, among targets.
    AmongTargets,
    /// It is `start` among targets, and the deadends have one too.
    SecondStart,
    /// Its name is like `target` or `deadend`, and the codes are taken from `code`.
    BesideCode,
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

impl fmt::Display for Watch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Watch::Start => {
                "if it holds the start, give its name with --start-column, or else with --ignore-column"
            }
            Watch::LikeStartAmongTargets => {
                "--start-column reads a start only among deadends, sets and cases, so move it there, or give its name with --ignore-column"
            }
            Watch::AmongTargets => {
                "if each row is a whole problem, write them as JSON and use --cases, or else give its name with --ignore-column"
            }
            Watch::SecondStart => {
                "to read only the start that the deadends give, use --ignore-column start --start-column start"
            }
            Watch::BesideCode => {
                "the codes are taken from `code`, so pick one of the two with --column, or give this name with --ignore-column"
            }
        })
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
