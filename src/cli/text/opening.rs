//! What comes before a list's first code, which decides the form of the rest.

use anyhow::Result;

use super::MAX_OPENING;
use super::brackets::{Bracket, Surroundings};
use super::columns::Columns;
use super::header::{Header, Headers};
use super::input::{Input, Place};
use super::line::Line;
use super::mistake::{Mistake, quote};
use super::rules::{Origin, Role, Rules};

const TOO_LONG: &str = "no code comes within the limit of 64 KiB for titles and comments";

pub(super) enum Form {
    /// Codes and separators to the end.
    Bare,
    /// Codes up to a closing bracket. What follows it is read too if there are surroundings.
    Bracketed {
        closer: char,
        surroundings: Option<Surroundings>,
    },
    Columns(Box<Columns>),
}

pub(super) struct Opening {
    pub form: Form,
    /// A note on the titles that were skipped.
    pub titles: Option<Mistake>,
    /// `--column` named one of the columns.
    pub used_column: bool,
    /// The first mistake may be a header row. To look below it could mean waiting for ever.
    pub may_be_header: bool,
}

/// Reads the opening, and leaves `input` before the first code.
pub(super) fn read(input: &mut Input<'_>, rules: &Rules<'_>) -> Result<Opening> {
    input.keeps_all = true;
    // Twice the limit, so that a line of codes that begins within it can be looked at.
    input.limit(2 * MAX_OPENING, TOO_LONG);
    let mut above = Above::default();
    let form = above.read(input, rules)?;
    input.keeps_all = false;
    input.lift_limit();

    if let Some(column) = rules
        .column
        .filter(|column| column.required && !above.used_column)
    {
        let name = quote(column.name.as_bytes());
        return Err(input
            .mistake(format!("no header row names the --column {name}"))
            .into());
    }
    let titles = above.titles.first().map(|title| {
        let more = match above.titles.len() - 1 {
            0 => String::new(),
            lines => format!(", and {lines} more"),
        };
        let note = format!("skipped the title {}{more}", quote(&title.text));
        input.mistake_on(title.begin.line, note)
    });
    Ok(Opening {
        form,
        titles,
        used_column: above.used_column,
        may_be_header: above.may_be_header,
    })
}

/// What has been seen above the codes.
#[derive(Default)]
struct Above {
    surroundings: Surroundings,
    headers: Headers,
    titles: Vec<Line>,
    /// How many of the titles a blank line or a header row has followed.
    set_apart: usize,
    /// The place below a header of one column, which a list in any form may follow.
    below_header: Option<Place>,
    used_column: bool,
    may_be_header: bool,
}

impl Above {
    fn read(&mut self, input: &mut Input<'_>, rules: &Rules<'_>) -> Result<Form> {
        let top = input.place;
        loop {
            let line = Line::read(input, &mut self.surroundings, rules)?;
            if let Some(list) = line.list {
                return self.bracketed(input, list, rules);
            }
            if line.holds_codes() && rules.origin == Origin::File {
                return self.bare_below_titles(input, &line);
            }
            if line.holds_codes() {
                break;
            }
            if input.place.offset > MAX_OPENING as u64 {
                return Err(input.mistake(TOO_LONG).into());
            }

            let is_last = line.is_last;
            if let Some(header) = self.header_in(input, &line, rules)? {
                (self.below_header, self.used_column) = (Some(input.place), header.by_name);
                self.set_titles_apart();
                if header.width > 1 {
                    return Ok(Form::Columns(Box::new(Columns::new(header))));
                }
            } else if let Some(&[delimiter]) = line.text.strip_prefix(b"sep=") {
                // A spreadsheet's way to name the delimiter.
                self.headers.choose(delimiter);
            } else if line.words == 0 {
                self.set_titles_apart();
            } else if rules.origin == Origin::File {
                self.titles.push(line);
            } else if self.surroundings.depth == 0 {
                // No title, and no list can open in it any more: the first of the mistakes.
                self.may_be_header =
                    rules.origin == Origin::Stream && line.words > 1 && line.code_like == 0;
                break;
            }
            if is_last {
                break;
            }
        }

        if let (None, Some(title)) = (self.below_header, self.titles.first()) {
            let complaint = match self.titles.iter().any(|title| title.code_like > 0) {
                true => {
                    "found no codes that stand apart from other words; put them on lines of \
                         their own or in brackets, or pick their column with --column"
                }
                false => "found no codes",
            };
            let complaint = format!("{complaint}; the text begins {}", quote(&title.text));
            return Err(input.mistake_on(title.begin.line, complaint).into());
        }
        Ok(self.bare_from(input, self.below_header.unwrap_or(top)))
    }

    fn header_in(
        &mut self,
        input: &Input<'_>,
        line: &Line,
        rules: &Rules<'_>,
    ) -> Result<Option<Header>, Mistake> {
        let is_allowed = match rules.origin {
            Origin::File => true,
            Origin::Stream => self.below_header.is_none(),
            Origin::Argument => false,
        };
        // A first column called `#` is no comment.
        let has_cells = line.words > 0 || matches!(line.text[..], [b'#', b',' | b';' | b'\t', ..]);
        if !is_allowed || !has_cells || self.surroundings.depth > 0 {
            return Ok(None);
        }
        let header = self.headers.find(&line.text, rules);
        header.map_err(|complaint| input.mistake_on(line.begin.line, complaint))
    }

    fn set_titles_apart(&mut self) {
        self.set_apart = self.titles.len();
        self.surroundings.stray = None;
    }

    fn bare_below_titles(&mut self, input: &mut Input<'_>, codes: &Line) -> Result<Form> {
        let touching = &self.titles[self.set_apart..];
        let is_underline = |line: &Line| line.text.iter().all(|byte| b"-=_*".contains(byte));
        if let Some(below) = self
            .below_header
            .filter(|_| !touching.iter().all(is_underline))
        {
            // These words stand in the header's column, so they are mistakes.
            return Ok(self.bare_from(input, below));
        }

        let heads_columns = |title: &&Line| {
            self.headers
                .line_up(&title.text, &codes.text, !touching.is_empty())
        };
        let (title, complaint) = if let Some(title) = self.titles.last().filter(heads_columns) {
            (title, "heads several columns; pick one with --column NAME")
        } else if let Some(title) = touching.iter().find(|title| title.code_like > 0) {
            (
                title,
                "mixes codes with other words; if it is a title, put a blank line below it",
            )
        } else {
            return Ok(self.bare_from(input, codes.begin));
        };
        Err(input
            .mistake_on(
                title.begin.line,
                format!("{} {complaint}", quote(&title.text)),
            )
            .into())
    }

    fn bare_from(&mut self, input: &mut Input<'_>, place: Place) -> Form {
        self.titles
            .retain(|title| title.begin.offset < place.offset);
        input.place = place;
        Form::Bare
    }

    fn bracketed(
        &mut self,
        input: &mut Input<'_>,
        list: Bracket,
        rules: &Rules<'_>,
    ) -> Result<Form> {
        if let Some(stray) = self.surroundings.stray.take() {
            return Err(stray.into());
        }
        input.place = list.inside;
        if (list.label, rules.role) == (Some(Role::Deadend), Role::Target) {
            let complaint = "this list is labelled as deadends, but targets are wanted; to solve \
                             a whole problem, use --cases";
            return Err(input.mistake(complaint).into());
        }
        // The other lines were the list's surroundings.
        self.titles.truncate(self.set_apart);
        let surroundings = Some(self.surroundings.after(&list));
        Ok(Form::Bracketed {
            closer: list.closer,
            surroundings,
        })
    }
}
