//! Header rows: which delimiter a row has, and which of its columns holds the codes.

use super::form::{Form, ListParser};
use crate::cli::input::batch::RecordKind;
use crate::cli::input::columns::{Meaning, Rank};
use crate::cli::input::csv::{CellReader, HeaderNames, RowLayout};
use crate::cli::input::limits::{MAX_RECORD, MIB};
use crate::cli::input::picks::{Pick, Picks, may_hold_start, pick_codes};
use crate::cli::input::report::{Error, Kind};
use crate::cli::input::rules::{Rules, Subject, is_year};
use crate::cli::input::syntax::CellSyntax;
use crate::cli::input::text::{Cursor, Step, Stop};

/// A header row, and the column that it picks.
pub struct Header<'a> {
    /// Its text, as it was written.
    pub text: &'a [u8],
    pub begin: Cursor<'a>,
    /// Stands on the line below it.
    pub below: Cursor<'a>,
    pub columns: RowLayout,
    pub names: HeaderNames,
    pub picks: Picks,
    may_hold_start: Vec<String>,
}

impl Header<'_> {
    pub fn has_several_columns(&self) -> bool {
        self.columns.width > 1
    }

    /// The form of the rows below it, which `parser` reads.
    pub fn form(&self, parser: ListParser, rules: &Rules<'_>) -> Result<Form, Error> {
        let is_crlf = self.below.bytes[..self.below.at].ends_with(b"\r\n");
        let records = RecordKind::Rows {
            header: self.text.to_vec(),
            delimiter: self.columns.delimiter,
            is_one_column: !self.has_several_columns(),
            line_end: if is_crlf { "\r\n" } else { "\n" },
        };
        let form = Form::named(parser, self.rank(), &self.begin, rules)?;
        Ok(Form {
            records,
            found: self.picks.found,
            may_hold_start: self.may_hold_start.clone(),
            ..form
        })
    }

    /// Why the column of the codes was picked.
    pub fn rank(&self) -> Rank {
        self.picks.codes.rank
    }

    /// Whether a row that picks by `rank` and has this `width` is the better reading of the line.
    fn loses_to(&self, rank: Rank, width: usize) -> bool {
        // A name beside empty cells also passes for a row of one cell, which it is not.
        rank.beats(self.rank()) || rank == self.rank() && width > 1 && !self.has_several_columns()
    }
}

/// What a row looks like with one delimiter.
#[derive(Clone, Copy)]
pub struct Outline {
    /// The offset where it ends.
    pub end: usize,
    pub width: usize,
    /// The number of cells up to the last that holds anything.
    pub used: usize,
    /// One of the cells is a code, or would be one if it were padded.
    pub has_code: bool,
}

/// Tries each possible delimiter on the rows of an opening.
#[derive(Default)]
pub struct Delimiters {
    /// One for each. They are made on first use, which most lists never come to.
    readers: Vec<CellReader>,
    /// The text has said which it is.
    pub is_chosen: bool,
    effort: Effort,
}

impl Delimiters {
    pub fn only(delimiter: u8) -> Delimiters {
        Delimiters { readers: vec![CellReader::new(delimiter)], ..Delimiters::default() }
    }

    /// Takes the delimiter from a spreadsheet's line `sep=;`, and tells whether `line` is that.
    pub fn take_choice(&mut self, line: &[u8]) -> bool {
        let &[b's', b'e', b'p', b'=', delimiter] = line else {
            return false;
        };
        self.readers = vec![CellReader::new(delimiter)];
        self.is_chosen = true;
        true
    }

