//! What a user is told about a text: errors, which stop something, and notes, which don't.

mod error;
mod note;

pub use self::error::{Error, Kind, Place};
pub use self::note::{Note, Notes, Quotes, Remark};
