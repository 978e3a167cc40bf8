//! JSON objects that follow each other: records with a code each, or cases, or sets.
//!
//! `frames` finds where each object ends, and `object` parses one, or else the fast path in `plain` does.
//! `members` gives each key its meaning. `records` takes a code from each object, under the key that
//! `keys` picks. `set_keys` picks for an object in a file of sets.

mod frames;
mod keys;
mod members;
mod object;
mod plain;
mod records;
mod set_keys;

pub use self::frames::{Frames, first_brace, key_at, opens_a_record};
pub use self::keys::{Keys, is_nested};
pub use self::members::{KeyCache, Members};
pub use self::object::{Object, is_sound_so_far};
pub use self::plain::Scanner;
pub use self::records::RecordParser;
pub use self::set_keys::{SetKeys, is_map_of_sets};
