use super::source::{self, Name};
use locktable::Table;

pub fn header(table: &Table<'_>, name: &Name) -> String {
    let entries = source::entry_lines(
        table,
        24,
        |byte| format!("{byte},"),
        |line| format!("    {line}\n"),
    );
    let constants = format!(
        "enum {{ lock_wheels = {}, lock_entry_bits = {} }};\n\
         static const char lock_start[] = \"{}\";\n\
         static const unsigned char lock_entries[] = {{\n{entries}}};\n",
        table.wheels(),
        source::entry_bits(table),
        table.start(),
    );
    let named = |source: &str| source.replace("lock_", &format!("{}_", name.0));
    let banner = source::banner(table, name, "//");
    source::fill(
        &named(include_str!("templates/lock.h")),
        banner,
        named(&constants),
    )
}
