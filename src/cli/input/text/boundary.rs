//! Guessing where a record begins, in the middle of a text.

/// What stands between the records of a form. A guess may be wrong, as a line end may lie in a quoted
/// cell, so it is only ever a reason to try.
#[derive(Clone, Copy)]
pub enum Boundary {
    /// A line end that seems to stand outside quotes.
    Rows,
    /// A line end, or in a list on one line a separator.
    Words,
    /// Whatever comes before the brace of an outer object.
    Objects,
}

impl Boundary {
    /// An offset in `text` at which a record probably begins.
    pub fn find(self, text: &[u8]) -> Option<usize> {
        match self {
            Boundary::Rows => after_quoted_cell(text).or_else(|| after_line_end(text)),
            Boundary::Words => after_line_end(text)
                .or_else(|| Some(text.iter().position(|byte| b",; \t".contains(byte))? + 1)),
            Boundary::Objects => outer_brace(text),
        }
    }
}

/// The end of the first line whose last quote seems to close a cell. Where cells span lines, half of
/// all line ends may lie inside one.
fn after_quoted_cell(text: &[u8]) -> Option<usize> {
    let separates = |byte: &u8| b",;\t|\r\n".contains(byte);
    memchr::memchr_iter(b'"', text).find_map(|quote| {
        let (before, after) = (text[..quote].last()?, &text[quote + 1..]);
        let closes =
            !separates(before) && !b" \"".contains(before) && after.first().is_some_and(separates);
        let next = after.iter().take_while(|_| closes).position(|byte| b"\"\r\n".contains(byte))?;
        (after[next] != b'"').then(|| Some(quote + 1 + next + after_line_end(&after[next..])?))?
    })
}

fn after_line_end(text: &[u8]) -> Option<usize> {
    let end = memchr::memchr2(b'\n', b'\r', text)?;
    match text[end..] {
        [b'\r', b'\n', ..] => Some(end + 2),
        // Its LF may be yet to come.
        [b'\r'] => None,
        _ => Some(end + 1),
    }
}

/// The least indented brace that begins a line; or else one that follows another object, as in an
/// array on one line.
fn outer_brace(text: &[u8]) -> Option<usize> {
    let mut best = None;
    for brace in memchr::memchr_iter(b'{', text) {
        let gap = text[..brace].iter().rev().take_while(|byte| b" \t,".contains(byte)).count();
        let indent = match text[..brace - gap].last() {
            Some(b'\n' | b'\r') if gap == 0 => return Some(brace),
            Some(b'\n' | b'\r') => gap,
            Some(b'}') => usize::MAX,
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
        for (boundary, before, after) in [
            (Rows, "st,0202\r\n", "2,west,0009\r\n"),
            (Rows, "02\r", "2,0009"),
            (Rows, "High Street\nLeeds\",\"a\nb\",0202\n", "2,\"Low Road\nYork\"\n"),
            (Words, "01, 0101\n", "0102"),
            (Words, "01\",", " \"0101\", "),
            (Objects, "[{\"a\":1},{\"a\":2}]}\n", "{\"a\":3}"),
            (Objects, "[\n    {}\n  ]},\n  ", "{\n  },\n  {"),
            (Objects, "\"a\":{}}, ", "{\"a\":{}}, {"),
        ] {
            assert_eq!(boundary.find(format!("{before}{after}").as_bytes()), Some(before.len()));
        }
        assert_eq!(Rows.find(b"0202\r"), None);
    }
}
