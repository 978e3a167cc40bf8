//! Header rows: which delimiter a record has, and which of its columns holds the codes.

use crate::cli::input::cursor::{Cursor, Step, Stop};
use crate::cli::input::error::Kind;
use crate::cli::input::lists::batch::Layout;
use crate::cli::input::lists::csv::Csv;
use crate::cli::input::rules::{Name, Rules, is_year, plain_name};

/// A header row, and the column that it picks.
pub struct Header<'a> {
    /// Its text, as it was written.
    pub text: &'a [u8],
    /// These stand before it, and on the line below it.
    pub begin: Cursor<'a>,
    pub below: Cursor<'a>,
    pub delimiter: u8,
    pub width: usize,
    pub column: usize,
    /// Why that column was picked.
    pub name: Name,
    /// The column `set`, if there is one.
    pub set_column: Option<usize>,
}

impl Header<'_> {
    pub fn layout(&self) -> Layout {
        let is_crlf = self.below.bytes[..self.below.at].ends_with(b"\r\n");
        Layout::Rows {
            header: self.text.to_vec(),
            delimiter: self.delimiter,
            is_one_column: self.width == 1,
            line_end: if is_crlf { "\r\n" } else { "\n" },
        }
    }
}

/// Tries each possible delimiter on the records of an opening.
#[derive(Default)]
pub struct Headers {
    /// Made on first use, which most lists never come to.
    parsers: Vec<Csv>,
    is_chosen: bool,
}

/// What a record looks like with one delimiter.
#[derive(Clone, Copy)]
pub struct Shape {
    pub end: usize,
    pub width: usize,
    /// The number of cells up to the last that holds anything.
    pub used: usize,
    /// One of the cells is a code.
    pub has_code: bool,
}

impl Headers {
    /// Takes the delimiter from a spreadsheet's line `sep=;`, and tells whether `line` is that.
    pub fn take_delimiter(&mut self, line: &[u8]) -> bool {
        let &[b's', b'e', b'p', b'=', delimiter] = line else {
            return false;
        };
        (self.parsers, self.is_chosen) = (vec![Csv::new(delimiter)], true);
        true
    }

    fn parsers(&mut self, rules: &Rules<'_>) -> &mut [Csv] {
        if self.parsers.is_empty() {
            // `Jammed codes` is a title, so spaces divide a header only at the user's word.
            let delimiters = b",;\t".iter().chain(rules.column.map(|_| &b' '));
            self.parsers = delimiters.copied().map(Csv::new).collect();
        }
        &mut self.parsers
    }

    /// Reads the record at the cursor as a header, if it is one.
    pub fn find<'a>(&mut self, cursor: Cursor<'a>, rules: &Rules<'_>) -> Step<Option<Header<'a>>> {
        let (mut best, is_chosen) = (None::<Header<'a>>, self.is_chosen);
        for csv in self.parsers(rules) {
            let Some(end) = try_parse(csv, &cursor)? else {
                continue;
            };
            let text = &cursor.bytes[cursor.at..end];
            let (name, column) = match rules.pick(csv.cells()) {
                Ok(Some((name, column)))
                    if name == Name::Column || is_chosen || csv.delimiter != b' ' =>
                {
                    (name, column)
                }
                Err(kind) if csv.delimiter != b' ' => {
                    return Err(cursor.error_about(text, kind).into());
                }
                _ => continue,
            };
            // `deadends,0201,0101` is no header.
            let codes = csv
                .cells()
                .filter(|cell| cell.len() > 2 && rules.parse(cell).is_some() && !is_year(cell))
                .count();
            if name != Name::Column
                && codes > 0
                && csv
                    .cells()
                    .filter(|cell| rules.parse(cell).is_none() && !cell.is_empty())
                    .count()
                    == 1
            {
                continue;
            }
            let width = csv.cells().len();
            // A name beside empty cells also passes for a record of one cell, which it is not.
            if best.as_ref().is_some_and(|best| (best.name, best.width == 1) <= (name, width == 1))
            {
                continue;
            }
            if let Some(taken) = csv.cells().find(|cell| rules.appends(cell)) {
                return Err(cursor.place(cursor.at).error(Kind::NameTaken, taken).into());
            }
            let mut below = cursor;
            below.at = end;
            below.has(end, b"\r\n")?;
            below.pass_line_end();
            let set_column = csv.cells().position(|cell| plain_name(cell) == "set");
            best = Some(Header {
                text,
                begin: cursor,
                below,
                delimiter: csv.delimiter,
                width,
                column,
                name,
                set_column,
            });
        }
        Ok(best)
    }

    /// The shape of the record at the cursor, for each delimiter but the space.
    pub fn shapes(&mut self, cursor: Cursor<'_>, rules: &Rules<'_>) -> Step<Vec<Option<Shape>>> {
        let parsers = self.parsers(rules).iter_mut().filter(|csv| csv.delimiter != b' ');
        parsers
            .map(|csv| {
                Ok(try_parse(csv, &cursor)?.map(|end| Shape {
                    end,
                    width: csv.cells().len(),
                    used: csv.used(),
                    has_code: csv
                        .cells()
                        .any(|cell| Rules { pad: true, ..*rules }.parse(cell).is_some()),
                }))
            })
            .collect()
    }
}

/// The end of the record at the cursor, unless the text is no CSV with this delimiter.
fn try_parse(csv: &mut Csv, cursor: &Cursor<'_>) -> Step<Option<usize>> {
    match csv.parse(cursor) {
        Err(Stop::Failed(_)) => Ok(None),
        parsed => parsed.map(Some),
    }
}
