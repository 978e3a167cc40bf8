//! From the opening of a list to its form. The most exact form is tried first: JSON records, then
//! a header row, then a list in source code, and last codes that stand alone.

use super::batch::Layout;
use super::header::{Header, Headers};
use super::line::{Certainty, Line};
use super::rows::{Keep, Rows};
use super::words::Words;
use super::{Parser, records, source};
use crate::cli::input::MAX_OPENING;
use crate::cli::input::cursor::{Cursor, Step, Stop};
use crate::cli::input::error::{Kind, shorten};
use crate::cli::input::labels::Labels;
use crate::cli::input::note::{Notes, Remark};
use crate::cli::input::rules::{Name, Origin, Role, Rules};

/// Twice the limit, so that what begins within it can be looked at.
pub const WINDOW: usize = 2 * MAX_OPENING;
/// How many rows are compared with a line that may be their header.
const SAMPLE_ROWS: usize = 20;

pub struct Opening {
    pub parser: Parser,
    pub layout: Layout,
    /// `--column` picked the codes.
    pub has_column: bool,
    pub notes: Notes,
}

impl Opening {
    pub fn new(parser: Parser) -> Opening {
        Opening { parser, layout: Layout::Codes, has_column: false, notes: Notes::default() }
    }

    /// Takes account of the name that picked the codes.
    pub fn named(mut self, name: Name, cursor: &Cursor<'_>) -> Opening {
        self.has_column = name == Name::Column;
        if name == Name::OtherRole {
            self.notes.add(Remark::OtherRole, || cursor.place(cursor.at));
        }
        self
    }
}

