//! Shows the way from any code to 0202, from an embedded table and with no search.
//!
//! ```text
//! cargo run --example hint --no-default-features -- 0000
//! ```

use locktable::Table;

/// From `locktable build data/example.txt --start 0202 -o examples/to-0202.lkt`. Routes lead to a
/// table's start, so this one starts at the goal.
static TABLE: &[u8] = include_bytes!("to-0202.lkt");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let position = std::env::args().nth(1).unwrap_or("0000".to_owned()).parse()?;
    let table = Table::from_bytes(TABLE)?;
    match table.route(position)? {
        Some(route) => route.for_each(|code| println!("{code}")),
        None if table.is_deadend(position)? => println!("{position} is a deadend"),
        None => println!("{position} is cut off"),
    }
    Ok(())
}
