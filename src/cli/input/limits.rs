//! The limits of size, most of them in bytes. `docs/guarantees.md` states them, and so does each one's error.

pub const KIB: usize = 1024;
pub const MIB: usize = KIB * KIB;

/// The longest word.
pub const MAX_WORD: usize = 4 * KIB;
/// The most that may come before a list's first code.
pub const MAX_OPENING: usize = 64 * KIB;
/// How much text is searched for the best list: twice that, so that what begins within it can be seen.
pub const WINDOW: usize = 2 * MAX_OPENING;
/// The longest CSV row or JSON record.
pub const MAX_RECORD: usize = 2 * MIB;
/// The most that a parser looks ahead, over spaces and comments, to tell what a word or a bracket is.
pub const MAX_LOOK_AHEAD: usize = MIB;
/// The most comments above JSON or UVa input.
pub const MAX_COMMENTS: usize = MIB;
/// The longest case or set, with the text before it.
pub const MAX_CASE: usize = 32 * MIB;
/// The number of cases in `//` comments, which are held in case there are no others.
pub const MAX_COMMENTED_CASES: usize = 100_000;
/// The deepest nesting of JSON, in brackets.
pub const MAX_NESTING: usize = 128;
/// The number of names that `--column` can give, and that `--set-column` can.
pub const MAX_GIVEN: usize = 50;

/// No limit: from this length on, it pays to keep a row or an object that two reads share from the real parser.
pub const LONG_RECORD: usize = KIB;
