//! Which form a file of sets has.

use super::form::{Form, ListParser};
use super::list;
use crate::cli::input::batch::RecordKind;
use crate::cli::input::json::first_brace;
use crate::cli::input::limits::MAX_OPENING;
use crate::cli::input::report::{Error, Kind};
use crate::cli::input::rules::{Origin, Rules};
use crate::cli::input::text::{Cursor, Step, Stop, Syntax, Token};

pub enum SetsForm {
    /// Rows of CSV, under a header.
    Rows(Box<Form>),
    /// JSON objects, or a list on each line. If the first line looks like a header, this has what it
    /// lacks as one.
    Lines { as_header: Option<Error> },
}

/// Tells the form, and moves the cursor over a header row and any titles above it.
pub fn sets(cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<SetsForm> {
    cursor.pass_blank_lines()?;
    let mut ahead = *cursor;
    let is_json = first_brace(cursor.limited_to(MAX_OPENING))?.is_some();
    // A script may be waiting for the table of this line.
    if is_json
        || cursor.rest().len() < MAX_OPENING
            && matches!(ahead.solid_token(Syntax::Program)?, Token::Open(_))
    {
        return Ok(SetsForm::Lines { as_header: None });
    }

    let mut below = *cursor;
    let as_header = match list::list(&mut below, &Rules { origin: Origin::File, ..*rules }) {
        Ok(form @ Form { parser: ListParser::Rows(_), has_sets: true, .. }) => {
            *cursor = below;
            return Ok(SetsForm::Rows(Box::new(form)));
        }
        Ok(Form { records: RecordKind::Rows { header, .. }, .. }) => {
            Some(cursor.here().error(Kind::NoSetsHeader, header))
        }
        Ok(_) => None,
        Err(Stop::More) => return Err(Stop::More),
        Err(Stop::Failed(error)) => match error.kind {
            Kind::NoColumnPicked | Kind::ColumnNotAmong { .. } | Kind::NoHeader => {
                Some(Error { kind: Kind::NoSetsHeader, ..*error })
            }
            Kind::TwoColumns
            | Kind::Bars
            | Kind::StrayQuote
            | Kind::DoubtfulQuotes(_)
            | Kind::OtherRole(_)
            | Kind::LongOpening => Some(*error),
            _ => None,
        },
    };
    Ok(SetsForm::Lines { as_header })
}
