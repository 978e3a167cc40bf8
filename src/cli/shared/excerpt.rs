//! A user's text as a message quotes it.

use bstr::ByteSlice;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

const QUOTED_CHARACTERS: usize = 40;
const QUOTED_NAMES: usize = 20;

/// The beginning of `text`, with `...` if there is more.
pub fn shorten(text: &[u8]) -> String {
    let mut characters = text.chars();
    let shown: String = characters.by_ref().take(QUOTED_CHARACTERS).collect();
    shown + characters.next().map_or("", |_| "...")
}

/// `text` in double quotes. Unlike `{:?}`, it keeps the vowel signs of a name such as `दिल्ली`.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", escape(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// The first few of some `names`, as in `"back", "cellar" and 12 more`, for a message that has
/// `already_shown` so many.
pub fn quote_some(
    mut names: impl Iterator<Item = impl AsRef<str>>,
    already_shown: usize,
) -> String {
    let first = names.by_ref().take(QUOTED_NAMES - already_shown).map(|name| quote(name.as_ref()));
    let shown = Vec::from_iter(first).join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Spells out every character that a terminal might act on or hide.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            ' '..='~' => escaped.push(character),
            _ if is_ignorable(character) => escaped.extend(character.escape_unicode()),
            _ if character.general_category_group() == GeneralCategoryGroup::Mark => {
                escaped.push(character)
            }
            _ => escaped.extend(character.escape_debug()),
        }
    }
    escaped
}

/// Whether it has no shape of its own. Some file systems pass over such characters in a name.
pub(super) fn is_ignorable(character: char) -> bool {
    let is_variation_selector = matches!(
        character,
        '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}'
    );
    let is_hangul_filler = matches!(character, '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}');
    let is_silent_khmer_vowel = matches!(character, '\u{17b4}' | '\u{17b5}');
    let is_grapheme_joiner = character == '\u{34f}';
    is_variation_selector
        || is_hangul_filler
        || is_silent_khmer_vowel
        || is_grapheme_joiner
        || character.general_category() == GeneralCategory::Format
}

#[cfg(test)]
mod tests {
    /// The ranges are those of Unicode's property Default_Ignorable_Code_Point.
    #[test]
    #[rustfmt::skip]
    fn every_default_ignorable_character_is_spelt_out() {
        for range in [
            0xad..=0xad, 0x34f..=0x34f, 0x61c..=0x61c, 0x115f..=0x1160, 0x17b4..=0x17b5, 0x180b..=0x180f,
            0x200b..=0x200f, 0x202a..=0x202e, 0x2060..=0x206f, 0x3164..=0x3164, 0xfe00..=0xfe0f, 0xfeff..=0xfeff,
            0xffa0..=0xffa0, 0xfff0..=0xfff8, 0x1bca0..=0x1bca3, 0x1d173..=0x1d17a, 0xe0000..=0xe0fff,
        ] {
            for number in range {
                let character = char::from_u32(number).unwrap();
                assert_eq!(super::escape(&character.to_string()), format!("\\u{{{number:x}}}"));
            }
        }
    }
}
