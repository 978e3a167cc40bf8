//! JSON objects that follow each other: records with a code each, or cases, or sets.
//!
//! `frames` finds where each object ends, and `object` parses one. `records` takes a code from each,
//! under the key that `keys` picks, and on the fast path in `plain` where it can.

mod frames;
mod keys;
mod object;
mod plain;
mod records;

pub use self::frames::{Frames, opens_a_record};
pub use self::keys::{Keys, is_nested};
pub use self::object::{Object, is_sound_so_far};
pub use self::plain::Scanner;
pub use self::records::RecordParser;
