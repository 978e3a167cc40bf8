//! The C reader, and a table that needs no opening.

use locktable::Table;
use sha2::{Digest, Sha256};

use super::source::{self, Name};

const READER: &str = include_str!("../../../../bindings/c/locktable.h");

/// Whether an export of this name would define `lkt_moves` or `lkt_towards_start` a second time.
pub fn clashes_with_reader(name: &Name) -> bool {
    matches!(name.to_string().as_str(), "lkt" | "lkt_towards")
}

pub fn header(table: &Table<'_>, name: &Name) -> String {
    let entries = source::lines(
        source::entries(table),
        24,
        |byte| format!("{byte},"),
        |line| format!("    {line}\n"),
    );
    let wheels = table.wheels();
    let bits = source::entry_bits(table);
    let start = table.start();
    let constants = format!(
        "enum {{ {name}_wheels = {wheels}, {name}_entry_bits = {bits} }};\n\
         static const char {name}_start[] = \"{start}\";\n\
         static const unsigned char {name}_entries[] = {{\n{entries}}};\n\
         static const lkt_table {name}_table_ = {{{wheels}, \"{start}\", {bits}, {name}_entries}};\n",
    );
    // The include guard tells the same table, included twice, from another under the same name.
    let digest = format!("{:X}", Sha256::digest(table.as_bytes()));
    let template = include_str!("templates/lock.h")
        .replace("DIGEST", &digest[..16])
        .replace("lock_", &format!("{name}_"));
    let banner = source::banner(table, name, "//");
    source::fill(&template, [&banner, READER, &constants])
}
