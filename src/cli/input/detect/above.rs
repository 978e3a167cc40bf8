//! What stands above a list's codes: titles, comments and a header row.
//!
//! ```text
//! Audit 2024       a title, set apart by the blank line
//!
//! Jammed codes     a title that touches the first line
//! 0201             the first line
//! ```

use super::form::Form;
use super::header::{Delimiters, Header};
use super::line::{Line, Start};
use crate::cli::input::columns::Rank;
use crate::cli::input::limits::MAX_OPENING;
use crate::cli::input::pasted::{Labels, expect_no_other_start, unread_code};
use crate::cli::input::report::{Kind, Remark, Watch};
use crate::cli::input::rules::{Origin, Rules, is_year};
use crate::cli::input::text::{Cursor, Step, Stop};
use crate::cli::shared::shorten;

pub struct Above<'a> {
    top: Cursor<'a>,
    /// Sees further than `top`, as far as a long header or record may reach.
    pub whole: Cursor<'a>,
    pub titles: Vec<Line<'a>>,
    /// How many of the titles a blank line or a header row has followed.
    set_apart: usize,
    /// The last header. One of several columns ends what stands above.
    pub header: Option<Header<'a>>,
    pub delimiters: Delimiters,
    /// The first line that is none of these. It has no words if the text has ended.
    pub first: Line<'a>,
    /// The line just before that, if it is only a comment.
    pub comment: Option<Line<'a>>,
    /// The search for the first line has been given up at the limit.
    pub is_too_long: bool,
}

