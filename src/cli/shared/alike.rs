//! Names that differ, but may have been meant as one.
//!
//! Two names are *alike* if they have the same runs of letters and of digits, apart from letter case,
//! width, accents, leading zeros and a final `.0`:
//!
//! ```text
//! Café 7    cafe-07    CAFE 7.0     are all     cafe 7
//! ```

use std::collections::hash_map::Entry;

use bstr::ByteSlice;
use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::excerpt::shorten;
use super::name::{SetName, fold, is_invisible};

/// The note shows this many pairs, and counts the others.
const PAIRS_SHOWN: usize = 3;
/// A long name is quoted from this many characters before its first difference.
const CHARACTERS_BEFORE: usize = 25;

/// Watches the names of some sets for slips of the pen. `P` tells where a name stands.
pub struct Spellings<P> {
    /// The first name with each [`likeness`].
    firsts: HashMap<String, SetName>,
    /// The first few alike names as the note shows them, each with the place of the later one.
    pairs: Vec<(P, String)>,
    more_pairs: usize,
    /// The first name that has no letter and no digit.
    only_marks: Option<(P, SetName)>,
}

impl<P> Spellings<P> {
    /// Takes a name that is equal to none of those before it.
    pub fn add(&mut self, name: &SetName, place: impl FnOnce() -> P) {
        let likeness = likeness(name);
        if likeness.is_empty() {
            self.only_marks.get_or_insert_with(|| (place(), name.clone()));
            return;
        }
        match self.firsts.entry(likeness) {
            Entry::Vacant(entry) => _ = entry.insert(name.clone()),
            Entry::Occupied(_) if self.pairs.len() == PAIRS_SHOWN => self.more_pairs += 1,
            Entry::Occupied(first) => self.pairs.push((place(), show_pair(first.get(), name))),
        }
    }

    /// The notes on the names, of which there are at most two, each with its place.
    pub fn notes(self) -> impl Iterator<Item = (P, String)> {
        let (places, mut pairs): (Vec<P>, Vec<String>) = self.pairs.into_iter().unzip();
        if self.more_pairs > 0 {
            pairs.push(format!("and {} more", self.more_pairs));
        }
        let alike = places.into_iter().next().map(|place| {
            let pairs = pairs.join("; ");
            (
                place,
                format!("read these as different sets, although their names are alike: {pairs}"),
            )
        });
        let only_marks = self.only_marks.map(|(place, name)| {
            (
                place,
                format!("read {name:?} as the name of a set, although it has no letter or digit"),
            )
        });
        alike.into_iter().chain(only_marks)
    }
}

impl<P> Default for Spellings<P> {
    fn default() -> Spellings<P> {
        Spellings { firsts: HashMap::default(), pairs: Vec::new(), more_pairs: 0, only_marks: None }
    }
}

/// The runs of a name, each followed by a space. It is equal for names that are alike.
fn likeness(name: &SetName) -> String {
    let folded = fold(&name.as_bytes().to_str_lossy());
    let is_accent = |character| matches!(character, '\u{300}'..='\u{36f}');
    let is_kept = |&character: &char| !is_accent(character) && !is_invisible(character);
    let plain = if folded.is_ascii() { folded } else { folded.nfd().filter(is_kept).collect() };

    // The marks of other scripts make another letter, as in か and が.
    let is_letter = |character: char| character.is_alphabetic() || is_combining_mark(character);
    let mut likeness = String::with_capacity(plain.len() + 2);
    let mut rest = without_zero_fraction(&plain);
    while let Some(start) = rest.find(|first: char| first.is_numeric() || is_letter(first)) {
        rest = &rest[start..];
        let end = match rest.starts_with(char::is_numeric) {
            true => rest.find(|next: char| !next.is_numeric()),
            false => rest.find(|next: char| !is_letter(next)),
        };
        let run;
        (run, rest) = rest.split_at(end.unwrap_or(rest.len()));
        likeness.extend([run.trim_start_matches('0'), " "]);
    }
    likeness
}

/// A spreadsheet or a data frame may have made `7.0` or `7.00` of `7`.
fn without_zero_fraction(text: &str) -> &str {
    let whole = text.trim_end_matches('0').strip_suffix('.');
    whole.filter(|whole| whole.ends_with(char::is_numeric)).unwrap_or(text)
}

/// Both names in quotes, shortened so that their first difference stays in sight.
fn show_pair(one: &SetName, other: &SetName) -> String {
    let [one, other] = [one, other].map(|name| name.as_bytes().to_str_lossy());
    let in_common = one.chars().zip(other.chars()).take_while(|(one, other)| one == other).count();
    let skipped = in_common.saturating_sub(CHARACTERS_BEFORE);
    let [one, other] = [one, other].map(|name| {
        let shown = shorten(String::from_iter(name.chars().skip(skipped)).as_bytes());
        if skipped > 0 { format!("...{shown}") } else { shown }
    });
    format!("{one:?} and {other:?}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notes(names: &[&str]) -> Vec<(usize, String)> {
        let mut spellings = Spellings::default();
        for (place, name) in names.iter().enumerate() {
            spellings.add(&SetName::new(name.as_bytes()).unwrap(), || place);
        }
        spellings.notes().collect()
    }

    #[test]
    fn names_with_the_same_runs_are_alike() {
        for pair in [
            ["Hall 1", "hall  01"],
            ["Mary's", "Mary’s"],
            ["Straße", "STRASSE"],
            ["οδός", "ΟΔΟΣ"],
            ["İzmir", "Izmir"],
            ["Ａ1", "a-001"],
            ["7", "7.00"],
            ["0", "00.0"],
            ["a", "a."],
            ["front", "fr\u{ad}ont"],
        ] {
            assert_eq!(notes(&pair).len(), 1, "{pair:?}");
        }
        let apart =
            ["1-11", "11-1", "1", "1.5", "15", "10", "1.0.1", "1.1", "0", "ab", "a b", "か", "が"];
        assert_eq!(notes(&apart), []);
    }

    #[test]
    fn the_note_shows_each_difference_and_counts_the_rest() {
        let long = ["x", "X"].map(|last| "a".repeat(100) + last);
        let found = notes(&["a b", "a\u{a0}b", &long[0], &long[1], "c", "C", "c.", "c!", "\""]);
        let end = "a".repeat(CHARACTERS_BEFORE);
        let pairs = format!(
            r#": "a b" and "a\u{{a0}}b"; "...{end}x" and "...{end}X"; "c" and "C"; and 2 more"#
        );
        assert!(found[0].0 == 1 && found[0].1.ends_with(&pairs), "{found:?}");
        assert!(found[1].0 == 8 && found[1].1.contains("no letter or digit"), "{found:?}");
    }
}
