//! A better error for a table that can't be read: one about its first line, with the way out.
//!
//! Nothing here decides whether a text is read. It is asked once that is out of the question.

use super::above::Above;
use super::header::{Delimiters, Outline};
use super::line::Line;
use crate::cli::input::report::{Error, Kind};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::Step;

/// The first line of a table.
enum Top<'a> {
    /// Names, of which none is known.
    Header(Line<'a>),
    /// A row with a code in it.
    Row(Line<'a>),
}

/// The error for an opening that is refused. Unless it is a table, that is `otherwise`.
pub fn refusal(above: &mut Above<'_>, rules: &Rules<'_>, otherwise: Error) -> Step<Error> {
    if let Some(error) = with_bars(above, rules)? {
        return Ok(error);
    }
    let lines = lines_of(above);
    Ok(match find_top(&lines, &mut above.delimiters, rules)? {
        Some(Top::Header(line)) => line.error(rules.no_column()),
        Some(Top::Row(line)) => line.error(Kind::NoHeader),
        None => otherwise,
    })
}

/// The error for a table with `|` between its cells, if the opening is one.
pub fn with_bars(above: &Above<'_>, rules: &Rules<'_>) -> Step<Option<Error>> {
    let lines = lines_of(above);
    if above.delimiters.is_chosen || !lines.iter().any(|line| line.text.contains(&b'|')) {
        return Ok(None);
    }
    let top = find_top(&lines, &mut Delimiters::only(b'|'), rules)?;
    Ok(top.map(|(Top::Header(line) | Top::Row(line))| line.error(Kind::Bars)))
}

fn lines_of<'a>(above: &Above<'a>) -> Vec<Line<'a>> {
    let first = (above.first.words > 0).then_some(above.first);
    above.titles.iter().copied().chain(first).collect()
}

/// Finds the first row that has a code among several cells. The table begins with the lines of as
/// many cells above it, or else with that row if the next one is like it.
fn find_top<'a>(
    lines: &[Line<'a>],
    delimiters: &mut Delimiters,
    rules: &Rules<'_>,
) -> Step<Option<Top<'a>>> {
    let mut outlines: Vec<Vec<Option<Outline>>> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        outlines.push(delimiters.outlines_at(line.begin, rules)?);
        for (delimiter, &row) in outlines[at].iter().enumerate() {
            let Some(row) = row.filter(|row| row.has_code && row.used > 1) else {
                continue;
            };
            let is_like_names = |upper: &&Vec<Option<Outline>>| {
                upper[delimiter].is_some_and(|upper| {
                    upper.width == row.width && upper.used > 1 && !upper.has_code
                })
            };
            let lines_above = outlines[..at].iter().rev().take_while(is_like_names).count();
            if lines_above > 0 {
                return Ok(Some(Top::Header(lines[at - lines_above])));
            }

            let mut below = line.begin.moved_to(row.end);
            below.pass_blank_lines()?;
            let next = delimiters.outlines_at(below, rules)?[delimiter];
            if next.is_some_and(|next| next.width == row.width && next.has_code) {
                return Ok(Some(Top::Row(*line)));
            }
        }
    }
    Ok(None)
}
