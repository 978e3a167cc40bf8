//! JSON objects that follow each other: records with a code each, or cases, or sets.
//!
//! `frames` finds where each object ends, `object` parses one, and `records` takes a code from each.

mod frames;
mod object;
mod records;

pub use self::frames::Frames;
pub use self::object::{Object, is_sound_so_far};
pub use self::records::RecordParser;
