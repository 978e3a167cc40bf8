//! A `no_std` module that answers from the entries.

use locktable::Table;

use super::source::{self, Name};

pub fn module(table: &Table<'_>, name: &Name) -> String {
    let entries = source::lines(
        source::entries(table),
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
    let banner = source::banner(table, name, "//");
    source::fill(include_str!("templates/lock.rs"), [&banner, &constants])
}
