//! What must hold for any bytes at all. The property tests and the fuzz targets both call these.

use std::io::{self, Read};

use locktable::cli::text::{self, Cases, Column, Input, List, Origin, Role, Rules};
use locktable::{Code, Lock, Table};

/// With its checksum repaired, nothing panics or loops, and `verify` passes only true answers.
pub fn table(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    if let Some((content, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = crc32fast::hash(content).to_le_bytes();
    }
    let Ok(table) = Table::from_bytes(&bytes) else {
        return;
    };

    let lock = Lock::from_table(&table);
    let true_bytes = lock.build_table();
    let truth = Table::from_bytes(&true_bytes).unwrap();
    let is_true = table.deadend_count() == lock.deadend_count()
        && table
            .codes()
            .all(|code| table.moves(code) == truth.moves(code));
    assert_eq!(table.verify().is_ok(), is_true);

    assert!(table.summary().is_ok() || !is_true);
    for code in table.codes().step_by(97) {
        if let Ok(Some(route)) = table.route(code) {
            assert_eq!(Some(route.len() as u32 - 1), table.moves(code).unwrap());
            assert_eq!(route.last(), Some(table.start()));
        }
    }
}

/// A list reads the same with and without the fast lane, however it is cut into reads.
pub fn list(text: &[u8]) {
    // Taken from the text, so that any sample is an input as it stands.
    let settings = crc32fast::hash(text) as u8;
    let rules = Rules {
        role: [Role::Deadend, Role::Target][usize::from(settings & 1)],
        origin: [Origin::File, Origin::File, Origin::Stream, Origin::Argument]
            [usize::from(settings >> 1 & 3)],
        wheels: [4, 4, 1, 8][usize::from(settings >> 3 & 3)],
        pad: settings & 32 != 0,
        column: (settings >> 6 == 3).then_some(Column {
            name: "new",
            required: false,
        }),
    };
    let general = read_list(text, rules, false);
    assert_eq!(read_list(text, rules, true), general);
    assert_eq!(read_list(Cut::new(text), rules, true), general);
    for outcome in general {
        match outcome {
            Ok(code) => assert_eq!(code.wheels(), rules.wheels),
            Err(message) => assert_fit_for_a_terminal(&message),
        }
    }
}

/// Each code or mistake, and last the error that ended the list, if one did.
pub fn read_list(text: impl Read, rules: Rules<'_>, fast: bool) -> Vec<Result<Code, String>> {
    let (mut input, mut outcomes) = (Input::new("list", text), Vec::new());
    let read = List::new(&mut input, rules).and_then(|mut list| {
        while let Some(code) = list.next_code()? {
            outcomes.push(code.map_err(|mistake| mistake.to_string()));
            if let Some(run) = fast.then(|| list.fast_lane()).flatten() {
                outcomes.extend(run.codes().map(Ok));
            }
        }
        Ok(())
    });
    outcomes.extend(read.err().map(|error| Err(error.to_string())));
    outcomes
}

/// Cases and sets read the same however they are cut into reads.
pub fn cases(text: &[u8]) {
    let pad = text.len() % 2 == 1;
    let whole = read_cases(text, pad);
    assert_eq!(read_cases(Cut::new(text), pad), whole);
    let sets = read_sets(text, pad);
    assert_eq!(read_sets(Cut::new(text), pad), sets);
    let errors = whole
        .into_iter()
        .filter_map(Result::err)
        .chain(sets.into_iter().filter_map(Result::err));
    errors.for_each(|message| assert_fit_for_a_terminal(&message));
}

fn read_cases(text: impl Read, pad: bool) -> Vec<Result<text::Case, String>> {
    let mut outcomes = Vec::new();
    let read = Cases::new(Input::new("cases", text), "0000".parse().unwrap(), pad).and_then(
        |mut cases| {
            while let Some(case) = cases.next_case()? {
                outcomes.push(case.map_err(|mistake| mistake.to_string()));
            }
            Ok(())
        },
    );
    outcomes.extend(read.err().map(|error| Err(error.to_string())));
    outcomes
}

fn read_sets(text: impl Read, pad: bool) -> Vec<Result<Lock, String>> {
    let mut input = Input::new("sets", text);
    let lines = std::iter::from_fn(|| input.next_line().unwrap());
    let sets = lines.map(|mut line| text::read_set(&mut line, "0000".parse().unwrap(), pad));
    sets.map(|set| set.map_err(|mistake| mistake.to_string()))
        .collect()
}

fn assert_fit_for_a_terminal(message: &str) {
    assert!(
        message.len() < 700 && !message.contains(char::is_control),
        "{message:?}"
    );
}

/// Hands out its bytes in reads of random lengths, mostly short.
struct Cut<'a>(&'a [u8], fastrand::Rng);

impl Cut<'_> {
    fn new(bytes: &[u8]) -> Cut<'_> {
        Cut(
            bytes,
            fastrand::Rng::with_seed(crc32fast::hash(bytes).into()),
        )
    }
}

impl Read for Cut<'_> {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let most = 1 << self.1.u32(..10);
        let len = self.1.usize(1..=most).min(space.len());
        self.0.read(&mut space[..len])
    }
}
