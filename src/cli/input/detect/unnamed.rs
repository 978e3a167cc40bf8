//! Columns under names that pick none of them. Read as a plain list, their ids and years would
//! become codes.

use super::above::Above;
use super::header::{Delimiters, Outline};
use super::line::{Line, ListSign};
use crate::cli::input::limits::MAX_WORD;
use crate::cli::input::rules::{Comments, Rules};
use crate::cli::input::text::{Cursor, Step};

/// The first rows may be short, so this many are compared with the line that touches them.
const SAMPLE_ROWS: usize = 20;
/// So many lines of a count are checked. They fit in the window that detection sees.
const COUNTED_LINES: u32 = 10_000;

/// How a line that may be a header stands to the rows below it.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    /// Right above them.
    None,
    /// Above a blank line, or in a comment.
    Apart,
}

/// The title that is in truth the header of the rows below it, if there is one.
pub fn unknown_header<'a>(above: &mut Above<'a>, rules: &Rules<'_>) -> Step<Option<Line<'a>>> {
    let gap = if above.touching().is_empty() { Gap::Apart } else { Gap::None };
    let Above { titles, delimiters, first, .. } = above;
    // Rows that begin with a name, as `bob,0201` does, have passed for titles too.
    for [upper, lower] in titles.array_windows() {
        if lower.has_code && heads(upper, lower, Gap::None, 1, delimiters, rules)? {
            return Ok(Some(*upper));
        }
    }
    // pandas calls the columns `,0` or `,0,1` if they have no names.
    if first.text == b",0" || first.text.starts_with(b",0,1") {
        return Ok(Some(*first));
    }

    let is_a_list = first.list == Some(ListSign::Certain)
        || first.list.is_some() && matches!(first.text, [b'[' | b'(' | b'{', ..]);
    let Some(last_title) = titles.last().filter(|_| first.words > 0 && !is_a_list) else {
        return Ok(None);
    };
    let is_header = match gap {
        Gap::None => {
            is_lined_up_by_spaces(last_title, first)
                || heads(last_title, first, gap, SAMPLE_ROWS, delimiters, rules)?
        }
        Gap::Apart => heads(last_title, first, gap, 1, delimiters, rules)?,
    };
    Ok(is_header.then_some(*last_title))
}

/// Whether the `first` line is `0` or `0,1,...` under `--pad`, as pandas calls columns with no names.
pub fn is_numbered_header(first: &Line<'_>, rules: &Rules<'_>) -> Step<bool> {
    let is_like_one = first.text == b"0" || first.text.starts_with(b"0,1");
    let is_padded = rules.pad && rules.wheels > 1;
    Ok(is_like_one
        && is_padded
        && first.after().skip_blanks()?.is_some()
        && !counts_every_code(first.begin, rules)?)
}

/// Whether the lines count up from 0 as `seq 0 9999` does, which asks for every code.
fn counts_every_code(mut ahead: Cursor<'_>, rules: &Rules<'_>) -> Step<bool> {
    for index in 0..10_u32.pow(rules.wheels as u32).min(COUNTED_LINES) {
        let line = ahead.limited_to(MAX_WORD).line()?;
        if rules.parse(line) != Some(index) {
            return Ok(false);
        }
        ahead.at += line.len();
        ahead.pass_blank_lines()?;
    }
    Ok(true)
}

/// The comment just above the codes, if it looks like their header, as `# code,year` does.
pub fn commented_header<'a>(above: &mut Above<'a>, rules: &Rules<'_>) -> Step<Option<Line<'a>>> {
    let is_in_doubt = rules.comments != Comments::Always && above.first.words > 1;
    let Some(comment) = above.comment.filter(|_| is_in_doubt) else {
        return Ok(None);
    };
    let is_header = has_a_name_for_each(&comment, &above.first)
        || heads(&comment, &above.first, Gap::Apart, 1, &mut above.delimiters, rules)?;
    Ok(is_header.then_some(comment))
}

fn has_a_name_for_each(comment: &Line<'_>, codes: &Line<'_>) -> bool {
    let names = comment
        .text
        .split(u8::is_ascii_whitespace)
        .filter(|word| word.iter().any(u8::is_ascii_alphabetic));
    has_only_spaces(codes) && names.count() == codes.words
}

/// Whether the title has a word above each code, as `old new` has above `0201 0101`.
fn is_lined_up_by_spaces(title: &Line<'_>, codes: &Line<'_>) -> bool {
    codes.list.is_none()
        && codes.holds_codes()
        && has_only_spaces(codes)
        && codes.words > 1
        && title.words == codes.words
}

/// Whether nothing but spaces stands between the words of a line.
fn has_only_spaces(line: &Line<'_>) -> bool {
    let pieces = line.text.split(|&byte| byte == b' ').filter(|piece| !piece.is_empty());
    pieces.count() == line.words && !line.text.iter().any(|byte| b",;".contains(byte))
}

/// Whether `upper` looks like a header over any of so many `rows` from `lower` on.
fn heads(
    upper: &Line<'_>,
    lower: &Line<'_>,
    gap: Gap,
    rows: usize,
    delimiters: &mut Delimiters,
    rules: &Rules<'_>,
) -> Step<bool> {
    let uppers = delimiters.outlines_at(upper.begin, rules)?;
    // A script may be waiting, so later rows are looked at only under what could be names.
    let has_columns = uppers.iter().flatten().any(|outline| outline.used > 1);
    let rows = if has_columns { rows } else { 1 };

    let mut row = lower.begin;
    for _ in 0..rows {
        let lowers = delimiters.outlines_at(row, rules)?;
        let mut pairs = uppers.iter().zip(&lowers).filter_map(|(upper, lower)| upper.zip(*lower));
        if pairs.any(|(upper, lower)| is_header_over(upper, lower, gap)) {
            return Ok(true);
        }
        let Some(end) = lowers.iter().flatten().map(|outline| outline.end).min() else {
            break;
        };
        row.at = end + row.bytes[end..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
    }
    Ok(false)
}

fn is_header_over(upper: Outline, lower: Outline, gap: Gap) -> bool {
    // A row with one filled cell may be a title that a spreadsheet has filled up with empty ones.
    // But if it touches the other, it is a header with unnamed columns, or a sparse row.
    let has_columns = match gap {
        Gap::None => upper.used > 1 || lower.used > 1,
        Gap::Apart => upper.used > 1 && lower.used > 1,
    };
    lower.has_code && has_columns && (upper.width == lower.width || upper.used == lower.used)
}
