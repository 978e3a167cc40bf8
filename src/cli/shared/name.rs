//! What a set's name is, whether it comes from a cell, a JSON value or a file's name.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::{fmt, str};

use bstr::ByteSlice;
use unicase::UniCase;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::device::is_reserved_on_windows;
use super::excerpt::{is_ignorable, quote, shorten};

/// In bytes. With `.lkt` it stays below the 255 that file systems allow.
const MAX_FILE_STEM: usize = 200;

/// A name without the white space and the invisible characters at its ends. It is never empty.
///
/// Two names are equal if they differ only in how Unicode composes their letters: `ö` may be one
/// character, or `o` and two dots. A name that is not UTF-8 is its bytes.
#[derive(Clone)]
pub struct SetName {
    spelling: Box<[u8]>,
    /// Its composed form, if that is another.
    composed: Option<Box<str>>,
}

/// Why no table can have a name.
#[derive(Debug, thiserror::Error)]
pub enum UnfitName {
    #[error("this set's name is not UTF-8; save the file as UTF-8")]
    NotUtf8,
    #[error("this set's name is longer than the limit of {MAX_FILE_STEM} bytes for a table's")]
    TooLong,
    #[error("the name {} has a control character, which a table's name can't have", quote(.0))]
    Control(String),
}

impl SetName {
    /// The name that `text` gives, unless nothing of it can be seen.
    pub fn new(text: &[u8]) -> Option<SetName> {
        let spelling = trim(text);
        let uncomposed = str::from_utf8(spelling).ok().filter(|text| !is_nfc(text));
        let composed = uncomposed.map(|text| text.nfc().collect());
        (!spelling.is_empty()).then(|| SetName { spelling: spelling.into(), composed })
    }

    /// The name of a file without its extension.
    pub fn of_file(path: &Path) -> Option<SetName> {
        SetName::new(path.file_stem()?.as_encoded_bytes())
    }

    /// The name of the set whose table is at `path`: `A%2FB.lkt` is that of `A/B`.
    pub(super) fn of_table(path: &Path) -> Option<SetName> {
        SetName::new(unescaped(path.file_stem()?.to_str()?, cfg!(windows)).as_bytes())
    }

    /// The name of the set's table, in this spelling. It can't lead outside a folder.
    pub fn file_name(&self) -> Result<String, UnfitName> {
        file_name(&self.spelling, cfg!(windows))
    }

    /// The table's name in the one spelling that all equal names share.
    pub(super) fn usual_file_name(&self) -> Result<String, UnfitName> {
        file_name(self.composed(), cfg!(windows))
    }

    /// The names under which its table is looked for, in order: the usual one, the one with each letter
    /// taken apart, as macOS likes to save it, and this spelling. An unfit name has none.
    pub(super) fn preferred_file_names(&self) -> Vec<String> {
        let mut names = Vec::from_iter(self.usual_file_name());
        if let Ok(text) = str::from_utf8(&self.spelling)
            && !text.is_ascii()
        {
            names.extend(file_name(text.nfd().collect::<String>().as_bytes(), cfg!(windows)));
            names.extend(self.file_name());
            names.dedup();
        }
        names
    }

    /// The name as it was written.
    pub fn as_bytes(&self) -> &[u8] {
        &self.spelling
    }

    fn composed(&self) -> &[u8] {
        self.composed.as_deref().map_or(&self.spelling, str::as_bytes)
    }
}

impl PartialEq for SetName {
    fn eq(&self, other: &SetName) -> bool {
        self.composed() == other.composed()
    }
}

impl Eq for SetName {}

impl Hash for SetName {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.composed().hash(hasher);
    }
}

/// As a message quotes it.
impl fmt::Debug for SetName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&quote(&shorten(&self.spelling)))
    }
}

/// `text` without what can't be seen at its ends.
pub fn trim(text: &[u8]) -> &[u8] {
    text.trim_with(|character| character.is_whitespace() || is_invisible(character))
}

/// Whether it is a soft hyphen, a space or a joiner of no width, or a mark of direction.
fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{ad}'
            | '\u{61c}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'
            | '\u{2066}'..='\u{2069}'
            | '\u{feff}'
    )
}

/// `text` without its letter case and ignorable characters, and with the plain form of the rest: `Ｍ²` is `m2`.
pub(super) fn fold(text: &str) -> String {
    // ASCII fast path, with the same result.
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let plain: String = text.nfkc().filter(|&character| !is_ignorable(character)).collect();
    UniCase::new(plain).to_folded_case().nfkc().collect()
}