    /// Reads the row at the cursor as a header, if it is one.
    pub fn header_at<'a>(
        &mut self,
        begin: Cursor<'a>,
        rules: &Rules<'_>,
    ) -> Step<Option<Header<'a>>> {
        self.make_readers(rules);
        let mut best: Option<Header<'a>> = None;
        for cells in &mut self.readers {
            let Some(end) = self.effort.try_parse(cells, begin)? else {
                continue;
            };
            let text = &begin.bytes[begin.at..end];
            let meanings = rules.meanings(cells.iter());
            let pick = pick_column(cells, &meanings, self.is_chosen, rules);
            let Some(pick) = pick.map_err(|kind| begin.here().error_in_names(kind, text))? else {
                continue;
            };
            cells.expect_no_stray_quote(&begin)?;
            let width = cells.iter().len();
            if best.as_ref().is_some_and(|best| !best.loses_to(pick.rank, width)) {
                continue;
            }
            if let Some(taken) = cells.iter().find(|cell| rules.appends(cell)) {
                return Err(begin.here().error(Kind::NameTaken, taken).into());
            }
            let picks = Picks::beside(pick, &meanings, CellSyntax::Csv, rules);
            let picks = picks.map_err(|kind| begin.here().error_in_names(kind, text))?;
            let read_sets =
                picks.sets.filter(|_| rules.reads_sets() || rules.subject == Subject::OneLock);
            let columns = RowLayout {
                delimiter: cells.delimiter,
                width,
                code: pick.position,
                set: read_sets.map(|sets| sets.position),
                start: picks.start.map(|start| start.position),
            };
            let below = below(begin.moved_to(end))?;
            let names = HeaderNames::new(cells, pick.position, rules);
            let may_hold_start = may_hold_start(&meanings, pick.position, rules);
            best = Some(Header { text, begin, below, columns, names, picks, may_hold_start });
        }
        Ok(best)
    }

    /// The outline of the row at the cursor, for each delimiter but the space.
    pub fn outlines_at(
        &mut self,
        cursor: Cursor<'_>,
        rules: &Rules<'_>,
    ) -> Step<Vec<Option<Outline>>> {
        self.make_readers(rules);
        let outline = |cells: &mut CellReader| {
            Ok(self.effort.try_parse(cells, cursor)?.map(|end| Outline {
                end,
                width: cells.iter().len(),
                used: cells.used(),
                has_code: cells.iter().any(|cell| rules.is_code_if_padded(cell)),
            }))
        };
        self.readers.iter_mut().filter(|cells| cells.delimiter != b' ').map(outline).collect()
    }

    fn make_readers(&mut self, rules: &Rules<'_>) {
        if self.readers.is_empty() {
            // `Jammed codes` is a title, so spaces divide a header only if a column is asked for.
            let delimiters: &[u8] = if rules.columns.is_empty() { b",;\t" } else { b",;\t " };
            self.readers = delimiters.iter().copied().map(CellReader::new).collect();
        }
    }
}

/// How many bytes have been parsed as rows.
///
/// Any line may open a quote that runs through all the others, so trying each as a row could take
/// quadratic time. After far more effort than a real opening needs, a row ends with its line.
#[derive(Default)]
struct Effort(usize);

impl Effort {
    const MOST: usize = 4 * MIB;

    /// The end of the row at the cursor, unless the text is no CSV with this delimiter.
    fn try_parse(&mut self, cells: &mut CellReader, row: Cursor<'_>) -> Step<Option<usize>> {
        let row = if self.0 < Effort::MOST { row } else { row.within(row.line()?) };
        let end = match cells.parse(row) {
            Err(Stop::Failed(_)) => None,
            parsed => Some(parsed?),
        };
        self.0 += end.map_or(row.rest().len().min(MAX_RECORD), |end| end - row.at);
        Ok(end)
    }
}

/// The column that the cells pick, if they are a header.
fn pick_column(
    cells: &CellReader,
    meanings: &[Meaning<'_>],
    is_delimiter_chosen: bool,
    rules: &Rules<'_>,
) -> Result<Option<Pick>, Kind> {
    let is_cut_at_spaces = cells.delimiter == b' ';
    let pick = match pick_codes(meanings) {
        // The words of a title may well say `code` twice.
        Err(_) if is_cut_at_spaces => None,
        pick => pick?,
    };
    let may_be_title = is_cut_at_spaces && !is_delimiter_chosen;
    let is_doubtful = may_be_title || is_a_name_beside_codes(cells, rules);
    Ok(pick.filter(|pick| pick.rank.is_given() || !is_doubtful))
}

/// Whether the cells are like `deadends,0201,0101`, which as a header would lose its codes.
fn is_a_name_beside_codes(cells: &CellReader, rules: &Rules<'_>) -> bool {
    let is_sure_code =
        |cell: &[u8]| rules.is_long_enough(cell) && rules.is_code(cell) && !is_year(cell);
    let names = cells.iter().filter(|cell| !cell.is_empty() && !rules.is_code(cell));
    names.count() == 1 && cells.iter().any(is_sure_code)
}

/// The line below the one that ends at the cursor.
fn below(mut end: Cursor<'_>) -> Step<Cursor<'_>> {
    // The output takes over the line end, so a CR must wait for the LF that may follow it.
    end.has(end.at, b"\r\n")?;
    end.pass_line_end();
    Ok(end)
}
