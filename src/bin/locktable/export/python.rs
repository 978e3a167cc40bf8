use super::source::{self, Name};
use locktable::Table;

pub fn module(table: &Table<'_>, name: &Name) -> String {
    let entries = source::hex_lines(table);
    let constants = format!(
        "_START: Final = \"{}\"\n\
         _ENTRY_BITS: Final = {}\n\
         _ENTRIES: Final = bytes.fromhex(\"\"\"\n{entries}\"\"\")\n",
        table.start(),
        source::entry_bits(table),
    );
    source::fill(
        include_str!("templates/lock.py"),
        source::banner(table, name, "#"),
        constants,
    )
}
