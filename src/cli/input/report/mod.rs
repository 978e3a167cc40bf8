//! What a user is told about a text: errors, which stop something, and notes, which don't.

mod doubt;
mod error;
mod note;
mod shared_name;

pub use self::doubt::{Quotes, Role, Sign, Watch, WatchedColumn};
pub use self::error::{Error, Kind, Place};
pub use self::note::{Note, Notes, Remark};
pub use self::shared_name::{Rival, SharedName, Whose};
