//! Which form a file of sets has.

use super::embedded::{self, Candidate};
use super::form::{Form, ListParser};
use super::{list, records};
use crate::cli::input::batch::RecordKind;
use crate::cli::input::json::Frames;
use crate::cli::input::limits::{MAX_OPENING, MAX_RECORD};
use crate::cli::input::report::{Error, Kind};
use crate::cli::input::rules::{Origin, Rules};
use crate::cli::input::text::{Cursor, Step, Stop, Syntax, Token};

pub enum SetsForm {
    /// Rows under a header with a column of sets, or JSON records that are like them.
    Rows(Box<Form>),
    /// One set after another. If the first line looks like a header, this has what it lacks as one.
    Lines { as_header: Option<Error> },
}

/// Tells the form, and moves the cursor over a header row and any titles above it.
pub fn sets(cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<SetsForm> {
    cursor.pass_blank_lines()?;
    if let Some(form) = records::rows_of_sets(*cursor, rules)? {
        return Ok(SetsForm::Rows(Box::new(form)));
    }
    let mut ahead = *cursor;
    // A script may be waiting for the table of this line.
    if cursor.rest().len() < MAX_OPENING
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
            Kind::NoColumnPicked | Kind::ColumnNotAmong { .. } => {
                Some(Error { kind: Kind::NoSetsHeader, ..*error })
            }
            Kind::TwoColumns | Kind::Bars | Kind::StrayQuote => Some(*error),
            _ => None,
        },
    };
    Ok(SetsForm::Lines { as_header })
}

/// Whether the bracket at the cursor opens an array of sets, as in `[{"deadends": ["0201"]}]`.
/// `[{"code": "0201"}]` is a single set, as a list of records.
pub fn is_array_of_sets(bracket: Cursor<'_>, rules: &Rules<'_>) -> Step<bool> {
    let mut inside = bracket.moved_to(bracket.at + 1).limited_to(MAX_RECORD);
    if inside.skip_blanks()? != Some(b'{') {
        return Ok(false);
    }
    let best_list_in = |text| match embedded::best_list(text, false, rules) {
        Err(Stop::Failed(_)) => Ok(None),
        found => found,
    };
    let is_deadends = |best: Candidate<'_>| best.list.closer.is_some() && best.name.is_asked_for();
    let mut ahead = inside;
    match Frames::default().next(&mut ahead) {
        Ok(Some(first)) => Ok(best_list_in(inside.within(first))?.is_some_and(is_deadends)),
        Err(Stop::More) => Err(Stop::More),
        // It is too long for a record, or broken. Its deadends may be yet to come.
        _ => Ok(best_list_in(inside)?.is_none_or(is_deadends)),
    }
}
