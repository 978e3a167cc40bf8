//! Every code is accounted for. Put one more word anywhere into a valid text: it is read, or
//! refused, or it gets a note, or it stands in a place that `docs/input.md` names as outside the list.
//!
//! Each sample marks those places with `«` and `»`. Nothing in them may ever be read. `A`, `B` and
//! `C` after a `$` stand for three codes, and after a `%` for the same with spaces between the digits.

use locktable::cli::input::Rules;

use crate::invariants::{read_cases, read_list};
use crate::lists::{DEADENDS, TARGETS};

const CODES: [u32; 3] = [2, 3, 4];

#[rustfmt::skip]
const LISTS: [&str; 16] = [
    "$A\n$B\n$C\n",
    "$A, $B; $C",
    "- $A\n- $B #« old»\n- $C //« new»\n",
    "«Audit of 2024»\n\n$A\n$B\n$C\n",
    "«code»\n$A\n$B\n$C\n",
    "«id,»code«,note»\n«1»,$A,«a»\n«2»,$B,«\"b\nc\"»\n«3»,$C,«c»\n",
    "«Audit»\n\n«\"id\";»\"code\"\n«1»;\"$A\"\n«2»;\"$B\"\n«3»;\"$C\"\n",
    "[\"$A\", \"$B\", \"$C\"]\n",
    "codes = [$A, $B, $C]\n",
    "codes: $A, $B, $C\nyear:« 1999-01»\n",
    "«codes:»\n  - $A\n  - $B\n  - $C\n",
    "String[] codes = new String[]{\"$A\", \"$B\", \"$C\"}; //« three»\n",
    "{«\"id\": 1752, \"codes\"»: [\"$A\", \"$B\", \"$C\"], «\"old\": [\"none\"]»}",
    "{«\"id\": 1», \"code\": \"$A\"}\n{\"code\": \"$B\", «\"note\": \"a b\"»}\n{\"code\": \"$C\"}\n",
    "[{\"code\": \"$A\"}, {\"code\": \"$B\"},\n {\"code\": \"$C\", «\"id\": 3»}]",
    "#« three codes»\n=\"$A\"\r\n=\"$B\"\r\n=\"$C\"\r\n",
];

#[rustfmt::skip]
const CASES: [&str; 5] = [
    "«Example: »deadends = [$A, $B]«, »target = $C«\nOutput: 6»",
    "«<b>In</b> »deadends: $A, $B\ntarget: $C«\n»",
    "[\"$A\", \"$B\"]\n\"$C\"\n",
    "«{\"id\": 1», \"deadends\": [\"$A\", \"$B\"], \"target\": \"$C\"}\n",
    "1\n\n%A\n%C\n2\n%A\n%B\n",
];

/// What a text that is not refused gives.
struct Reading {
    codes: Vec<u32>,
    notes: Vec<String>,
}

/// A sample with one more word.
struct Insertion {
    text: String,
    /// The line of that word.
    line: usize,
    is_marked: bool,
}

fn with_codes(sample: &str, wheels: usize) -> String {
    let mut text = sample.to_owned();
    for (letter, index) in ['A', 'B', 'C'].into_iter().zip(CODES) {
        let code = format!("{index:0wheels$}");
        text = text.replace(&format!("${letter}"), &code);
        text = text.replace(&format!("%{letter}"), code.replace("", " ").trim());
    }
    text
}

/// The code of all sevens, bare and quoted, and words that only look like codes.
fn words(wheels: usize) -> Vec<String> {
    let code = "7".repeat(wheels);
    let mut words = vec![
        format!("\"{code}\""),
        format!("{code}x"),
        format!("{code}7"),
        format!("{code}-{code}"),
    ];
    // A number of one or two digits beside a list is taken for a count.
    words.extend((wheels > 3).then(|| "7".repeat(wheels - 1)));
    words.push(code);
    words
}

fn unmarked(text: &str) -> String {
    text.replace(['«', '»'], "")
}