/// Tells the form, and moves the cursor to where its parser begins. It looks at no more than the
/// [`WINDOW`], and leaves the cursor alone if it needs more text.
pub fn recognise(cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<Opening> {
    let mut top = *cursor;
    if top.rest().len() >= WINDOW {
        (top.bytes, top.is_last) = (&top.bytes[..top.at + WINDOW], false);
    }
    let (opening, begin) = match Above::new(top, rules).read() {
        Err(Stop::More) if top.rest().len() == WINDOW => {
            return Err(top.error(Kind::LongOpening).into());
        }
        outcome => outcome?,
    };
    if rules.appends(b"target") && opening.layout == Layout::Codes {
        return Err(top.place(top.at).error(Kind::NameTaken, "target").into());
    }
    (cursor.at, cursor.context) = (begin.at, begin.context);
    Ok(opening)
}

/// [`recognise`] for rows that have a column `set`, whose cells become their records. For any other
/// text it leaves the cursor alone.
pub fn recognise_sets(cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<Option<Opening>> {
    let mut ahead = *cursor;
    let opening = match recognise(&mut ahead, &Rules { origin: Origin::File, ..*rules }) {
        Err(Stop::Failed(_)) => return Ok(None),
        opening => opening?,
    };
    let Opening { parser: Parser::Rows(rows), mut notes, .. } = opening else {
        return Ok(None);
    };
    notes.remove(&Remark::SeveralSets);
    Ok(rows.by_set().map(|rows| {
        *cursor = ahead;
        Opening { notes, ..Opening::new(Parser::Rows(Box::new(rows))) }
    }))
}

/// An opening, and where its parser begins.
pub type Form<'a> = (Opening, Cursor<'a>);

/// What stands above the codes.
struct Above<'a, 'rules> {
    top: Cursor<'a>,
    rules: &'rules Rules<'rules>,
    headers: Headers,
    titles: Vec<Line<'a>>,
    /// How many of the titles a blank line or a header row has followed.
    set_apart: usize,
    /// A header of one column, which a list in any form may follow.
    header: Option<Header<'a>>,
    /// The line before this one, if it is only a comment.
    comment: Option<Line<'a>>,
}

impl<'a, 'rules> Above<'a, 'rules> {
    fn new(top: Cursor<'a>, rules: &'rules Rules<'rules>) -> Self {
        Above {
            top,
            rules,
            headers: Headers::default(),
            titles: Vec::new(),
            set_apart: 0,
            header: None,
            comment: None,
        }
    }

    fn read(mut self) -> Step<Form<'a>> {
        if let Some(form) = records::recognise(self.top, self.rules)? {
            return Ok(form);
        }
        let (mut cursor, mut labels, rules) = (self.top, Labels::default(), self.rules);
        let last = loop {
            let line = Line::read(&mut cursor, &mut labels, self.top.at, rules)?;
            let is_too_late = cursor.at - self.top.at > MAX_OPENING;
            if line.list == Some(Certainty::Sure)
                || line.holds_codes()
                || is_too_late
                || line.text.starts_with(b"{")
            {
                break line;
            }
            match self.header_in(&line)? {
                Some(header) if header.width > 1 => return Ok(self.rows(&header)),
                Some(header) => (self.set_apart, self.header) = (self.titles.len(), Some(header)),
                None if line.words == 0 || self.headers.take_delimiter(line.text) => {
                    self.set_apart = self.titles.len()
                }
                None if line.shows_a_code || rules.origin != Origin::File => break line,
                None => {
                    self.pass_title(&line, &mut cursor)?;
                    self.titles.push(line);
                }
            }
            self.comment = (line.words == 0 && !line.text.trim_ascii().is_empty()).then_some(line);
            if line.is_last {
                break Line { words: 0, ..line };
            }
        };

        let is_sure = last.list == Some(Certainty::Sure) || last.text.starts_with(b"{");
        if rules.origin == Origin::File && !is_sure && self.header.is_none() {
            self.refuse_unnamed_columns(&last)?;
        }
        let has_list = last.list.is_some()
            || self.titles.iter().any(|title| title.list > Some(Certainty::Year));
        let may_be_source = match rules.origin {
            _ if is_sure || has_list => true,
            Origin::File => !last.holds_codes(),
            _ => last.is_open,
        };
        if may_be_source && let Some(form) = self.source()? {
            return Ok(form);
        }
        if cursor.at - self.top.at > MAX_OPENING && !last.holds_codes() {
            return Err(cursor.error(Kind::LongOpening).into());
        }
        self.words(&last)
    }

    fn header_in(&mut self, line: &Line<'a>) -> Step<Option<Header<'a>>> {
        let is_allowed = match self.rules.origin {
            Origin::File => true,
            Origin::Conversation => self.header.is_none(),
            Origin::Argument => false,
        };
        // A first column called `#` is no comment.
        let has_cells =
            line.words > 0 || matches!(line.text, [b'#', b',' | b';' | b'\t', ..] | [b'"', ..]);
        if is_allowed && has_cells { self.headers.find(line.begin, self.rules) } else { Ok(None) }
    }

    /// Moves on to the end of a title whose quoted cell spans lines, unless that would pass a code.
    fn pass_title(&mut self, title: &Line<'a>, cursor: &mut Cursor<'a>) -> Step<()> {
        if !title.text.contains(&b'"') {
            return Ok(());
        }
        let shapes = self.headers.shapes(title.begin, self.rules)?;
        let end = shapes.iter().flatten().map(|shape| shape.end).max().unwrap_or_default();
        let mut ahead = *cursor;
        while ahead.at < end {
            if Line::read(&mut ahead, &mut Labels::default(), self.top.at, self.rules)?.shows_a_code
            {
                return Ok(());
            }
        }
        *cursor = ahead;
        Ok(())
    }

    /// Fails if a title is in truth the header of the rows below it.
    fn refuse_unnamed_columns(&mut self, last: &Line<'a>) -> Step<()> {
        let titles = self.titles.clone();
        for (at, title) in titles.iter().enumerate() {
            let lower = titles.get(at + 1).unwrap_or(last);
            let is_last_title = at + 1 == titles.len();
            // One title above another is a header only if that holds more than a year.
            let may_be_a_row = lower.words > 0 && (is_last_title || lower.has_code);
            let touch = !is_last_title || self.set_apart < titles.len();
            let is_lined_up_by_spaces = is_last_title
                && touch
                && lower.holds_codes()
                && title.words > 1
                && title.words == lower.words
                && lower.text.contains(&b' ')
                && !lower.text.contains(&b',');
            if may_be_a_row
                && (is_lined_up_by_spaces
                    || self.heads(title.begin, lower, touch, is_last_title)?)
            {
                return Err(self.top.error_about(title.text, self.rules.no_column()).into());
            }
        }
        Ok(())
    }

    /// Whether the record at `upper` looks like a header over `lower`, or over the rows after that.
    fn heads(
        &mut self,
        upper: Cursor<'a>,
        lower: &Line<'a>,
        touch: bool,
        looks_on: bool,
    ) -> Step<bool> {
        let uppers = self.headers.shapes(upper, self.rules)?;
        // The first rows may be short.
        let has_columns = uppers.iter().flatten().any(|shape| shape.used > 1);
        let mut row = lower.begin;
        for _ in 0..if looks_on && touch && has_columns { SAMPLE_ROWS } else { 1 } {
            let lowers = self.headers.shapes(row, self.rules)?;
            if uppers.iter().zip(&lowers).any(
                |pair| matches!(pair, (Some(upper), Some(lower)) if upper.heads(*lower, touch)),
            ) {
                return Ok(true);
            }
            let Some(end) = lowers.iter().flatten().map(|shape| shape.end).min() else {
                break;
            };
            row.at =
                end + row.bytes[end..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        }
        Ok(false)
    }

    fn rows(&self, header: &Header<'a>) -> Form<'a> {
        let keep = if self.rules.appended.is_empty() { Keep::Nothing } else { Keep::Rows };
        let mut opening = Opening::new(Parser::Rows(Box::new(Rows::new(header, keep, self.rules))));
        if header.set_column.is_some() && self.rules.role == Role::Deadends {
            opening
                .notes
                .add(Remark::SeveralSets, || self.top.place(self.top.range_of(header.text).start));
        }
        opening.layout = header.layout();
        self.finish(opening.named(header.name, &self.top.within(header.text)), header.below)
    }

    /// A list in brackets or after a label. The lines that touch it are its surroundings.
    fn source(&self) -> Step<Option<Form<'a>>> {
        let is_surrounding = |&(at, title): &(usize, &Line<'a>)| {
            at >= self.set_apart || title.list.is_some() || title.is_open
        };
        let first =
            self.titles.iter().enumerate().find(is_surrounding).map(|(_, title)| title.begin);
        let mut begin = self.top;
        if let Some(last) =
            self.titles.iter().rfind(|title| first.is_none_or(|first| title.begin.at < first.at))
        {
            begin.at = begin.range_of(last.text).end;
        }
        Ok(source::recognise(begin, self.rules)?.map(|opening| self.finish(opening, begin)))
    }

    /// Codes that stand alone, from the line `last` on.
    fn words(&mut self, last: &Line<'a>) -> Step<Form<'a>> {
        let touching = &self.titles[self.set_apart..];
        let refuse = |line: &Line<'_>, kind| Err(self.top.error_about(line.text, kind).into());
        let mut begin = last.begin;
        match &self.header {
            // Words in the header's column are errors.
            Some(header)
                if !touching.iter().all(Line::is_underline)
                    || self.titles.last().is_none_or(|title| title.begin.at < header.below.at) =>
            {
                begin = header.below
            }
            Some(_) => {}
            None if self.rules.origin != Origin::File => {}
            None if last.words > 0 && !last.holds_codes() => return refuse(last, Kind::NotATitle),
            None if last.words == 0 => {
                if let Some(title) = self.titles.first() {
                    let numbered = self.titles.iter().find(|title| title.code_like > 0);
                    return refuse(numbered.unwrap_or(title), Kind::NoCodes);
                }
            }
            None => {
                if let Some(title) = touching.iter().find(|title| title.code_like > 0) {
                    return refuse(title, Kind::TitleNotApart);
                }
            }
        }

        let Some(header) = &self.header else {
            let mut ahead = last.begin;
            ahead.at = ahead.range_of(last.text).end;
            let is_column = self.rules.origin == Origin::File
                && self.rules.pad
                && ahead.skip_blanks()?.is_some();
            // To look below a line of names could mean waiting for ever.
            let may_be_header =
                self.rules.origin == Origin::Conversation && last.words > 1 && last.code_like == 0;
            let mut opening = Opening::new(Parser::Words(Words::bare(is_column, may_be_header)));
            if let Some(comment) =
                self.comment.filter(|_| self.rules.origin == Origin::File && last.words > 1)
                && self.heads(comment.begin, last, false, false)?
            {
                opening
                    .notes
                    .add(Remark::CommentLikeHeader, || comment.begin.place(comment.begin.at));
            }
            return Ok(self.finish(opening, begin));
        };
        let at_header = self.top.within(header.text);
        let opening = if header.text.trim_ascii_end().ends_with(b":")
            || header.text.trim_ascii_end().ends_with(b"=")
        {
            Opening::new(Parser::Source(source::Source::below_label(header.name)))
        } else {
            let layout = header.layout();
            Opening { layout, ..Opening::new(Parser::Words(Words::under_header(self.rules))) }
        };
        Ok(self.finish(opening.named(header.name, &at_header), begin))
    }

    /// Adds the note on the titles above `begin`.
    fn finish(&self, mut opening: Opening, begin: Cursor<'a>) -> Form<'a> {
        let mut titles = self.titles.iter().filter(|title| title.begin.at < begin.at);
        if let Some(title) = titles.next() {
            let remark =
                Remark::Titles { first: shorten(title.text.trim_ascii()), more: titles.count() };
            opening.notes.add(remark, || title.begin.place(title.begin.at));
        }
        (opening, begin)
    }
}
