//! The name of a set, from the cell or the value that holds it.

use std::borrow::Cow;

use bstr::ByteSlice;
use unicode_normalization::UnicodeNormalization;

use crate::cli::input::batch::RecordKind;

/// How names are written in a file.
#[derive(Clone, Copy)]
pub enum NameSyntax {
    Csv,
    Json,
}

impl NameSyntax {
    pub fn of(records: &RecordKind) -> NameSyntax {
        if *records == RecordKind::Objects { NameSyntax::Json } else { NameSyntax::Csv }
    }

    /// The name without its quotes and the spaces around it. It is empty if there is none, as in
    /// JSON that is neither a string nor a number.
    #[inline]
    pub fn read(self, written: &[u8]) -> Cow<'_, [u8]> {
        match (self, written.trim_ascii()) {
            (_, [b'"', text @ .., b'"']) if !text.iter().any(|byte| b"\"\\".contains(byte)) => {
                text.trim_ascii().into()
            }
            (NameSyntax::Csv, [b'"', text @ .., b'"']) => {
                text.trim_ascii().replace("\"\"", "\"").into()
            }
            (NameSyntax::Csv, text) => text.into(),
            (NameSyntax::Json, value) => {
                json_name(value).unwrap_or_default().trim_ascii().to_vec().into()
            }
        }
    }
}

/// The text of a JSON string or number.
pub fn json_name(value: &[u8]) -> Option<Vec<u8>> {
    match value {
        [b'0'..=b'9' | b'-', ..] => Some(value.to_vec()),
        _ => serde_json::from_slice(value).map(String::into_bytes).ok(),
    }
}

/// A name without the differences that people and file systems overlook: letter case, and how
/// Unicode spells a character.
pub fn folded_name(name: &str) -> String {
    name.nfkc().flat_map(char::to_lowercase).collect()
}
