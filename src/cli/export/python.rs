use super::source::{self, Name};
use crate::table::Table;

pub fn module(table: &Table<'_>, name: &Name) -> String {
    let entries = source::hex_lines(table);
    let constants = format!(
        "_START: Final = \"{}\"\n\
         _ENTRY_BITS: Final = {}\n\
         _ENTRIES: Final = bytes.fromhex(\"\"\"\n{entries}\"\"\")\n",
        table.start(),
        table.header.entry_bits,
    );
    source::fill(
        include_str!("templates/lock.py"),
        source::banner(table, name, "#"),
        constants,
    )
}
