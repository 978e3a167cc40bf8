//! Precomputed answers for a combination lock with deadends.
//!
//! A lock has wheels of the digits 0 to 9 that wrap, and jams on any of its *deadends*. A [`Table`]
//! holds, for every [`Code`], the fewest single-notch turns that reach it from the start: its
//! *moves*. The usual lock of four wheels takes 2,524 bytes, and each answer takes constant time.
//!
//! ```
//! # #[cfg(feature = "build")] {
//! use locktable::{Code, Lock, Table};
//!
//! let lock = Lock::with_deadends(["0201", "0101", "0102", "1212", "2002"])?;
//! let bytes: Vec<u8> = lock.build_table();
//!
//! let table = Table::from_bytes(&bytes)?;
//! let target: Code = "0202".parse()?;
//! assert_eq!(table.moves(target)?, Some(6));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! | Feature | What it adds |
//! | --- | --- |
//! | none | [`Table`], [`OwnedTable`] and [`Code`]: `no_std`, and allocates nothing |
//! | `build` | std, `Lock` to build tables, `Summary`, and `Solver` to choose between a table and a live search |
//! | `cli` (default) | `build`, and the commands `locktable` and `lockquery` |
//!
//! # A table built with your program
//!
//! Depend on this crate without default features, and again as a build dependency with `build`.
//! Then your program carries the table and no search:
//!
//! ```ignore
//! // build.rs
//! let table = locktable::Lock::with_deadends(["0201", "0101"])?.build_table();
//! std::fs::write(std::env::var("OUT_DIR")? + "/lock.lkt", table)?;
//!
//! // src/lib.rs
//! let table = locktable::Table::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/lock.lkt")))?;
//! ```
//!
//! # A table in a mapped file
//!
//! A [`Table`] takes bytes and leaves the mapping to you, because only you can know that nobody
//! will write to the file. The commands do map their tables, and watch them for changes.
//!
//! ```
//! # #[cfg(feature = "cli")] {
//! # let path = "tests/fixtures/v1/example.lkt";
//! let file = std::fs::File::open(path)?;
//! // SAFETY: `locktable build` replaces a table by renaming, which leaves this mapping intact.
//! let map = unsafe { memmap2::Mmap::map(&file)? };
//! let table = locktable::Table::from_bytes(&map)?;
//! assert_eq!(table.moves("0202".parse()?)?, Some(6));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(not(feature = "build"), no_std)]

// Each module uses only those above it.
mod code;

mod table;

#[cfg(feature = "build")]
mod lock;

#[cfg(feature = "build")]
mod search;

#[cfg(feature = "build")]
mod generate;

#[cfg(feature = "build")]
mod solver;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(all(feature = "__shared", not(feature = "cli")))]
#[doc(hidden)]
pub mod cli {
    pub mod shared;
}

#[cfg(all(doctest, feature = "build"))]
#[doc = include_str!("../README.md")]
struct Readme;

pub use crate::code::{Code, CodeError};
#[cfg(feature = "build")]
pub use crate::lock::{DeadendError, Difference, Lock};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use crate::solver::SMALL_LOCK_WHEELS;
#[cfg(feature = "build")]
pub use crate::solver::{Solver, Source};
#[cfg(feature = "build")]
pub use crate::table::Summary;
pub use crate::table::{OwnedTable, Route, Table, TableError};
