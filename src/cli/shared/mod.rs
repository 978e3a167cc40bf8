//! The rules that the Python package shares with the commands: what a set's name is, what its rows
//! come to, which file holds its table, how a file is written safely, and how many threads work.
//!
//! The feature `__shared` compiles this module without the rest of `cli`, so it uses none of that.

// Each module uses only those above it.
#[cfg(unix)]
mod access_list;
mod device;
mod excerpt;

mod padded;
mod span;
mod thread_count;

mod by_cell;
mod rights;

mod name;

mod group;
mod identity;
mod likeness;
mod nearest;

mod alike;

mod replace;

mod listing;
mod outlet;

mod folder;
mod rebuild;

pub use self::alike::{Matching, NameError, NameIndex};
pub use self::by_cell::{ByCell, run_len};
pub use self::excerpt::{escape, quote, quote_some, shorten};
pub use self::folder::{FoundTable, NamedFolder};
pub use self::group::{Group, add_deadends, is_blank};
pub use self::identity::{follow_links, is_same_file, regular_file};
pub use self::listing::{Listing, tables_in};
pub use self::name::{SetName, UnfitName, trim};
pub use self::nearest::{nearest, spelling_advice};
pub use self::outlet::Outlet;
pub use self::padded::padded;
pub use self::rebuild::{
    ClaimError, FileError, Others, Put, Rebuild, Slot, put_table, show_tables,
};
pub use self::replace::{WriteGuard, set_write_guard};
pub use self::span::Span;
pub use self::thread_count::thread_count;
