//! Guessing where a record begins, in the middle of a text.

use arrayvec::ArrayString;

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
    /// Whatever comes before the brace of an outer object.
    Objects(Objects),
}

/// What tells an outer object from one that is nested.
#[derive(Clone, Copy)]
pub struct Objects {
    /// Only there do two share a line.
    is_array: bool,
    /// How one of them begins, up to the end of its first key. The others are likely to begin so too.
    opening: ArrayString<32>,
}

impl Boundary {
    /// For objects that go on as the text `ahead` does. The bracket of their array may be yet to come.
    pub fn of_objects(is_in_array: bool, ahead: &[u8]) -> Boundary {
        let (before, object) = ahead.split_at(memchr::memchr(b'{', ahead).unwrap_or(0));
        let to_colon = &object[..memchr::memchr(b':', object).unwrap_or(0)];
        let opening = str::from_utf8(to_colon).ok().and_then(|text| text.try_into().ok());
        let is_array = is_in_array || before.contains(&b'[');
        Boundary::Objects(Objects { is_array, opening: opening.unwrap_or_default() })
    }

    /// An offset in `text` at which a record probably begins.
    pub fn find(self, text: &[u8]) -> Option<usize> {
        match self {
            Boundary::Rows(columns) => first_row(text, columns),
            Boundary::Words => after_line_end(text)
                .or_else(|| Some(text.iter().position(|byte| b",; \t".contains(byte))? + 1)),
            Boundary::Objects(objects) => outer_brace(text, objects),
        }
    }
}

/// The least indented brace that begins a line; or else in an array one that follows another object.
fn outer_brace(text: &[u8], Objects { is_array, opening }: Objects) -> Option<usize> {
    let mut best = None;
    for brace in memchr::memchr_iter(b'{', text) {
        let gap = text[..brace].iter().rev().take_while(|byte| b" \t,".contains(byte)).count();
        let indent = match text[..brace - gap].last() {
            Some(b'\n' | b'\r') if gap == 0 => return Some(brace),
            _ if !text[brace..].starts_with(opening.as_bytes()) => continue,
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
    use super::Boundary::{self, Words};

    #[test]
    fn a_record_is_found_in_each_layout() {
        let [lines, array] = [false, true].map(|is_array| Boundary::of_objects(is_array, b""));
        let by_id = Boundary::of_objects(false, b"[{\"id\":1,");
        for (boundary, before, after) in [
            (by_id, "{\"a\":1},{\"a\":2}]},", "{\"id\":2"),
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
