//! What stands above a list's codes: titles, comments and a header row.

use super::header::{Header, Headers};
use super::line::{Line, ListSign};
use crate::cli::input::MAX_OPENING;
use crate::cli::input::cursor::{Cursor, Step};
use crate::cli::input::error::shorten;
use crate::cli::input::labels::Labels;
use crate::cli::input::note::{Notes, Remark};
use crate::cli::input::rules::{Origin, Rules};

pub struct Above<'a> {
    top: Cursor<'a>,
    pub titles: Vec<Line<'a>>,
    /// How many of the titles a blank line or a header row has followed.
    set_apart: usize,
    /// The last header. One of several columns ends what stands above.
    pub header: Option<Header<'a>>,
    pub headers: Headers,
    /// The first line that is none of these. It has no words if the text has ended.
    pub end: Line<'a>,
    /// The line just before that, if it is only a comment.
    pub comment: Option<Line<'a>>,
    pub is_too_long: bool,
}

impl<'a> Above<'a> {
    pub fn read(top: Cursor<'a>, rules: &Rules<'_>) -> Step<Above<'a>> {
        let mut above = Above {
            top,
            titles: Vec::new(),
            set_apart: 0,
            header: None,
            headers: Headers::default(),
            end: Line::empty(top),
            comment: None,
            is_too_long: false,
        };
        let (mut cursor, mut labels, limit) = (top, Labels::default(), top.at + MAX_OPENING);
        loop {
            let line = Line::read(&mut cursor, &mut labels, limit, rules)?;
            (above.end, above.is_too_long) = (line, cursor.at > limit);
            // A column that the user names may be called by a number.
            let may_be_named =
                rules.origin == Origin::File && rules.column.is_some() && above.header.is_none();
            if above.is_too_long
                || line.holds_codes() && !may_be_named
                || line.list >= Some(ListSign::Quoted)
            {
                return Ok(above);
            }
            if let Some(header) = above.header_in(&line, rules)? {
                above.set_apart = above.titles.len();
                if above.header.insert(header).width > 1 {
                    return Ok(above);
                }
            } else if line.words == 0 || above.headers.take_delimiter(line.text) {
                above.set_apart = above.titles.len();
            } else if line.is_no_title || line.holds_codes() || rules.origin != Origin::File {
                return Ok(above);
            } else {
                cursor = above.after_title(&line, cursor, rules)?;
                above.titles.push(line);
            }
            above.comment =
                Some(line).filter(|line| line.words == 0 && !line.text.trim_ascii().is_empty());
            if line.is_last {
                return Ok(Above { end: Line::empty(cursor), ..above });
            }
        }
    }

    /// The titles that touch the line where they end.
    pub fn touching(&self) -> &[Line<'a>] {
        &self.titles[self.set_apart..]
    }

    /// Where the text around a list begins: after the titles that are plainly no part of it.
    pub fn surroundings(&self) -> Cursor<'a> {
        let header_at = self.header.as_ref().map_or(0, |header| header.begin.at);
        let is_plain = |title: &&Line<'_>| {
            title.begin.at < header_at || title.list.is_none() && !title.is_open
        };
        let titles = self.titles[..self.set_apart].iter().take_while(is_plain);
        titles.last().map_or(self.top, Line::after)
    }

    /// Adds the note on the titles that are skipped, if the list's parser begins at `begin`.
    pub fn note_titles(&self, begin: usize, notes: &mut Notes) {
        let mut titles = self.titles.iter().filter(|title| title.begin.at < begin);
        if let Some(title) = titles.next() {
            notes.add(
                Remark::Titles { first: shorten(title.text.trim_ascii()), more: titles.count() },
                &title.begin,
            );
        }
    }

    fn header_in(&mut self, line: &Line<'a>, rules: &Rules<'_>) -> Step<Option<Header<'a>>> {
        let is_allowed = match rules.origin {
            Origin::File => true,
            Origin::Conversation => self.header.is_none(),
            Origin::Argument => false,
        };
        // A first column called `#` is no comment.
        let has_cells =
            line.words > 0 || matches!(line.text, [b'#', b',' | b';' | b'\t', ..] | [b'"', ..]);
        if !is_allowed || !has_cells {
            return Ok(None);
        }
        let header = self.headers.find(line.begin, rules)?;
        // With no row below it, a line such as `codes, 0201 and 0101` would be an empty list.
        match header.as_ref().filter(|_| line.has_code).map(|header| header.below) {
            Some(mut below) => Ok(below.skip_blanks()?.and(header)),
            None => Ok(header),
        }
    }

    /// The `next` line; or if the title has a quoted cell that spans lines and hides no code, the
    /// line after that cell.
    fn after_title(
        &mut self,
        title: &Line<'a>,
        next: Cursor<'a>,
        rules: &Rules<'_>,
    ) -> Step<Cursor<'a>> {
        let mut ahead = next;
        if title.text.contains(&b'"') {
            let shapes = self.headers.shapes(title.begin, rules)?;
            while shapes.iter().flatten().any(|shape| shape.end > ahead.at) {
                if Line::read(&mut ahead, &mut Labels::default(), usize::MAX, rules)?.is_no_title {
                    return Ok(next);
                }
            }
        }
        Ok(ahead)
    }
}
