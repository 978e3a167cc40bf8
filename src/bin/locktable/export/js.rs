//! The JavaScript reader, and a table's bytes for it to open.

use locktable::Table;

use super::source::{self, Name};

const READER: &str = include_str!("../../../../bindings/js/locktable.js");

pub fn module(table: &Table<'_>, name: &Name) -> String {
    let bytes = source::hex_lines(table.as_bytes());
    let constants = format!("const HEX = `\n{bytes}`.replace(/\\s/g, \"\");\n");
    let banner = source::banner(table, name, "//");
    source::fill(include_str!("templates/lock.js"), [&banner, READER, &constants])
}
