//! A user's text as a message quotes it.

use bstr::ByteSlice;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

const QUOTED_CHARACTERS: usize = 40;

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
    let is_hangul_filler = matches!(character, '\u{115f}' | '\u{1160}');
    let is_silent_khmer_vowel = matches!(character, '\u{17b4}' | '\u{17b5}');
    let is_grapheme_joiner = character == '\u{34f}';
    is_variation_selector
        || is_hangul_filler
        || is_silent_khmer_vowel
        || is_grapheme_joiner
        || character.general_category() == GeneralCategory::Format
}
