//! Quotes that stand where CSV itself gives them no meaning.
//!
//! People type a space after each comma, and then a quote may open a cell or be mere text:
//!
//! ```text
//! 1, "was 0300, 0001", 0202     it opens a cell, as that closes on this line
//! 2, "big, 0202                 it is text, as the line doesn't close it
//! 3, ", ", 0202                 they are ditto marks, as each stands alone between delimiters
//! ```

use std::iter;
use std::ops::Range;

use bstr::ByteSlice;

/// Whether `text` is in quotes, and every quote between them is doubled.
pub fn is_one_quoted_cell(text: &[u8]) -> bool {
    match text {
        [b'"', inside @ .., b'"'] => inside.split_str("\"\"").all(|part| !part.contains(&b'"')),
        _ => false,
    }
}

/// From quote to quote of the cell that `text` begins with, if the rule above makes it a quoted one.
pub fn quoted_on_one_line(text: &[u8], delimiter: u8) -> Option<Range<usize>> {
    let open = spaces(text, delimiter);
    let inside = text[open..].strip_prefix(b"\"")?;
    let close = closing_quote(inside)?;
    let is_quoted = !ends_a_cell(inside, delimiter) && ends_a_cell(&inside[close + 1..], delimiter);
    is_quoted.then_some(open..open + close + 2)
}

/// What follows the quote, if `text` begins with spaces and then one.
pub fn after_spaced_quote(text: &[u8], delimiter: u8) -> Option<&[u8]> {
    let len = spaces(text, delimiter);
    text[len..].strip_prefix(b"\"").filter(|_| len > 0)
}

/// The first quote that is not doubled, unless a line ends before it.
pub fn closing_quote(inside: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr::memchr3(b'"', b'\n', b'\r', &inside[at..])?;
        match inside[at..] {
            [b'"', b'"', ..] => at += 2,
            [b'"', ..] => return Some(at),
            _ => return None,
        }
    }
}

/// Whether nothing but spaces comes before the next delimiter or the end of the line.
pub fn ends_a_cell(rest: &[u8], delimiter: u8) -> bool {
    let next = rest.get(spaces(rest, delimiter));
    next.is_none_or(|&byte| byte == delimiter || byte == b'\n' || byte == b'\r')
}

/// The cells of one `line` taken alone, with their quotes but without the spaces around them.
pub fn cells_of_line(line: &[u8], delimiter: u8) -> impl Iterator<Item = &[u8]> {
    let mut remaining = Some(line);
    let cells = iter::from_fn(move || {
        let rest = remaining?;
        let quoted_len = quoted_on_one_line(rest, delimiter).map_or(0, |quoted| quoted.end);
        let len = memchr::memchr(delimiter, &rest[quoted_len..]).map(|more| quoted_len + more);
        remaining = len.map(|len| &rest[len + 1..]);
        Some(rest[..len.unwrap_or(rest.len())].trim_ascii())
    });
    // Between columns that are lined up with spaces, a run of them is one delimiter.
    cells.filter(move |cell| delimiter != b' ' || !cell.is_empty())
}

/// Whether it is a space or a tab, other than the delimiter.
#[inline]
pub fn is_space(byte: u8, delimiter: u8) -> bool {
    matches!(byte, b' ' | b'\t') && byte != delimiter
}

/// How many of those `text` begins with.
fn spaces(text: &[u8], delimiter: u8) -> usize {
    text.iter().take_while(|&&byte| is_space(byte, delimiter)).count()
}
