//! The limits of size, in bytes. `docs/guarantees.md` states them, and so does each one's error.

pub const KIB: usize = 1024;
pub const MIB: usize = KIB * KIB;

/// The longest word.
pub const MAX_WORD: usize = 4 * KIB;
/// The most that may come before a list's first code.
pub const MAX_OPENING: usize = 64 * KIB;
/// The longest CSV row or JSON record.
pub const MAX_RECORD: usize = 64 * KIB;
/// The most comments above JSON or UVa input.
pub const MAX_COMMENTS: usize = MIB;
/// The longest case or set, with the text before it.
pub const MAX_CASE: usize = 32 * MIB;
/// The deepest nesting of JSON, in brackets.
pub const MAX_NESTING: usize = 128;
