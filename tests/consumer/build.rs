fn main() -> Result<(), Box<dyn std::error::Error>> {
    let lock = locktable::Lock::with_deadends(["0201", "0101", "0102", "1212", "2002"])?;
    std::fs::write(std::env::var("OUT_DIR")? + "/lock.lkt", lock.build_table())?;
    Ok(())
}
