//! The sets that a thread has answered for before. Nothing is left to be said about them, and each
//! has a table, so their rows need only a look-up.

use locktable::cli::input::ByCell;
use locktable::{Source, Table};

pub type Familiar = ByCell<Answers>;

#[derive(Clone, Copy)]
pub struct Answers {
    pub table: Table<'static>,
    pub source: Source,
}
