//! What a set's name is, whether it comes from a cell, a JSON value or a file's name.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::{fmt, str};

use bstr::ByteSlice;
use unicase::UniCase;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::excerpt::shorten;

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
    #[error("the name {0:?} has a control character, which a table's name can't have")]
    Control(String),
    #[error(
        "another lock has the name {name:?} already, at {first}; letter case, and forms such as ² for 2, make no difference"
    )]
    Taken { name: SetName, first: String },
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
    pub fn of_table(path: &Path) -> Option<SetName> {
        SetName::new(unescaped(path.file_stem()?.to_str()?, cfg!(windows)).as_bytes())
    }

    /// The name of the set's table, in this spelling. It can't lead outside a folder.
    pub fn file_name(&self) -> Result<String, UnfitName> {
        file_name(&self.spelling, cfg!(windows))
    }

    /// The table's name in the one spelling that all equal names share.
    pub fn usual_file_name(&self) -> Result<String, UnfitName> {
        file_name(self.composed(), cfg!(windows))
    }

    /// The table's name with each letter taken apart, as macOS likes to save it.
    pub fn decomposed_file_name(&self) -> Result<String, UnfitName> {
        let text = str::from_utf8(&self.spelling).map_err(|_| UnfitName::NotUtf8)?;
        file_name(text.nfd().collect::<String>().as_bytes(), cfg!(windows))
    }

    /// Equal for two names that some file system would give one file.
    pub(super) fn folded_file_name(&self) -> Result<String, UnfitName> {
        self.usual_file_name().map(|name| fold(&name))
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
        shorten(&self.spelling).fmt(out)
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

/// `text` without its letter case, and with the plain form of each character: `Ｍ²` is `m2`.
pub(super) fn fold(text: &str) -> String {
    // ASCII fast path, with the same result.
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    UniCase::new(text.nfkc().collect::<String>()).to_folded_case().nfkc().collect()
}

/// Writes each character that a file's name can't have as in a URL: `A/B` is `A%2FB.lkt`.
fn file_name(name: &[u8], is_for_windows: bool) -> Result<String, UnfitName> {
    let text = str::from_utf8(name).map_err(|_| UnfitName::NotUtf8)?;
    if text.contains(char::is_control) {
        return Err(UnfitName::Control(shorten(name)));
    }
    let forbidden = forbidden_in_file_names(is_for_windows);
    let is_device = is_for_windows && is_windows_device(text);
    let mut stem = String::new();
    for (at, character) in text.char_indices() {
        match forbidden.contains(character) || is_device && at == 0 {
            true => stem += &escaped(character),
            false => stem.push(character),
        }
    }
    if stem.len() > MAX_FILE_STEM { Err(UnfitName::TooLong) } else { Ok(stem + ".lkt") }
}

/// Undoes what [`file_name`] does to a stem. Any other `%` is text.
fn unescaped(stem: &str, is_for_windows: bool) -> String {
    let forbidden = forbidden_in_file_names(is_for_windows).chars();
    let text = forbidden
        .fold(stem.to_owned(), |text, mark| text.replace(&escaped(mark), &mark.to_string()));
    let as_device = |first: char| {
        let name = format!("{first}{}", text.strip_prefix(&escaped(first))?);
        is_windows_device(&name).then_some(name)
    };
    let device = is_for_windows.then(|| ('A'..='z').find_map(as_device)).flatten();
    device.unwrap_or(text)
}

fn forbidden_in_file_names(is_for_windows: bool) -> &'static str {
    if is_for_windows { r#"/\<>:"|?*"# } else { r"/\" }
}

fn escaped(character: char) -> String {
    format!("%{:02X}", u32::from(character))
}

/// Whether Windows takes a file of this name for a device, as it does whatever follows a dot.
fn is_windows_device(name: &str) -> bool {
    let base = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    match base.strip_prefix("COM").or(base.strip_prefix("LPT")) {
        Some(port) => matches!(port.parse(), Ok('0'..='9' | '¹' | '²' | '³')),
        None => ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&base.as_str()),
    }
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
        ] {
            assert_eq!(file_name(text.as_bytes(), false).unwrap(), format!("{elsewhere}.lkt"));
            assert_eq!(file_name(text.as_bytes(), true).unwrap(), format!("{windows}.lkt"));
            assert_eq!([unescaped(elsewhere, false), unescaped(windows, true)], [text, text]);
        }
    }
}
