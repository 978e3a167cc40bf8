//! Every code is accounted for. Put one more word anywhere into a valid text: it is read, or
//! refused, or it stands in a place that `docs/input.md` names as outside the list.
//!
//! Each sample marks those places with `«` and `»`. Nothing in them may ever be read.

use crate::invariants::{read_cases, read_list};
use crate::lists::{DEADENDS, TARGETS};

const CODE: u32 = 7777;
const WORDS: [&str; 6] = ["7777", "\"7777\"", "77x7", "777", "77777", "0100-0199"];

#[rustfmt::skip]
const LISTS: [&str; 16] = [
    "0201\n0101\n0102\n",
    "0201, 0101; 0102",
    "- 0201\n- 0101 #« old»\n- 0102 //« new»\n",
    "«Audit of 2024»\n\n0201\n0101\n0102\n",
    "«code»\n0201\n0101\n0102\n",
    "«id,»code«,note»\n«1»,0201,«a»\n«2»,0101,«\"b\nc\"»\n«3»,0102,«c»\n",
    "«Audit»\n\n«\"id\";»\"code\"\n«1»;\"0201\"\n«2»;\"0101\"\n«3»;\"0102\"\n",
    "[\"0201\", \"0101\", \"0102\"]\n",
    "codes = [0201, 0101, 0102]\n",
    "codes: 0201, 0101, 0102\nyear:« 1999»\n",
    "«codes:»\n  - 0201\n  - 0101\n  - 0102\n",
    "String[] codes = new String[]{\"0201\", \"0101\", \"0102\"}; //« three»\n",
    "{\"id\":« 1752,» \"codes\": [\"0201\", \"0101\", \"0102\"], \"old\":« [\"0300\"]»}",
    "{«\"id\": 1», \"code\": \"0201\"}\n{\"code\": \"0101\", «\"note\": \"a b\"»}\n{\"code\": \"0102\"}\n",
    "[{\"code\": \"0201\"}, {\"code\": \"0101\"},\n {\"code\": \"0102\", «\"id\": 3»}]",
    "#« three codes»\n=\"0201\"\r\n=\"0101\"\r\n=\"0102\"\r\n",
];

#[rustfmt::skip]
const CASES: [&str; 5] = [
    "«Example: »deadends = [0201, 0101]«, »target = 0202«\nOutput: 6»",
    "«<b>In</b> »deadends: 0201, 0101\ntarget: 0202«\n»",
    "[\"0201\", \"0101\"]\n\"0202\"\n",
    "«{\"id\": 1», \"deadends\": [\"0201\", \"0101\"], \"target\": \"0202\"}\n",
    "1\n\n0 0 0 0\n0 2 0 2\n2\n0 2 0 1\n0 1 0 1\n",
];

/// The sample with `word` between any two words or marks, and whether that is in a marked place.
fn insertions(sample: &str, word: &str) -> Vec<(String, bool)> {
    let plain = |text: &str| text.replace(['«', '»'], "");
    let mut found = Vec::new();
    for at in (0..=sample.len()).filter(|&at| sample.is_char_boundary(at)) {
        let (before, after) = sample.split_at(at);
        let is_marked = before.matches('«').count() > before.matches('»').count()
            || before.ends_with('»')
            || after.starts_with('«');
        let (before, after) = (plain(before), plain(after));
        let is_inside = |one: Option<char>, other: Option<char>| {
            one.zip(other).is_some_and(|(one, other)| {
                one.is_alphanumeric() && other.is_alphanumeric() || [one, other] == ['/', '/']
            })
        };
        if !is_inside(before.chars().last(), after.chars().next()) {
            let gaps = [" ", ", ", "\n"].into_iter().filter(|&gap| gap == " " || !is_marked);
            found.extend(gaps.map(|gap| (format!("{before}{gap}{word}{gap}{after}"), is_marked)));
        }
    }
    found
}

fn assert_accounted_for(
    samples: &[&str],
    codes: &[u32],
    read: impl Fn(&str) -> Option<(Vec<u32>, bool)>,
) {
    let (mut faults, mut counts) = (Vec::new(), [0; 3]);
    for sample in samples {
        assert_eq!(
            read(&sample.replace(['«', '»'], "")).map(|(found, _)| found).as_deref(),
            Some(codes),
            "{sample:?}"
        );
        for (word, (text, is_marked)) in WORDS
            .iter()
            .flat_map(|word| insertions(sample, word).into_iter().map(move |found| (word, found)))
        {
            let Some((mut found, has_note)) = read(&text) else {
                counts[0] += 1;
                continue;
            };
            let is_read = found.contains(&CODE);
            counts[1 + usize::from(is_read)] += 1;
            found.retain(|&index| index != CODE);
            let is_told = is_read || is_marked || has_note;
            // A target that the word has pushed out of its place needs a note too.
            let has_all = found == codes || is_read && has_note && codes.starts_with(&found);
            if !has_all || !is_told || is_read && !word.contains("7777") {
                faults.push(format!("{text:?} gave {found:?}, read: {is_read}, note: {has_note}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(counts.iter().all(|&count| count > 20), "refused, outside, read: {counts:?}");
}

#[test]
fn a_word_anywhere_in_a_list() {
    for rules in [DEADENDS, TARGETS] {
        assert_accounted_for(&LISTS, &[201, 101, 102], |text| {
            let reading = read_list(text.as_bytes(), rules);
            Some((
                reading.codes.into_iter().collect::<Result<_, _>>().ok()?,
                !reading.notes.is_empty(),
            ))
        });
    }
}

#[test]
fn a_word_anywhere_in_a_case() {
    assert_accounted_for(&CASES, &[201, 101, 202], |text| {
        let (cases, has_note) = read_cases(text.as_bytes(), false);
        let cases: Vec<_> = cases.into_iter().collect::<Result<_, _>>().ok()?;
        let codes = cases
            .iter()
            .flat_map(|case| case.set.deadends.iter().copied().chain([case.target.index()]));
        Some((codes.collect(), has_note))
    });
}
