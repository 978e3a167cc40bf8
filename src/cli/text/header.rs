//! Header rows: which delimiter a line has, and which of its columns holds the codes.

use super::mistake::quote;
use super::rows::Rows;
use super::rules::{Role, Rules, plain_name};

/// A header row, and the column that it picks.
pub(super) struct Header {
    pub delimiter: u8,
    pub width: usize,
    pub column: usize,
    /// It was picked by `--column`.
    pub by_name: bool,
}

/// Tries each possible delimiter on a line.
#[derive(Default)]
pub(super) struct Headers {
    /// Made on first use, which most lists never come to.
    readers: Vec<Rows>,
}

impl Headers {
    pub fn choose(&mut self, delimiter: u8) {
        if self.readers.len() != 1 || self.readers[0].delimiter != delimiter {
            self.readers = vec![Rows::new(delimiter)];
        }
    }

    fn readers(&mut self) -> &mut [Rows] {
        if self.readers.is_empty() {
            self.readers = b",;\t ".map(Rows::new).into();
        }
        &mut self.readers
    }

    /// Reads `line` as a header, if it is one. The error is for a name that stands twice.
    pub fn find(&mut self, line: &[u8], rules: &Rules<'_>) -> Result<Option<Header>, String> {
        let chosen = rules
            .column
            .map(|column| plain_name(column.name.as_bytes()));
        let rank = |cell: &[u8], delimiter| match Role::named(cell) {
            _ if chosen.as_ref() == Some(&plain_name(cell)) => Some(0),
            // `Jammed codes` is a title, so spaces divide a header only at the user's word.
            _ if delimiter == b' ' => None,
            Some(role) if role == rules.role => Some(1),
            Some(Role::Code) => Some(2),
            other => other.map(|_| 3),
        };
        let mut candidates = Vec::new();
        for rows in self.readers() {
            let (delimiter, cells) = (rows.delimiter, rows.split(line));
            for (column, cell) in cells.iter().enumerate() {
                candidates.extend(rank(cell, delimiter).map(|rank| {
                    (
                        rank,
                        Header {
                            delimiter,
                            width: cells.len(),
                            column,
                            by_name: rank == 0,
                        },
                    )
                }));
            }
        }

        // A name beside empty cells also passes for a line of one cell, which it is not.
        candidates.sort_by_key(|(rank, header)| (*rank, header.width == 1));
        match &candidates[..] {
            [(a, first), (b, second), ..] if a == b && first.delimiter == second.delimiter => {
                Err(format!(
                    "two columns of {} could hold the codes; give one a name of its own, and pick it \
                 with --column",
                    quote(line)
                ))
            }
            _ => Ok(candidates.into_iter().next().map(|(_, header)| header)),
        }
    }

    /// Whether two lines have as many cells, two or more. Spaces say less than other delimiters,
    /// and count only for lines that `touch`.
    pub fn line_up(&mut self, upper: &[u8], lower: &[u8], touch: bool) -> bool {
        self.readers()
            .iter_mut()
            .filter(|rows| touch || rows.delimiter != b' ')
            .any(|rows| {
                let mut width = |line| {
                    rows.split(line)
                        .iter()
                        .filter(|cell| !cell.is_empty())
                        .count()
                };
                width(upper) > 1 && width(upper) == width(lower)
            })
    }
}