/// Writes each character that a file's name can't have as in a URL: `A/B` is `A%2FB.lkt`. So is a `%` that
/// would read as such an escape, and no other: `A%2FB` is `A%252FB.lkt`, but `50%` is `50%.lkt`.
fn file_name(name: &[u8], is_for_windows: bool) -> Result<String, UnfitName> {
    let text = str::from_utf8(name).map_err(|_| UnfitName::NotUtf8)?;
    if text.contains(char::is_control) {
        return Err(UnfitName::Control(shorten(name)));
    }
    // Before the escapes too, since each `%` looks at the text after it.
    if text.len() > MAX_FILE_STEM {
        return Err(UnfitName::TooLong);
    }
    let mut stem = String::new();
    for (at, character) in text.char_indices() {
        let after = &text[at + character.len_utf8()..];
        match needs_escape(character, after, at == 0, is_for_windows) {
            true => stem += &format!("%{:02X}", u32::from(character)),
            false => stem.push(character),
        }
    }
    if stem.len() > MAX_FILE_STEM { Err(UnfitName::TooLong) } else { Ok(stem + ".lkt") }
}

/// Undoes what [`file_name`] does to a stem. Any other `%` is text.
fn unescaped(stem: &str, is_for_windows: bool) -> String {
    let mut text = String::with_capacity(stem.len());
    let mut rest = stem;
    while let Some(first) = rest.chars().next() {
        let plain = (first, &rest[first.len_utf8()..]);
        let escape = rest.strip_prefix('%').and_then(split_escape).filter(|&(character, after)| {
            needs_escape(character, after, text.is_empty(), is_for_windows)
        });
        let character;
        (character, rest) = escape.unwrap_or(plain);
        text.push(character);
    }
    text
}

/// Whether a `character` of a name is escaped, with this text `after` it.
fn needs_escape(character: char, after: &str, is_first: bool, is_for_windows: bool) -> bool {
    match character {
        '/' | '\\' => true,
        '<' | '>' | ':' | '"' | '|' | '?' | '*' => is_for_windows,
        '%' => split_escape(after)
            .is_some_and(|(meant, rest)| needs_escape(meant, rest, is_first, is_for_windows)),
        _ => is_first && is_for_windows && is_reserved_on_windows(&format!("{character}{after}")),
    }
}

/// The character whose two hexadecimal digits, in upper case, begin the `text`, and what follows them.
fn split_escape(text: &str) -> Option<(char, &str)> {
    let (digits, rest) = text.split_at_checked(2)?;
    let is_escape = digits.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F'));
    let byte = u8::from_str_radix(digits, 16).ok().filter(|_| is_escape)?;
    Some((char::from(byte), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> SetName {
        SetName::new(text.as_bytes()).unwrap()
    }

    #[test]
    fn names_that_look_the_same_are_equal() {
        assert_eq!(name("\u{feff} gro\u{308}ße\u{a0}\u{200b}"), name("größe"));
        assert_eq!(name("\u{202b}\u{2067}\u{61c}a\u{ad}\u{2069}\u{202c}"), name("a"));
        assert_eq!(SetName::new(" \u{2060}\u{3000}".as_bytes()), None);
        for other in ["a  b", "a\u{a0}b", "A b", "ａ b"] {
            assert_ne!(name(other), name("a b"));
        }
    }

    #[test]
    fn each_system_gets_a_name_that_it_allows() {
        for (text, elsewhere, windows) in [
            ("../a\\b", "..%2Fa%5Cb", "..%2Fa%5Cb"),
            ("why? a|b 5%", "why? a|b 5%", "why%3F a%7Cb 5%"),
            ("C:x", "C:x", "C%3Ax"),
            ("NUL", "NUL", "%4EUL"),
            ("com1 .old", "com1 .old", "%63om1 .old"),
            ("com10", "com10", "com10"),
            ("A%2FB", "A%252FB", "A%252FB"),
            ("A%252FB", "A%25252FB", "A%25252FB"),
            ("50%25 %2f %/", "50%25 %2f %%2F", "50%25 %2f %%2F"),
            ("why%3F", "why%3F", "why%253F"),
            ("%4EUL", "%4EUL", "%254EUL"),
        ] {
            assert_eq!(file_name(text.as_bytes(), false).unwrap(), format!("{elsewhere}.lkt"));
            assert_eq!(file_name(text.as_bytes(), true).unwrap(), format!("{windows}.lkt"));
            assert_eq!([unescaped(elsewhere, false), unescaped(windows, true)], [text, text]);
        }
    }

    #[test]
    fn every_name_comes_back_from_its_file() {
        let pieces = ["%", "25", "2F", "3F", "4E", "/", "?", "NUL", "UL", ".", "é"];
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..100_000 {
            let len = random.usize(1..7);
            let text: String = (0..len).map(|_| random.choice(pieces).unwrap()).collect();
            for is_for_windows in [false, true] {
                let file = file_name(text.as_bytes(), is_for_windows).unwrap();
                assert_eq!(unescaped(file.strip_suffix(".lkt").unwrap(), is_for_windows), text);
            }
        }
    }
}
