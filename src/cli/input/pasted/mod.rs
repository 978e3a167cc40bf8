//! Codes among other text, as people paste it from source code or from a problem's page.
//!
//! `labels` finds the lists and values in such text, and says what each is called. On that rest
//! `best` and `embedded`, which pick one list and read it, and `statement` and `console`, which read whole
//! problems. `uva` reads problems that have no labels at all.

mod best;
mod console;
mod embedded;
mod labels;
mod pairs;
mod statement;
mod unread;
mod uva;

pub use self::best::{Candidate, best_list};
pub use self::console::ConsoleParser;
pub use self::embedded::EmbeddedParser;
pub use self::labels::{Found, Labels, ListStart, Value};
pub use self::statement::StatementParser;
pub use self::unread::{expect_no_other_start, unread_code};
pub use self::uva::UvaParser;
