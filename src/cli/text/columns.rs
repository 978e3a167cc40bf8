//! Reading the column that a header row has picked.

use anyhow::Result;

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

    /// Skips empty lines and comments. Other separators stay, as they may mark empty cells.
    fn find_row(&self, input: &mut Input<'_>) -> Result<bool> {
        loop {
            match input.peek(0)? {
                None => return Ok(false),
                Some(('\n' | '\r', len)) => _ = input.end_line(len),
                Some((' ' | '\u{feff}', len)) => input.advance(len),
                Some(('#', _)) => input.skip_comment()?,
                Some(_) => return Ok(true),
            }
        }
    }
}
