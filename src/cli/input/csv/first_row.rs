//! Guessing where a row begins, in a text that may begin inside a quoted cell.
//!
//! A quote shows on which of its sides a cell lies, if text touches it there. From one such quote, the
//! number of those before it tells whether the text begins inside a cell:
//!
//! ```text
//! ␊␊Thanks"␊8,0009,"Dear all,␊        inside
//! ␊␊Thanks␊"␊8,0009,"Dear all,␊       inside, as only the second quote shows
//! ```

use super::RowLayout;
use super::quotes::cells_of_line;
use super::separators::{CHUNK, chunk_at, mask, parities};
use crate::cli::input::text::{after_line_end, is_code_like};

/// Where no quote tells, one line is tried for each so many bytes.
const BYTES_A_TRY: usize = 512;

/// An offset in `text` at which a row probably begins.
pub fn first_row(text: &[u8], columns: RowLayout) -> Option<usize> {
    let Some(begins_inside) = begins_inside_quotes(text, columns.delimiter) else {
        return first_line_with_a_code(text, columns);
    };
    let end = first_line_end_outside_quotes(text, begins_inside)?;
    Some(end + after_line_end(&text[end..])?)
}

fn begins_inside_quotes(text: &[u8], delimiter: u8) -> Option<bool> {
    let is_text = |byte: u8| ![delimiter, b'\n', b'\r', b' ', b'='].contains(&byte);
    let (mut at, mut quotes_before) = (0, 0);
    loop {
        let start = at + memchr::memchr(b'"', &text[at..])?;
        let len = text[start..].iter().position(|&byte| byte != b'"')?;
        at = start + len;
        let is_odd = |count: usize| count % 2 == 1;
        match (start > 0 && is_text(text[start - 1]), is_text(text[at])) {
            (false, false) => {}
            (true, true) if is_odd(len) => {} // 5"x
            (true, _) => return Some(!is_odd(quotes_before)),
            (_, true) => return Some(!is_odd(quotes_before + len)),
        }
        quotes_before += len;
    }
}

fn first_line_end_outside_quotes(text: &[u8], begins_inside: bool) -> Option<usize> {
    let mut was_inside = u64::from(begins_inside);
    (0..text.len()).step_by(CHUNK).find_map(|at| {
        let chunk = &chunk_at(text, at);
        let inside = parities(mask(chunk, b'"')) ^ was_inside.wrapping_neg();
        was_inside = inside >> 63;
        let outside = (mask(chunk, b'\n') | mask(chunk, b'\r')) & !inside;
        (outside != 0).then(|| at + outside.trailing_zeros() as usize)
    })
}

/// A text with no quotes is plain rows, or else the middle of a long cell.
fn first_line_with_a_code(text: &[u8], columns: RowLayout) -> Option<usize> {
    let next = |&start: &usize| Some(start + after_line_end(&text[start..])?);
    let starts = std::iter::successors(next(&0), next);
    starts.take(text.len().div_ceil(BYTES_A_TRY)).find(|&start| {
        let rest = &text[start..];
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        cells_of_line(line, columns.delimiter).nth(columns.code).is_some_and(is_code_like)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_found_from_inside_a_cell_and_from_outside() {
        let columns = RowLayout { delimiter: b',', width: 3, code: 1, set: None, start: None };
        for (before, after) in [
            ("st,0202\r\n", "2,0009,west\r\n"),
            ("02\r", "2,0009"),
            ("02,\"\"\n", "2,0009,\"\"\n"),
            ("02,a\n", "2,0009,\"a\nb\"\n"),
            ("High Street\nLeeds\",\"a\nb\",0202\n", "2,\"Low Road\nYork\"\n"),
            ("\nThanks\n\"\n", "8,0009,\"Dear all,\n"),
            ("\n7,0001,\nsay \"\"no\"\"\"\n", "8,0009,"),
            ("1\",a\n", "2,=\"0009\",=\"\"\n"),
        ] {
            let text = format!("{before}{after}");
            assert_eq!(first_row(text.as_bytes(), columns), Some(before.len()), "{text:?}");
        }
        for text in ["Dear all,\nthe door sticks,\n", "\ntry \"\"the key\"\"\n7,0001,\n", "0202\r"]
        {
            assert_eq!(first_row(text.as_bytes(), columns), None, "{text:?}");
        }
    }
}
