//! Which form is this? Detection looks at the opening of a text, and builds the parser for it.
//!
//! It only ever looks ahead. If it needs more text it starts again from the top, and once it knows
//! the form it says where the parser begins. No parser knows of this module.
//!
//! | File | Its question |
//! | --- | --- |
//! | `list` | Which form of list? Start here |
//! | `above`, `line` | What stands above the codes? |
//! | `header` | Is this row a header, and which column does it pick? |
//! | `unnamed` | Is this a table that must not pass for a plain list? |
//! | `table` | Is this text that can't be read a table, and what does it lack? |
//! | `records`, `broken` | Are these JSON records, and which key holds the codes? |
//! | `lone` | Is this one object around a list, and which member holds that? |
//! | `cases`, `sets` | Which form of whole problems, or of many sets? |

mod above;
mod broken;
mod cases;
mod form;
mod header;
mod line;
mod list;
mod lone;
mod records;
mod sets;
mod table;
mod unnamed;

pub use self::cases::{CaseForm, cases};
pub use self::form::{Form, ListParser};
pub use self::list::list;
pub use self::sets::{SetsForm, sets};
