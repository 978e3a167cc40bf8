//! A Python module that answers from the entries.

use locktable::Table;

use super::source::{self, Name};

pub fn module(table: &Table<'_>, name: &Name) -> String {
    let entries = source::hex_lines(source::entries(table));
    let constants = format!(
        "_START: Final = \"{}\"\n\
         _ENTRY_BITS: Final = {}\n\
         _ENTRIES: Final = bytes.fromhex(\"\"\"\n{entries}\"\"\")\n",
        table.start(),
        source::entry_bits(table),
    );
    let banner = source::banner(table, name, "#");
    source::fill(include_str!("templates/lock.py"), [&banner, &constants])
}
