//! Guessing where a record begins, in the middle of a text.

use super::csv::{RowLayout, first_row};
use super::text::after_line_end;

/// What stands between the records of a form. A guess may be wrong, as a line end may lie in a quoted
/// cell, so it is only ever a reason to try.
#[derive(Clone, Copy)]
pub enum Boundary {
    /// A line end that seems to stand outside quotes.
    Rows(RowLayout),
    /// A line end, or in a list on one line a separator.
    Words,
    /// Whatever comes before the brace of an outer object. Only in an array do they share a line.
    Objects { is_array: bool },
}

impl Boundary {
    /// An offset in `text` at which a record probably begins.
    pub fn find(self, text: &[u8]) -> Option<usize> {
        match self {
            Boundary::Rows(columns) => first_row(text, columns),
            Boundary::Words => after_line_end(text)
                .or_else(|| Some(text.iter().position(|byte| b",; \t".contains(byte))? + 1)),
            Boundary::Objects { is_array } => outer_brace(text, is_array),
        }
    }
}

/// The least indented brace that begins a line; or else in an array one that follows another object.
fn outer_brace(text: &[u8], is_array: bool) -> Option<usize> {
    let mut best = None;
    for brace in memchr::memchr_iter(b'{', text) {
        let gap = text[..brace].iter().rev().take_while(|byte| b" \t,".contains(byte)).count();
        let indent = match text[..brace - gap].last() {
            Some(b'\n' | b'\r') if gap == 0 => return Some(brace),
            Some(b'\n' | b'\r') => gap,
            Some(b'}') if is_array => usize::MAX,
            _ => continue,
        };
        if best.is_none_or(|(least, _)| indent < least) {
            best = Some((indent, brace));
        }
    }
    best.map(|(_, brace)| brace)
}

#[cfg(test)]
mod tests {
    use super::Boundary::*;

    #[test]
    fn a_record_is_found_in_each_layout() {
        let [lines, array] = [false, true].map(|is_array| Objects { is_array });
        for (boundary, before, after) in [
            (Words, "01, 0101\n", "0102"),
            (Words, "01\",", " \"0101\", "),
            (lines, "[{\"a\":1},{\"a\":2}]}\n", "{\"a\":3}"),
            (array, "[\n    {}\n  ]},\n  ", "{\n  },\n  {"),
            (array, "\"a\":{}}, ", "{\"a\":{}}, {"),
        ] {
            assert_eq!(boundary.find(format!("{before}{after}").as_bytes()), Some(before.len()));
        }
        assert_eq!(Words.find(b"0202\r"), None);
        assert_eq!(lines.find(b"[{\"a\":1},{\"a\":2}"), None);
    }
}
