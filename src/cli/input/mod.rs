//! Lists of codes and whole problems, as people save them. `docs/input.md` gives the rules.
//!
//! ```text
//! a stream  ->  detect: which form is this?  ->  the parser for that form  ->  batches
//! ```
//!
//! To follow one form, read its folder: `words` for plain lists, `csv`, `json` for objects that follow
//! each other, `lone` for one object around a list, or `pasted` for source code and problem statements.
//!
//! A [`Stream`] holds the bytes that have been read, and lends a `Cursor` over them. A parser moves
//! the cursor over all that it understands, and stops with `Stop::More` where the text runs out. The
//! stream then reads more and lends a new cursor. So a parser never reads or prints. Only `sets` shows
//! a progress bar, through the pipeline that it reads long files with.

// Each group uses only those below it. First comes what the commands call.
mod sets;

mod cases;
mod deadends;

mod list;
mod scout;

mod reader;
mod whole;

mod boundary;

mod detect;

mod lone;

mod pasted;

mod csv;
mod json;
mod words;

mod picks;
mod watched;

mod syntax;

mod batch;
mod problem;
mod skipped;

mod columns;

mod rules;

mod names_found;

mod text;

mod limits;
mod report;

pub use self::batch::{Bad, Batch, Items, Record, RecordKind, Span, Text};
pub use self::cases::{CaseBatch, cases};
pub use self::csv::is_one_quoted_cell;
pub use self::deadends::{BuiltLock, LockBuilder};
pub use self::list::List;
pub use self::names_found::{NamesFound, ReadBy};
pub use self::problem::{Case, Set};
pub use self::reader::{Parser, Reader};
pub use self::report::{Error, Kind, Note, Place};
pub use self::rules::{Comments, Origin, Rules, Subject};
pub use self::scout::{Block, Scout};
pub use self::sets::{NamedSet, Sets};
pub use self::syntax::CellSyntax;
pub use self::text::Stream;
