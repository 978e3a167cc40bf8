//! What a cell of CSV or a value of JSON holds, without its quotes.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::cli::input::batch::RecordKind;
use crate::cli::shared::{SetName, trim};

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

    /// The text of a cell, without the spaces around it. That of `null` is empty.
    pub(super) fn content(self, written: &[u8]) -> Cow<'_, [u8]> {
        match (self, trim(written)) {
            (CellSyntax::Csv, [b'"', text @ .., b'"']) => trim(text).replace("\"\"", "\"").into(),
            (CellSyntax::Json, b"null") => Cow::default(),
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
