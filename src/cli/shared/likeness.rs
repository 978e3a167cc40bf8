//! What is left of a name without all that people type in more than one way.
//!
//! Two names are *alike* if they have one likeness. It leaves out letter case, width, accents, spaces,
//! punctuation, invisible characters, leading zeros and a final `.0`. It keeps symbols, a minus sign, and
//! the break between two numbers:
//!
//! ```text
//! Café 7    cafe-07    CAFE7.0     ->   cafe7
//! 1.5       1-05       1 5         ->   1 5
//! Level -1                         ->   level-1
//! ```

use std::borrow::Cow;
use std::str;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::name::{SetName, fold};

/// A name with no letter or digit has none.
pub(super) fn likeness(name: &SetName) -> Option<String> {
    let plain = plain_text(name);
    let text = without_zero_fraction(&plain);
    let mut likeness = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let before = &text[..text.len() - rest.len()];
        let run;
        if first.is_numeric() {
            (run, rest) = split_run(rest, char::is_numeric);
            if likeness.ends_with(char::is_numeric) {
                likeness.push(' ');
            }
            likeness += without_leading_zeros(run);
        } else if is_dash(first) {
            (run, rest) = split_run(rest, is_dash);
            if is_minus(before, rest) {
                likeness.extend(run.chars().map(|_| '-'));
            }
        } else {
            rest = &rest[first.len_utf8()..];
            if !is_space_or_punctuation(first) {
                likeness.push(first);
            }
        }
    }
    likeness.contains(char::is_alphanumeric).then_some(likeness)
}

/// The name without its letter case, accents and invisible characters.
fn plain_text(name: &SetName) -> String {
    let text = match str::from_utf8(name.as_bytes()) {
        Ok(text) => Cow::Borrowed(text),
        // Latin-1 is only a guess, so such a likeness may report a clash, but must never join two names.
        Err(_) => name.as_bytes().iter().copied().map(char::from).collect(),
    };
    let folded = fold(&text);
    if folded.is_ascii() {
        return folded;
    }
    folded.nfd().filter(|&mark| !is_accent_or_invisible(mark)).map(without_stroke).collect()
}

/// The marks of other scripts stay, since they make another letter, as in か and が.
fn is_accent_or_invisible(character: char) -> bool {
    let is_accent = matches!(character, '\u{300}'..='\u{36f}');
    let is_variation_selector =
        matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    let is_hangul_filler = matches!(character, '\u{115f}' | '\u{1160}');
    is_accent
        || is_variation_selector
        || is_hangul_filler
        || character.general_category() == GeneralCategory::Format
}

/// Unicode doesn't take these letters apart.
fn without_stroke(letter: char) -> char {
    match letter {
        'đ' => 'd',
        'ħ' => 'h',
        'ı' => 'i',
        'ł' => 'l',
        'ø' => 'o',
        _ => letter,
    }
}

fn is_space_or_punctuation(character: char) -> bool {
    // Unicode calls these a symbol and letters, but people type them for an apostrophe.
    let is_apostrophe = matches!(character, '`' | '\u{2b9}'..='\u{2bf}');
    !character.is_ascii_alphabetic()
        && (character.is_whitespace()
            || character.is_control()
            || is_apostrophe
            || character.general_category_group() == GeneralCategoryGroup::Punctuation)
}

fn is_dash(character: char) -> bool {
    matches!(character, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

/// Whether dashes between these texts are a sign, as in `-1` and `A-`, and no hyphen, as in `hall-1` and `No.-1`.
fn is_minus(before: &str, after: &str) -> bool {
    let follows_a_word = match before.strip_suffix(['.', ',']) {
        Some(word) => word.ends_with(char::is_alphabetic),
        None => before.ends_with(char::is_alphanumeric),
    };
    if follows_a_word { after.is_empty() } else { after.starts_with(char::is_numeric) }
}

/// The characters of one kind at the beginning of the `text`, and the rest.
fn split_run(text: &str, is_of_kind: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|next| !is_of_kind(next)).unwrap_or(text.len()))
}

fn without_leading_zeros(number: &str) -> &str {
    match number.trim_start_matches('0') {
        "" => "0",
        digits => digits,
    }
}

/// A spreadsheet or a data frame may have made `7.0` or `7.00` of `7`.
fn without_zero_fraction(text: &str) -> &str {
    let whole = text.trim_end_matches('0').strip_suffix('.');
    whole.filter(|whole| whole.ends_with(char::is_numeric)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn likeness_of(text: &str) -> Option<String> {
        likeness(&SetName::new(text.as_bytes()).unwrap())
    }

    #[test]
    fn the_names_of_a_group_are_alike_and_no_others() {
        let groups: &[&[&str]] = &[
            &["Hall 1", "hall  01", "HALL-1", "hall_1", "Hall1", "Hall - 1", "Hall--1", "hall\t#1"],
            &["Hall -1", "hall \u{2212}01", "Hall (-1)", "hall_-1"],
            &["No. 1", "no.-1", "No,-1"],
            &["3,1"],
            &["3,-1"],
            &["Mary's", "Mary’s", "Marys", "Mary`s", "Mary´s", "Maryʼs"],
            &["front door", "Frontdoor", "fr\u{ad}ont\u{a0}door", "front\u{2063}door\u{fe0f}"],
            &["Straße", "STRASSE"],
            &["οδός", "ΟΔΟΣ"],
            &["İzmir", "Izmir", "ızmır"],
            &["Łódź", "Lodz"],
            &["Ａ1", "a-001"],
            &["7", "007", "7.0", "7.00", "7."],
            &["0", "00.0"],
            &["1"],
            &["-1", "-01.0"],
            &["10"],
            &["A", "a."],
            &["A+", "a +"],
            &["A++"],
            &["A-", "a\u{2013}"],
            &["A0"],
            &["1.5", "1,5"],
            &["15", "1\u{200b}5"],
            &["1-11"],
            &["11-1"],
            &["1.0.1"],
            &["1.1"],
            &["か"],
            &["が"],
            &["東門", "東・門"],
            &["door 🔴"],
            &["door 🔵"],
        ];
        let mut seen = HashSet::new();
        for group in groups {
            let first = likeness_of(group[0]).unwrap();
            for name in *group {
                assert_eq!(likeness_of(name).as_ref(), Some(&first), "{name}");
            }
            assert!(seen.insert(first), "{group:?}");
        }
    }

    #[test]
    fn marks_alone_have_no_likeness() {
        for name in ["\"", "〃", "-", "+", "?!", "🔴"] {
            assert_eq!(likeness_of(name), None, "{name}");
        }
    }
}
