use super::source::{self, Name};
use crate::table::Table;

pub fn module(table: &Table<'_>, name: &Name) -> String {
    let entries = source::entry_lines(table, 40, |byte| format!("{byte:02x}"), |line| line + "\n");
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
