use super::source::{self, Name};
use crate::table::Table;

pub fn module(table: &Table<'_>, name: &Name) -> String {
    let entries = source::entry_lines(table, 40, |byte| format!("{byte:02x}"), |line| line + "\n");
    let constants = format!(
        "const START = \"{}\";\n\
         const ENTRY_BITS = {};\n\
         const ENTRIES = `\n{entries}`.replace(/\\s/g, \"\");\n",
        table.start(),
        table.header.entry_bits,
    );
    source::fill(
        include_str!("templates/lock.js"),
        source::banner(table, name, "//"),
        constants,
    )
}
