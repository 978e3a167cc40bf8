//! Reading the column that a header row has picked.

use anyhow::Result;

use super::MAX_ROW;
use super::characters::opening_quotes;
use super::header::Header;
use super::input::Input;
use super::mistake::Mistake;
use super::rows::Rows;
use super::rules::Rules;
use crate::code::Code;

pub(super) struct Columns {
    header: Header,
    rows: Rows,
}

impl Columns {
    pub fn new(header: Header) -> Columns {
        Columns {
            rows: Rows::new(header.delimiter),
            header,
        }
    }

    pub fn next(
        &mut self,
        input: &mut Input<'_>,
        rules: &Rules<'_>,
    ) -> Result<Option<Result<Code, Mistake>>> {
        while self.find_row(input)? {
            let line = input.place.line;
            if input.rest()[0] == b'#' && !input.is_at_error_value()? {
                if self.skip_comment(input, rules)? {
                    let complaint = "this row begins with # but has a code; put a space after the \
                                     # if it is a comment, or else quotes around the cell";
                    return Ok(Some(Err(input.mistake(complaint))));
                }
                continue;
            }
            self.rows.read(input)?;
            let filled = self
                .rows
                .cells()
                .enumerate()
                .filter(|(_, cell)| opening_quotes(cell) < cell.len());
            let Some((last, _)) = filled.last() else {
                continue;
            };
            let cell = self
                .rows
                .cells()
                .nth(self.header.column)
                .unwrap_or_default();
            return Ok(Some(if last >= self.header.width {
                Err(input.mistake_on(line, "the row has more cells than the header"))
            } else if cell.is_empty() {
                let column = self.header.column + 1;
                Err(input.mistake_on(line, format!("the row has no code in column {column}")))
            } else if let Some(code) = rules.parse(cell) {
                Ok(code)
            } else {
                rules.only_code(&mut Input::excerpt(input.name(), line, cell))?
            }));
        }
        Ok(None)
    }

    /// Skips a comment, and tells whether it could as well be a row, like `#17,0201`.
    fn skip_comment(&mut self, input: &mut Input<'_>, rules: &Rules<'_>) -> Result<bool> {
        let mut len = 0;
        while let Some((character, width)) = input.peek(len)? {
            if matches!(character, '\n' | '\r') || len > MAX_ROW {
                break;
            }
            len += width;
        }
        let line = &input.rest()[..len];
        let cells = self.rows.split(line);
        let has_code = cells
            .get(self.header.column)
            .is_some_and(|cell| rules.parse(cell).is_some());
        let could_be_row = has_code && !line.starts_with(b"# ");
        input.skip_comment()?;
        Ok(could_be_row)
    }

    /// Skips empty lines. Other separators stay, as they may mark empty cells.
    fn find_row(&self, input: &mut Input<'_>) -> Result<bool> {
        loop {
            match input.peek(0)? {
                None => return Ok(false),
                Some(('\n' | '\r', len)) => _ = input.end_line(len),
                Some((' ' | '\u{feff}', len)) => input.advance(len),
                Some(_) => return Ok(true),
            }
        }
    }
}
