//! Columns under names that pick none of them. Read as a plain list, their ids and years would
//! become codes.

use super::above::Above;
use super::header::{Headers, Shape};
use super::line::{Line, ListSign};
use crate::cli::input::cursor::Step;
use crate::cli::input::rules::Rules;

/// The first rows may be short, so this many are compared with the line above them.
const SAMPLE_ROWS: usize = 20;

/// Fails if a title is in truth the header of the rows below it.
pub fn refuse_columns(above: &mut Above<'_>, rules: &Rules<'_>) -> Step<()> {
    let (touches, end) = (!above.touching().is_empty(), above.end);
    let Above { titles, headers, .. } = above;
    let refuse =
        |title: &Line<'_>| Err(title.begin.error_about(title.text, rules.no_column()).into());
    for [upper, lower] in titles.array_windows() {
        if lower.has_code && heads(upper, lower, true, 1, headers, rules)? {
            return refuse(upper);
        }
    }
    // pandas calls the columns `,0` or `,0,1` if they have no names.
    if end.text.starts_with(b",0") && (end.text.len() == 2 || end.text[2..].starts_with(b",1")) {
        return refuse(&end);
    }
    let is_a_list = end.list == Some(ListSign::Plain)
        || end.list.is_some() && matches!(end.text, [b'[' | b'(' | b'{', ..]);
    match titles.last().filter(|_| end.words > 0 && !is_a_list) {
        Some(last) if touches && is_lined_up_by_spaces(last, &end) => refuse(last),
        Some(last)
            if heads(
                last,
                &end,
                touches,
                if touches { SAMPLE_ROWS } else { 1 },
                headers,
                rules,
            )? =>
        {
            refuse(last)
        }
        _ => Ok(()),
    }
}

/// The comment just above the codes, if it looks like their header, as `# code,year` does.
pub fn commented_header<'a>(above: &mut Above<'a>, rules: &Rules<'_>) -> Step<Option<Line<'a>>> {
    let Some(comment) = above.comment.filter(|_| above.end.words > 1) else {
        return Ok(None);
    };
    let is_header = has_a_name_for_each(&comment, &above.end)
        || heads(&comment, &above.end, false, 1, &mut above.headers, rules)?;
    Ok(is_header.then_some(comment))
}

fn has_a_name_for_each(comment: &Line<'_>, codes: &Line<'_>) -> bool {
    let names = comment
        .text
        .split(u8::is_ascii_whitespace)
        .filter(|word| word.iter().any(u8::is_ascii_alphabetic));
    has_only_spaces(codes) && names.count() == codes.words
}

fn is_lined_up_by_spaces(title: &Line<'_>, codes: &Line<'_>) -> bool {
    codes.list.is_none()
        && codes.holds_codes()
        && has_only_spaces(codes)
        && codes.words > 1
        && title.words == codes.words
}

fn has_only_spaces(line: &Line<'_>) -> bool {
    let pieces = line.text.split(|&byte| byte == b' ').filter(|piece| !piece.is_empty());
    pieces.count() == line.words && !line.text.iter().any(|byte| b",;".contains(byte))
}

/// Whether `upper` looks like a header over any of so many `rows` from `lower` on.
fn heads(
    upper: &Line<'_>,
    lower: &Line<'_>,
    touches: bool,
    rows: usize,
    headers: &mut Headers,
    rules: &Rules<'_>,
) -> Step<bool> {
    let (uppers, mut row) = (headers.shapes(upper.begin, rules)?, lower.begin);
    // A script may be waiting, so later rows are looked at only under what could be names.
    let has_columns = uppers.iter().flatten().any(|shape| shape.used > 1);
    for _ in 0..if has_columns { rows } else { 1 } {
        let lowers = headers.shapes(row, rules)?;
        let mut pairs = uppers.iter().zip(&lowers).filter_map(|(upper, lower)| upper.zip(*lower));
        if pairs.any(|(upper, lower)| is_header_over(upper, lower, touches)) {
            return Ok(true);
        }
        let Some(end) = lowers.iter().flatten().map(|shape| shape.end).min() else { break };
        row.at = end + row.bytes[end..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
    }
    Ok(false)
}

fn is_header_over(upper: Shape, lower: Shape, touches: bool) -> bool {
    let (most, least) = (upper.used.max(lower.used), upper.used.min(lower.used));
    // A record with one filled cell may be a title that a spreadsheet has filled up with empty
    // ones. But if it touches the other, it is a header with unnamed columns, or a sparse row.
    let has_columns = if touches { most > 1 } else { least > 1 };
    lower.has_code && has_columns && (upper.width == lower.width || most == least)
}
