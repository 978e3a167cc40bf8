use super::source::{self, Name};
use locktable::Table;

pub fn module(table: &Table<'_>, name: &Name) -> String {
    let entries = source::hex_lines(table);
    let constants = format!(
        "const START = \"{}\";\n\
         const ENTRY_BITS = {};\n\
         const ENTRIES = `\n{entries}`.replace(/\\s/g, \"\");\n",
        table.start(),
        source::entry_bits(table),
    );
    source::fill(
        include_str!("templates/lock.js"),
        source::banner(table, name, "//"),
        constants,
    )
}
