//! What a cell of CSV or a value of JSON holds, without its quotes.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::cli::input::batch::RecordKind;
use crate::cli::input::report::{Error, Place};
use crate::cli::input::rules::Rules;
use crate::cli::input::whole;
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

    /// The codes in a cell of deadends, unless it is blank.
    pub(super) fn deadends(
        self,
        written: &[u8],
        rules: &Rules<'_>,
        place: impl FnOnce() -> Place,
    ) -> Result<Option<Vec<u32>>, Error> {
        let content = self.content(written);
        let codes = (!is_blank(&content)).then(|| whole::list_in_cell(&content, rules));
        codes.transpose().map_err(|error| Error { place: place(), ..error })
    }

    /// The code in a cell of starts, unless it is blank.
    #[inline]
    pub(super) fn start(
        self,
        written: &[u8],
        rules: &Rules<'_>,
        place: impl FnOnce() -> Place,
    ) -> Result<Option<u32>, Error> {
        // Fast path, as every row may repeat the start of its set.
        if let Some(index) = rules.parse_maybe_quoted(written) {
            return Ok(Some(index));
        }
        let content = self.content(written);
        (!is_blank(&content)).then(|| rules.only_code(&content, place)).transpose()
    }

    /// The text of a cell, without the spaces around it.
    fn content(self, written: &[u8]) -> Cow<'_, [u8]> {
        match (self, trim(written)) {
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
