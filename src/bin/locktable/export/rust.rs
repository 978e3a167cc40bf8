use super::source::{self, Name};
use locktable::Table;

pub fn module(table: &Table<'_>, name: &Name) -> String {
    let entries = source::entry_lines(
        table,
        23,
        |byte| format!("\\x{byte:02x}"),
        |line| format!("    {line}\\\n"),
    );
    let constants = format!(
        "const START: &[u8] = b\"{}\";\n\
         const ENTRY_BITS: usize = {};\n\
         static ENTRIES: &[u8] = b\"\\\n{entries}\";\n",
        table.start(),
        source::entry_bits(table),
    );
    source::fill(
        include_str!("templates/lock.rs"),
        source::banner(table, name, "//"),
        constants,
    )
}
