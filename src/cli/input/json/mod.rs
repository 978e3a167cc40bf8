//! JSON objects that follow each other: records with a code each, or cases, or sets.
//!
//! `frames` finds where each object ends, `object` parses one, and `keys` says which of its values hold
//! what. The fast path does all three with `plain` and `key_cache`. `records` takes a code from each object.
//! `walker` goes through an object that may be too long to parse, and through the objects inside one.

mod frames;
mod key_cache;
mod keys;
mod object;
mod plain;
mod records;
mod scan;
mod walker;

pub use self::frames::{Frames, first_brace, opens_a_record};
pub use self::key_cache::KeyCache;
pub use self::keys::{Key, Values, require};
pub use self::object::{Object, is_nested, is_sound_so_far};
pub use self::plain::Scanner;
pub use self::records::{RecordParser, model_of};
pub use self::scan::Extent;
pub use self::walker::{Member, Walker};
