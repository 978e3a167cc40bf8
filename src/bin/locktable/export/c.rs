//! The C reader, and a table that needs no opening.

use locktable::Table;
use sha2::{Digest, Sha256};

use super::source::{self, Name};

const READER: &str = include_str!("../../../../bindings/c/locktable.h");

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
    // Under these names the export would define one of the reader's functions, so that gives way.
    let is_taken = ["lkt", "lkt_towards"].contains(&&*name.to_string());
    let prefixed = |source: &str| match is_taken {
        true => source.replace("lkt_", "lkt0_"),
        false => source.to_owned(),
    };
    let table_type = prefixed("lkt_table");
    let constants = format!(
        "enum {{ {name}_wheels = {wheels}, {name}_entry_bits = {bits} }};\n\
         static const char {name}_start[] = \"{start}\";\n\
         static const unsigned char {name}_entries[] = {{\n{entries}}};\n\
         static const {table_type} {name}_table_ = {{{wheels}, \"{start}\", {bits}, {name}_entries}};\n",
    );
    // The include guard tells the same table, included twice, from another under the same name.
    let digest = format!("{:X}", Sha256::digest(table.as_bytes()));
    let template = prefixed(include_str!("templates/lock.h"))
        .replace("DIGEST", &digest[..16])
        .replace("lock_", &format!("{name}_"));
    let banner = source::banner(table, name, "//");
    source::fill(&template, [&banner, &prefixed(READER), &constants])
}
