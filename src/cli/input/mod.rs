//! Lists of codes and whole problems, as people save them. `docs/input.md` gives the rules.
//!
//! ```text
//! Stream  ->  the form  ->  a parser for that form  ->  Batch, CaseBatch or Set
//! ```
//!
//! A [`Stream`] holds the bytes that have been read, and lends a `Cursor` over them. A parser moves
//! the cursor over all that it understands, and stops with `Stop::More` where the text runs out. The
//! stream then reads more and lends a new cursor. So a parser never reads, and nothing here prints.

mod cases;
mod cursor;
mod error;
mod html;
mod json;
mod labels;
mod lists;
mod note;
mod rules;
mod set;
mod sets;
mod stream;
mod tokens;

pub use self::cases::{Case, CaseBatch, Cases};
pub use self::error::{Error, Kind, Place};
pub use self::lists::{Bad, Batch, Layout, List, Record};
pub use self::note::Note;
pub use self::rules::{Origin, Role, Rules};
pub use self::set::{Set, add_deadends};
pub use self::sets::{NamedSet, Sets, folded_name};
pub use self::stream::Stream;

/// Reads a text in batches: a [`List`] or [`Cases`].
pub trait Reader {
    type Batch: Default;

    /// Replaces the content of `batch` with what has come, waiting for at least one code or case.
    /// It is false at the end of the text. After an error, the text has ended.
    fn read(&mut self, batch: &mut Self::Batch) -> Result<bool, Error>;

    /// The notes that have come up since the last call.
    fn take_notes(&mut self) -> Vec<Note>;

    /// How many bytes of the text have been read into batches.
    fn consumed(&self) -> u64;
}

const KIB: usize = 1024;

/// The longest word, in bytes.
const MAX_WORD: usize = 4 * KIB;
/// The most that may come before a list's first code.
const MAX_OPENING: usize = 64 * KIB;
/// The longest CSV row or JSON record.
const MAX_RECORD: usize = 64 * KIB;
/// The longest case or set, with the text before it.
const MAX_CASE: usize = 32 * KIB * KIB;
/// The deepest nesting of JSON.
const MAX_NESTING: usize = 128;
