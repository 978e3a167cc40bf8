//! Lists of codes and whole problems, as people type them. `docs/input.md` gives the rules.
//!
//! An [`Input`] holds bytes and cuts them into tokens. The `opening` of a list decides its form,
//! and a [`List`] then streams its codes. [`Cases`] builds on both.
//!
//! An error in the outer `Result` ends the reading. A [`Mistake`] in the inner one spoils a single
//! code or case, and reading can go on.

mod brackets;
mod cases;
mod characters;
mod columns;
mod header;
mod input;
mod lane;
mod line;
mod list;
mod mistake;
mod opening;
mod rows;
mod rules;
mod tokens;

pub use self::cases::{Case, Cases, read_set};
pub use self::input::{Input, Watcher};
pub use self::lane::Run;
pub use self::list::{List, read_deadends};
pub use self::mistake::Mistake;
pub use self::rules::{Column, Origin, Role, Rules};

const KIB: usize = 1024;

/// The longest word, in bytes.
const MAX_WORD: usize = 4 * KIB;
/// The most that may come before a list's first code.
const MAX_OPENING: usize = 64 * KIB;
/// The longest row of a CSV file.
const MAX_ROW: usize = 64 * KIB;
/// The longest case, with the prose before it, and the longest line of sets.
const MAX_CASE: usize = 32 * KIB * KIB;
/// The deepest nesting of brackets in a case.
const MAX_NESTING: usize = 128;
