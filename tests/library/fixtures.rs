//! Tables of format version 1, as its first release wrote them. They are never regenerated.

use crate::reference::Plain;

fn fixtures() -> impl Iterator<Item = (Plain, Vec<u8>)> {
    let lock =
        |wheels, start, deadends: &[u32]| Plain { wheels, start, deadends: deadends.to_vec() };
    let fixtures = [
        ("example", Plain::example()),
        ("start-0202", Plain { start: 202, ..Plain::example() }),
        ("one-wheel", lock(1, 0, &[3, 7])),
        ("two-wheels", lock(2, 0, &[1, 9, 10, 91, 92, 98, 99])),
        ("five-wheels", lock(5, 12345, &[12346, 12355, 54321])),
        ("maze", Plain::built_in("maze")),
        ("long-maze", Plain::built_in("long-maze")),
    ];
    let read = |name| std::fs::read(format!("tests/fixtures/v1/{name}.lkt")).unwrap();
    fixtures.into_iter().map(move |(name, plain)| (plain, read(name)))
}

#[test]
fn version_1_opens_and_answers() {
    fixtures().for_each(|(plain, bytes)| plain.assert_table(&bytes));
}

#[test]
fn the_builder_still_writes_the_same_bytes() {
    fixtures().for_each(|(plain, bytes)| {
        assert!(plain.lock().build_table() == bytes, "{:?}", plain.lock())
    });
}

#[test]
fn the_format_page_shows_a_real_table() {
    let bytes = std::fs::read("tests/fixtures/v1/one-wheel.lkt").unwrap();
    let hex: Vec<String> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let page = std::fs::read_to_string("docs/format.md").unwrap();
    assert!(page.split_whitespace().collect::<Vec<_>>().join(" ").contains(&hex.join(" ")));
}
