//! The rules that the Python package shares with the commands: what a set's name is, what its rows
//! come to, which file holds its table, how a file is written safely, and how many threads work.
//!
//! The feature `__shared` compiles this module without the rest of `cli`, so it uses none of that.

// Each module uses only those above it.
mod excerpt;

mod span;
mod thread_count;

mod by_cell;

mod name;

mod alike;
mod group;

mod replace;

mod outlet;

mod folder;

pub use self::alike::Spellings;
pub use self::by_cell::{ByCell, run_len};
pub use self::excerpt::shorten;
pub use self::folder::{FileNames, NamedFolder, Put, is_listed_as_table, put_table, tables_in};
pub use self::group::{Group, is_blank};
pub use self::name::{SetName, UnfitName, trim};
pub use self::outlet::{Outlet, follow_links, is_windows_device};
pub use self::replace::set_write_guard;
pub use self::span::Span;
pub use self::thread_count::thread_count;
