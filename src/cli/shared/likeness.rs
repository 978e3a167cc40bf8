//! What is left of a name without all that people type in more than one way.
//!
//! Two names are *alike* if they have one likeness. It leaves out letter case, width, accents, spaces,
//! punctuation, invisible characters, leading zeros, a final `.0` and a spreadsheet's `="…"`. It keeps
//! symbols, a minus sign, the break between two numbers, and the zeros after a decimal point:
//!
//! ```text
//! Café 7    cafe-07    CAFE7.0     ->   cafe7
//! 007       ="007"                 ->   7
//! 1.5       1-05       1 5         ->   1 5
//! 1.05      1,05                   ->   1 05
//! Level -1                         ->   level-1
//! ```

use std::borrow::Cow;
use std::str;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::name::{SetName, fold};

/// A name with no letter or digit has none.
pub(super) fn likeness(name: &SetName) -> Option<String> {
    let plain = plain_text(name);
    let text = without_zero_fraction(without_formula(&plain));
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
            likeness +=
                if ends_in_decimal_point(before) { run } else { without_leading_zeros(run) };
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

/// Whether two alike names differ in an accent or a stroke, as the towns `Münster` and `Munster` do.
pub(super) fn differ_in_accents(one: &SetName, other: &SetName) -> bool {
    letters_and_accents(one) != letters_and_accents(other)
}

fn letters_and_accents(name: &SetName) -> String {
    // Folding would make an accent of this mark, which people type for an apostrophe.
    let folded = fold(&text_of(name).replace('´', "'"));
    let is_letter = |character: char| character.is_alphabetic() && !is_apostrophe(character);
    folded.nfd().filter(|&character| is_letter(character) || is_accent(character)).collect()
}

/// The name without its letter case, accents and invisible characters.
fn plain_text(name: &SetName) -> String {
    let folded = fold(&text_of(name));
    if folded.is_ascii() {
        return folded;
    }
    folded.nfd().filter(|&mark| !is_accent(mark)).map(without_stroke).collect()
}

fn text_of(name: &SetName) -> Cow<'_, str> {
    match str::from_utf8(name.as_bytes()) {
        Ok(text) => Cow::Borrowed(text),
        // Latin-1 is only a guess, so such a likeness may report a clash, but must never join two names.
        Err(_) => name.as_bytes().iter().copied().map(char::from).collect(),
    }
}

/// The marks of other scripts are none, since they make another letter, as in か and が.
fn is_accent(character: char) -> bool {
    /// It makes `≠` of `=`.
    const NEGATION: char = '\u{338}';
    matches!(character, '\u{300}'..='\u{36f}') && character != NEGATION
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
    !character.is_ascii_alphabetic()
        && (character.is_whitespace()
            || character.is_control()
            || is_apostrophe(character)
            || character.general_category_group() == GeneralCategoryGroup::Punctuation)
}

/// Unicode calls these a symbol and letters, but people type them for an apostrophe.
fn is_apostrophe(character: char) -> bool {
    matches!(character, '`' | '\u{2b9}'..='\u{2bf}')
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

/// Whether digits after this text are a fraction, as in `0.01`, `0,01` and `.01`, but not in `No.01`.
fn ends_in_decimal_point(text: &str) -> bool {
    const ARABIC_POINT: char = '\u{66b}';
    let whole = text.strip_suffix(['.', ',', ARABIC_POINT]);
    whole.is_some_and(|whole| !whole.ends_with(char::is_alphabetic))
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

/// An export writes `="007"` so that a spreadsheet keeps the zeros.
fn without_formula(text: &str) -> &str {
    text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(text)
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
            &["No. 1", "no.-1", "No,-1", "No.01"],
            &["3,1"],
            &["3,-1"],
            &["Mary's", "Mary’s", "Marys", "Mary`s", "Mary´s", "Maryʼs"],
            &["front door", "Frontdoor", "fr\u{ad}ont\u{a0}door", "front\u{2063}door\u{fe0f}"],
            &["Straße", "STRASSE"],
            &["οδός", "ΟΔΟΣ"],
            &["İzmir", "Izmir", "ızmır"],
            &["Łódź", "Lodz"],
            &["Ａ1", "a-001"],
            &["7", "007", "7.0", "7.00", "7.", "=\"007\"", "=\"7.0\""],
            &["=7"],
            &["0", "00.0"],
            &["1"],
            &["-1", "-01.0", "=\"-1\""],
            &["10"],
            &["A", "a."],
            &["A+", "a +"],
            &["A++"],
            &["A-", "a\u{2013}"],
            &["A0"],
            &["1.5", "1,5", "01.5", "1-05"],
            &["1.05", "1,05", "01.05"],
            &["0.1"],
            &["0.01"],
            &["0.001"],
            &[".01"],
            &["x=1"],
            &["x≠1", "x =\u{338} 1"],
            &["C", "C#", "C*", "C%", "C&", "@C"],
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
    fn accents_and_strokes_are_told_from_all_else_that_may_differ() {
        let differ = |one: &str, other: &str| {
            assert_eq!(likeness_of(one), likeness_of(other));
            let [one, other] = [one, other].map(|text| SetName::new(text.as_bytes()).unwrap());
            differ_in_accents(&one, &other)
        };
        for (one, other) in [
            ("Münster", "Munster"),
            ("Hòa", "Họa"),
            ("Hòa", "Hoà"),
            ("Корпус И", "Корпус Й"),
            ("Łaz", "Laz"),
            ("Đa", "Da"),
            ("sınır", "sinir"),
        ] {
            assert!(differ(one, other), "{one}");
        }
        for (one, other) in [
            ("Café 1", "ＣＡＦE\u{301}-01.0"),
            ("Łódź", "=\"ŁÓDŹ\""),
            ("Straße", "STRASSE"),
            ("Mary´s", "Maryʼs"),
            ("Tür", "Tu\u{34f}\u{308}\u{ad}r"),
        ] {
            assert!(!differ(one, other), "{one}");
        }
    }

    #[test]
    fn marks_alone_have_no_likeness() {
        for name in ["\"", "〃", "-", "+", "?!", "🔴"] {
            assert_eq!(likeness_of(name), None, "{name}");
        }
    }
}
