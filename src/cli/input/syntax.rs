//! What a cell of CSV or a value of JSON holds, without its quotes.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::batch::RecordKind;
use super::report::{Error, Kind, Place};
use super::rules::Rules;
use crate::cli::shared::{SetName, is_blank, trim};

/// How the cells of a file are written.
#[derive(Clone, Copy, PartialEq)]
pub enum CellSyntax {
    Csv,
    Json,
}

impl CellSyntax {
    pub fn of(records: &RecordKind) -> CellSyntax {
        if *records == RecordKind::Objects { CellSyntax::Json } else { CellSyntax::Csv }
    }

    /// The name in a cell. JSON has none unless it is a string or a number.
    pub fn name(self, written: &[u8]) -> Option<SetName> {
        match (self, written) {
            (CellSyntax::Json, [b'"', ..]) => SetName::new(json_string(written)?.as_bytes()),
            (CellSyntax::Json, [b'0'..=b'9' | b'-', ..]) => SetName::new(written),
            (CellSyntax::Json, _) => None,
            (CellSyntax::Csv, _) => SetName::new(&self.content(written)),
        }
    }

    /// The code in a cell of starts, unless it is blank.
    #[inline]
    pub(super) fn start(
        self,
        written: &[u8],
        rules: &Rules<'_>,
        place: impl FnOnce() -> Place,
    ) -> Result<Option<u32>, Error> {
        // Fast paths, as every row may repeat the start of its set, or else leave it out.
        if written.is_empty() {
            return Ok(None);
        }
        if let Some(index) = rules.parse_maybe_quoted(written) {
            return Ok(Some(index));
        }
        let content = self.content(written);
        let start = (!is_blank(&content)).then(|| rules.only_code(&content, place)).transpose();
        start.map_err(|error| match rules.start_column {
            // That flag wins over `--ignore-column`.
            Some(_) => error,
            None => Error { kind: Kind::BadStart(error.kind.into()), ..error },
        })
    }

    /// The text of a cell, without the spaces around it.
    pub(super) fn content(self, written: &[u8]) -> Cow<'_, [u8]> {
        match (self, trim(written)) {
            // Fast path: with no escape, there is nothing to decode.
            (_, [b'"', text @ .., b'"']) if memchr::memchr2(b'"', b'\\', text).is_none() => {
                trim(text).into()
            }
            (CellSyntax::Csv, [b'"', text @ .., b'"']) => trim(text).replace("\"\"", "\"").into(),
            (CellSyntax::Json, value) if let Some(text) = json_string(value) => {
                trim(text.as_bytes()).to_vec().into()
            }
            (_, text) => text.into(),
        }
    }
}

fn json_string(value: &[u8]) -> Option<String> {
    serde_json::from_slice(value).ok()
}