/// The sample with `word` between any two words or marks.
fn insertions(sample: &str, word: &str) -> Vec<Insertion> {
    let mut found = Vec::new();
    for at in (0..=sample.len()).filter(|&at| sample.is_char_boundary(at)) {
        let (before, after) = sample.split_at(at);
        let is_marked = before.matches('«').count() > before.matches('»').count()
            || before.ends_with('»')
            || after.starts_with('«');
        let [before, after] = [before, after].map(unmarked);
        let splits_a_token = match (before.chars().last(), after.chars().next()) {
            (Some('/'), Some('/')) | (Some('\r'), Some('\n')) => true,
            (Some(one), Some(other)) => one.is_alphanumeric() && other.is_alphanumeric(),
            _ => false,
        };
        if splits_a_token {
            continue;
        }
        let gaps: &[&str] = if is_marked { &[" "] } else { &[" ", ", ", "\n"] };
        found.extend(gaps.iter().map(|gap| Insertion {
            text: format!("{before}{gap}{word}{gap}{after}"),
            line: 1 + format!("{before}{gap}").matches('\n').count(),
            is_marked,
        }));
    }
    found
}

/// Whether a note that the sample alone does not give is about the inserted word.
fn has_own_note(insertion: &Insertion, reading: &Reading, sample: &Reading) -> bool {
    let remark = |note: &String| note.split_once(": ").unwrap().1.to_owned();
    let mut new = reading
        .notes
        .iter()
        .filter(|note| !sample.notes.iter().any(|old| remark(old) == remark(note)));
    // The note on titles counts them all, and stands at the first.
    new.any(|note| note.contains(&format!(":{}:", insertion.line)) || note.contains("title"))
}

fn assert_accounted_for(samples: &[&str], wheels: usize, read: impl Fn(&str) -> Option<Reading>) {
    let sevens: u32 = "7".repeat(wheels).parse().unwrap();
    let mut faults = Vec::new();
    let [mut refused, mut outside, mut taken] = [0; 3];
    for sample in samples.iter().map(|sample| with_codes(sample, wheels)) {
        let plain = read(&unmarked(&sample)).unwrap_or_else(|| panic!("{sample:?} is refused"));
        assert_eq!(plain.codes, CODES, "{sample:?}");
        for word in words(wheels) {
            for insertion in insertions(&sample, &word) {
                let Some(mut reading) = read(&insertion.text) else {
                    refused += 1;
                    continue;
                };
                let is_read = reading.codes.contains(&sevens);
                *(if is_read { &mut taken } else { &mut outside }) += 1;
                reading.codes.retain(|&index| index != sevens);

                let is_told =
                    is_read || insertion.is_marked || has_own_note(&insertion, &reading, &plain);
                let is_invented = is_read && word.trim_matches('"') != sevens.to_string();
                // A target that the word has pushed out of its place needs a note too.
                let has_pushed =
                    is_read && reading.notes.iter().any(|note| note.contains("skipped codes"));
                let has_all =
                    reading.codes == CODES || has_pushed && CODES.starts_with(&reading.codes);
                if !is_told || is_invented || !has_all {
                    faults.push(format!(
                        "{:?} gave {:?}, read: {is_read}, {:?}",
                        insertion.text, reading.codes, reading.notes
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "on {wheels} wheels:\n{}", faults.join("\n"));
    assert!(refused.min(outside).min(taken) > 10, "{refused}, {outside}, {taken}");
}

#[test]
fn a_word_anywhere_in_a_list() {
    for wheels in 1..=8 {
        for rules in [DEADENDS, TARGETS] {
            assert_accounted_for(&LISTS, wheels, |text| {
                let reading = read_list(text.as_bytes(), Rules { wheels, ..rules });
                let codes = reading.codes.into_iter().collect::<Result<_, _>>().ok()?;
                Some(Reading { codes, notes: reading.notes })
            });
        }
    }
}

#[test]
fn a_word_anywhere_in_a_case() {
    for wheels in 1..=8 {
        assert_accounted_for(&CASES, wheels, |text| {
            let (cases, notes) = read_cases(text.as_bytes(), Rules::bare(wheels, false));
            let mut codes = Vec::new();
            for case in cases {
                let case = case.ok()?;
                codes.extend(case.set.deadends);
                codes.push(case.target.index());
            }
            Some(Reading { codes, notes })
        });
    }
}