impl<'a> Above<'a> {
    pub fn read(top: Cursor<'a>, whole: Cursor<'a>, rules: &Rules<'_>) -> Step<Above<'a>> {
        let mut above = Above {
            top,
            whole,
            titles: Vec::new(),
            set_apart: 0,
            header: None,
            delimiters: Delimiters::default(),
            first: Line::empty(top),
            comment: None,
            is_too_long: false,
        };
        let limit = top.at + MAX_OPENING;
        let mut cursor = top;
        let mut labels = Labels::default();
        loop {
            let begin = cursor;
            let line = Line::read(&mut cursor, &mut labels, limit, rules);
            above.is_too_long = cursor.at > limit;
            let is_long = match &line {
                Ok(line) => {
                    above.is_too_long && !line.begins_with_codes() && !line.opens_the_list()
                }
                Err(Stop::Failed(error)) => matches!(error.kind, Kind::LongWord),
                Err(Stop::More) => false,
            };
            if is_long && above.take_long_header(begin, rules)? {
                return Ok(Above { first: Line::empty(begin), ..above });
            }
            let line = line?;
            if above.is_too_long || !above.take(line, &mut cursor, rules)? {
                return Ok(Above { first: line, ..above });
            }
            above.comment = line.is_comment().then_some(line);
            if line.is_last {
                return Ok(Above { first: Line::empty(cursor), ..above });
            }
        }
    }

    /// The titles that touch the first line.
    pub fn touching(&self) -> &[Line<'a>] {
        &self.titles[self.set_apart..]
    }

    pub fn titles_below(&self, header: &Header<'_>) -> &[Line<'a>] {
        &self.titles[self.titles.partition_point(|title| title.begin.at < header.below.at)..]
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

    /// Adds the note on the titles that are skipped, if the list's parser begins at `begin`. It fails
    /// for one that holds a code of the lock.
    pub fn skip_titles(&self, begin: usize, form: &mut Form, rules: &Rules<'_>) -> Step<()> {
        let mut titles = self.titles.iter().filter(|title| title.begin.at < begin);
        for title in titles.clone() {
            expect_no_unread_code(title, rules)?;
        }
        if let Some(title) = titles.next() {
            let first = shorten(title.text.trim_ascii());
            form.note(Remark::Titles { first, more: titles.count() }, &title.begin);
        }
        Ok(())
    }

    /// Takes the line before the cursor, and tells whether more may stand above the codes.
    fn take(&mut self, line: Line<'a>, cursor: &mut Cursor<'a>, rules: &Rules<'_>) -> Step<bool> {
        // A column that the user names may be called by a number.
        let may_be_named =
            rules.origin == Origin::File && !rules.columns.is_empty() && self.header.is_none();
        if line.holds_codes() && !may_be_named || line.opens_the_list() {
            return Ok(false);
        }
        if let Some(header) = self.header_in(&line, rules)? {
            self.set_apart = self.titles.len();
            return Ok(!self.header.insert(header).has_several_columns());
        }
        if line.words == 0 || self.delimiters.take_choice(line.text) {
            self.set_apart = self.titles.len();
            return Ok(true);
        }
        let is_title = rules.origin == Origin::File && !line.is_no_title && !line.holds_codes();
        if is_title {
            *cursor = self.after_title(&line, *cursor, rules)?;
            self.titles.push(line);
        }
        Ok(is_title)
    }

    /// Takes a line that is too long for a title, if it is a header of several columns.
    fn take_long_header(&mut self, mut begin: Cursor<'a>, rules: &Rules<'_>) -> Step<bool> {
        begin.pass_spaces()?;
        if !self.allows_a_header(rules) || begin.rest().starts_with(b"#") && !rules.no_comments() {
            return Ok(false);
        }
        let header = self.delimiters.header_at(begin.as_far_as(self.whole), rules)?;
        let Some(header) = header.filter(Header::has_several_columns) else {
            return Ok(false);
        };
        // As a header, a long line such as `codes, 0201 and 0101 and ...` would be an empty list.
        let mut below = header.below;
        if below.skip_blanks()?.is_none() {
            return Ok(false);
        }
        self.set_apart = self.titles.len();
        self.header = Some(header);
        Ok(true)
    }

    fn allows_a_header(&self, rules: &Rules<'_>) -> bool {
        match rules.origin {
            Origin::File => true,
            Origin::Conversation => self.header.is_none(),
            Origin::Argument => false,
        }
    }

    fn header_in(&mut self, line: &Line<'a>, rules: &Rules<'_>) -> Step<Option<Header<'a>>> {
        // A first column called `#` is no comment.
        let has_cells =
            line.words > 0 || matches!(line.text, [b'#', b',' | b';' | b'\t', ..] | [b'"', ..]);
        if !self.allows_a_header(rules) || !has_cells {
            return Ok(None);
        }
        let Some(header) = self.delimiters.header_at(line.begin.as_far_as(self.whole), rules)?
        else {
            return Ok(None);
        };
        // With no row below it, a line such as `codes, 0201 and 0101` would be an empty list.
        let mut below = header.below;
        let would_lose_codes = line.has_code && below.skip_blanks()?.is_none();
        Ok((!would_lose_codes).then_some(header))
    }

    /// The `next` line; or if the title has a quoted cell that spans lines and hides no code, the
    /// line after that cell.
    fn after_title(
        &mut self,
        title: &Line<'a>,
        next: Cursor<'a>,
        rules: &Rules<'_>,
    ) -> Step<Cursor<'a>> {
        if !title.text.contains(&b'"') {
            return Ok(next);
        }
        let outlines = self.delimiters.outlines_at(title.begin, rules)?;
        let end = outlines.iter().flatten().map(|outline| outline.end).max().unwrap_or(0);
        let mut ahead = next;
        while ahead.at < end {
            if Line::read(&mut ahead, &mut Labels::default(), usize::MAX, rules)?.is_no_title {
                return Ok(next);
            }
        }
        Ok(ahead)
    }
}

/// Fails for a `title` such as `Start: 0003`, `door_start,1003` or `more_deadends: 1002`.
fn expect_no_unread_code(title: &Line<'_>, rules: &Rules<'_>) -> Step<()> {
    if let Start::Short(at) | Start::Sure(at) = title.start {
        expect_no_other_start(title.begin.moved_to(at), rules)?;
    }
    for name in title.text.split(|byte| b",;\t:=".contains(byte)).rev().skip(1) {
        let value = title.begin.moved_to(title.begin.range_of(name).end + 1);
        let Some(error) = unread_code(name.trim_ascii(), value, Rank::Unknown, rules)? else {
            continue;
        };
        // A title may well be `Deadends by door, 2024`.
        let is_start =
            matches!(&error.kind, Kind::Watched(labels) if labels[0].watch == Watch::StartInLabel);
        if is_start || !is_year(error.text.as_bytes()) {
            return Err(error.into());
        }
    }
    Ok(())
}
