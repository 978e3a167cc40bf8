//! The pipeline against the reader on its own, with blocks of a few bytes and text that misleads a
//! guess at where a record begins.

use locktable::cli::input::{Rules, Subject};

use crate::invariants::threads::{Plan, pipe_cases, pipe_list};
use crate::invariants::{read_cases, read_list};
use crate::lists::TARGETS;

/// An opening, and records in which `$` stands for a code. The first of those is the usual one.
#[rustfmt::skip]
const FORMS: [(&str, &[&str]); 9] = [
    ("set, target, note\n", &["a, $, x\n", "b, $, \"c, 0001\"\n", "b, $, \"open\n", "c, $, 12\"\n", "a, =\"$\"\n", "a, $,,,\n", "a, x\n"]),
    ("set,target,note\n", &["a,$,x\n", "b,$,\"seen\nc,0001,plain\nc,0002,plain\"\n", "c,$,\"\n\"\n", "\n", "#a,b\n", "a,02x2,x\n", "a,$\n"]),
    ("target\n", &["$\n", "\n", "# 0001\n", "02x2\n", "\"$\"\n", "$, $\n"]),
    ("", &["$\n", "$, $ # 0001, 0002\n", "\n", "- $\n", "oops\n"]),
    ("", &["$,", "$ ", "// 0001,0002,0003\n"]),
    ("targets = [", &["\"$\", ", "\"$\",\n", "# 0001, 0002\n", "\"\", "]),
    ("", &["{\"set\":\"a\",\"target\":\"$\"}\n", "{\"set\":7,\"target\":\"$\",\"x\":[{},{\"target\":\"0001\"}]}\n", "{\"target\":\n", "{\"start\":1}\n"]),
    ("[", &["{\"set\":\"a\",\"target\":\"$\"},", "{\"set\":\"},{\",\"target\":\"$\",\"x\":[\n{\"target\":\"0001\"}\n]},\n"]),
    ("[\n", &[" {\n  \"set\": \"a\",\n  \"target\": \"$\"\n },\n", " {\"set\": 1, \"x\": [\n{\"set\": 1, \"target\": \"0001\"}], \"target\": \"$\"},\n"]),
];

/// A text of 300 records, of which about one in `rarity` is any of the `records` but the usual one.
fn text_of(opening: &str, records: &[&str], rarity: u32, random: &mut fastrand::Rng) -> String {
    let mut text = opening.to_owned();
    for at in 0..300 {
        let is_usual = at < 2 || random.u32(..rarity) > 0;
        let record = if is_usual { records[0] } else { random.choice(records).unwrap() };
        text += &record.replace('$', &format!("{:04}", random.u32(..10_000)));
    }
    text.replace('\n', random.choice(["\n", "\r\n", "\r"]).unwrap())
}

#[test]
fn every_form_reads_the_same_in_any_blocks_on_any_threads() {
    let appended = ["moves".to_owned()];
    for (opening, records) in FORMS {
        let (mut guesses, mut guesses_with_errors) = (0, 0);
        for seed in 0..60 {
            let mut random = fastrand::Rng::with_seed(seed);
            let text = text_of(opening, records, random.u32(1..40), &mut random);
            let rules = Rules {
                subject: Subject::TargetsOfSets,
                appended: &appended[..seed as usize % 2],
                ..TARGETS
            };
            let plan = Plan { block_len: random.usize(5..300), threads: random.usize(1..6) };
            let piped = pipe_list(text.as_bytes(), rules, plan);
            assert_eq!(piped.content, read_list(text.as_bytes(), rules), "seed {seed}: {text:?}");
            guesses += piped.guesses;
            guesses_with_errors += piped.guesses_with_errors;
        }
        assert!(guesses > 200, "only {guesses} blocks of {:?} were guessed", records[0]);
        let has_bad_records = records.iter().any(|record| record.contains("02x2"));
        assert!(!has_bad_records || guesses_with_errors > 20, "{:?}", records[0]);
    }
}

#[test]
fn cases_read_the_same_in_any_blocks_on_any_threads() {
    let records = [
        "{\"deadends\":[\"$\",\"0001\"],\"target\":\"$\"}\n",
        "{\"deadends\":[],\"x\":[\n{\"deadends\":[],\"target\":\"0001\"}\n],\"target\":\"$\"}\n",
        "{\"deadends\":[\"02x2\"],\"target\":\"$\"}\n",
        "{\"deadends\":[],\"target\":\"$\",\"Start\":\"0001\"}\n",
    ];
    let rules = Rules::bare(4, false);
    let (mut guesses, mut guesses_with_errors) = (0, 0);
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = text_of(["", "["][seed as usize % 2], &records, 20, &mut random);
        let piped = pipe_cases(
            text.as_bytes(),
            rules,
            Plan { block_len: random.usize(5..300), threads: 3 },
        );
        assert_eq!(piped.content, read_cases(text.as_bytes(), rules), "seed {seed}");
        guesses += piped.guesses;
        guesses_with_errors += piped.guesses_with_errors;
    }
    assert!(
        guesses > 1000 && guesses_with_errors > 20,
        "{guesses} and {guesses_with_errors} guesses"
    );
}
