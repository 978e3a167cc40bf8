//! What comes before a list's first code, which decides the form of the rest.

use anyhow::Result;

use super::MAX_OPENING;
use super::brackets::{Bracket, Surroundings};
use super::characters::is_code_like;
use super::columns::{Columns, DELIMITERS, Header, Rows};
use super::input::{Input, Mistake, Place, quote};
use super::rules::{Origin, Role, Rules};
use super::tokens::Token;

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
    pub titles: Option<String>,
    /// `--column` named one of the columns.
    pub used_column: bool,
}

/// Reads the opening, and leaves `input` before the first code.
pub(super) fn read(input: &mut Input<'_>, rules: &Rules<'_>) -> Result<Opening> {
    input.keeps_all = true;
    // Twice the limit, so that a line of codes that begins within it can be looked at.
    input.limit(2 * MAX_OPENING, TOO_LONG);
    let mut reader = Reader {
        rules,
        surroundings: Surroundings::default(),
        delimiters: DELIMITERS.to_vec(),
        titles: Vec::new(),
        doubt: None,
        below_blank: false,
        header: None,
    };
    let form = reader.form(input)?;
    input.keeps_all = false;
    input.lift_limit();

    let used_column = reader.header.is_some_and(|header| header.by_name);
    if let Some(column) = rules
        .column
        .filter(|column| column.required && !used_column)
    {
        let name = quote(column.name.as_bytes());
        return Err(input
            .mistake(format!("no header row names the --column {name}"))
            .into());
    }
    let titles = reader.titles.first().map(|title| {
        let more = match reader.titles.len() - 1 {
            0 => String::new(),
            lines => format!(", and {lines} more"),
        };
        input.mistake_on(
            title.begin.line,
            format!("skipped the title {}{more}", quote(&title.text)),
        )
    });
    Ok(Opening {
        form,
        titles: titles.map(|note| note.to_string()),
        used_column,
    })
}

/// One line of the opening.
struct Line {
    begin: Place,
    text: Vec<u8>,
    words: usize,
    code_like: usize,
    /// The number of true codes, if the line begins with one.
    codes: usize,
    is_last: bool,
    list: Option<Bracket>,
}

impl Line {
    fn holds_codes(&self) -> bool {
        self.words > 0 && (self.code_like == self.words || 2 * self.codes > self.words)
    }
}

/// What is kept of a header row.
#[derive(Clone, Copy)]
struct HeaderSeen {
    by_name: bool,
    below: Place,
}

struct Reader<'a> {
    rules: &'a Rules<'a>,
    surroundings: Surroundings,
    delimiters: Vec<u8>,
    titles: Vec<Line>,
    /// A title with a code-like word that no blank line or header has followed yet.
    doubt: Option<Mistake>,
    below_blank: bool,
    header: Option<HeaderSeen>,
}

impl Reader<'_> {
    fn form(&mut self, input: &mut Input<'_>) -> Result<Form> {
        let top = input.place;
        loop {
            let line = self.line(input)?;
            if let Some(list) = line.list {
                return self.bracketed(input, list);
            }
            let is_blank = line.words == 0;
            if line.holds_codes() && self.rules.origin == Origin::File && self.header.is_none() {
                return self.bare_below_titles(input, &line);
            }
            if input.place.offset > MAX_OPENING as u64 && !line.holds_codes() {
                return Err(input.mistake(TOO_LONG).into());
            }

            let is_last = line.is_last;
            let is_settled = if line.holds_codes() {
                true
            } else if let Some(header) = self.header_in(input, &line)? {
                self.header = Some(HeaderSeen {
                    by_name: header.by_name,
                    below: input.place,
                });
                self.excuse_titles();
                if header.width > 1 {
                    return Ok(Form::Columns(Box::new(Columns::new(header))));
                }
                false
            } else if let Some(&[delimiter]) = line.text.strip_prefix(b"sep=") {
                // A spreadsheet's way to name the delimiter.
                self.delimiters = vec![delimiter];
                false
            } else if is_blank {
                self.excuse_titles();
                false
            } else if self.rules.origin == Origin::File && self.header.is_none() {
                self.add_title(input, line);
                false
            } else {
                // Not a title, so a mistake, unless a list is still to open in these brackets.
                self.surroundings.depth == 0
            };

            if is_settled || is_last {
                if let (None, Some(title)) = (self.header, self.titles.first()) {
                    let complaint = format!("found no codes, only text: {}", quote(&title.text));
                    return Err(input.mistake_on(title.begin.line, complaint).into());
                }
                input.place = self.header.map_or(top, |header| header.below);
                return Ok(Form::Bare);
            }
        }
    }

    /// Reads to the end of the line, or until it is clear what the line is.
    fn line(&mut self, input: &mut Input<'_>) -> Result<Line> {
        let begin = input.place;
        let (mut words, mut code_like, mut codes) = (0, 0, 0);
        let (token, list) = loop {
            let (token, list) = self.surroundings.token(input, self.rules)?;
            if let Token::Word(word) = token {
                let text = input.text(word);
                if self.rules.origin == Origin::File {
                    input.refuse_binary(text)?;
                }
                codes += usize::from((words == 0 || codes > 0) && self.rules.parse(text).is_some());
                code_like += usize::from(is_code_like(text));
                words += 1;
            }
            // Without titles, the first word is enough, and a script may be waiting for its answer.
            let is_clear = self.rules.origin != Origin::File && (words, code_like) == (1, 1);
            let is_over = matches!(token, Token::LineEnd | Token::End);
            if list.is_some() || is_clear || is_over || input.place.offset > MAX_OPENING as u64 {
                break (token, list);
            }
        };
        let text = input.since(begin.offset).unwrap_or_default();
        let text = &text[..(input.place.offset - begin.offset) as usize];
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        // Tabs stay, as they may mark empty cells.
        let is_kept = |byte: &u8| !matches!(byte, b'\r' | b'\n' | b' ');
        let first = text.iter().position(is_kept).unwrap_or(0);
        let text = text[first..text.iter().rposition(is_kept).map_or(0, |last| last + 1)].to_vec();
        let is_last = matches!(token, Token::End);
        Ok(Line {
            begin,
            text,
            words,
            code_like,
            codes,
            is_last,
            list,
        })
    }

    fn header_in(&self, input: &Input<'_>, line: &Line) -> Result<Option<Header>, Mistake> {
        // A first column called `#` is no comment.
        let numbered = matches!(line.text[..], [b'#', next, ..] if DELIMITERS.contains(&next));
        let is_possible = self.rules.origin != Origin::Argument && self.header.is_none();
        if !is_possible
            || self.surroundings.depth > 0 && line.text.ends_with(b",")
            || line.words == 0 && !numbered
        {
            return Ok(None);
        }
        Header::find(&line.text, &self.delimiters, self.rules)
            .map_err(|complaint| input.mistake_on(line.begin.line, complaint))
    }

    fn add_title(&mut self, input: &Input<'_>, line: Line) {
        if line.code_like > 0 && self.doubt.is_none() {
            let complaint = format!(
                "{} mixes codes with other words; if it is a title, put a blank line below it",
                quote(&line.text)
            );
            self.doubt = Some(input.mistake_on(line.begin.line, complaint));
        }
        self.below_blank = false;
        self.titles.push(line);
    }

    fn excuse_titles(&mut self) {
        (self.doubt, self.surroundings.stray, self.below_blank) = (None, None, true);
    }

    fn bare_below_titles(&mut self, input: &mut Input<'_>, codes: &Line) -> Result<Form> {
        if let Some(title) = self.titles.last() {
            // Spaces say less: two words above a blank line are a title, whatever follows.
            let spaces = (!self.below_blank).then_some(&b' ');
            let is_header = self.delimiters.iter().chain(spaces).any(|&delimiter| {
                let width = |line: &Line| {
                    Rows::split(&line.text, delimiter)
                        .iter()
                        .filter(|cell| !cell.is_empty())
                        .count()
                };
                width(title) > 1 && width(title) == width(codes)
            });
            if is_header {
                let text = quote(&title.text);
                let complaint =
                    format!("{text} heads several columns; pick one with --column NAME");
                return Err(input.mistake_on(title.begin.line, complaint).into());
            }
        }
        if let Some(doubt) = self.doubt.take() {
            return Err(doubt.into());
        }
        input.place = codes.begin;
        Ok(Form::Bare)
    }

    fn bracketed(&mut self, input: &mut Input<'_>, list: Bracket) -> Result<Form> {
        if let Some(stray) = self.surroundings.stray.take() {
            return Err(stray.into());
        }
        input.place = list.inside;
        if (list.label, self.rules.role) == (Some(Role::Deadend), Role::Target) {
            let complaint = "this list is labelled as deadends, but targets are wanted; to solve \
                             a whole problem, use --cases";
            return Err(input.mistake(complaint).into());
        }
        // They were the list's surroundings.
        self.titles.clear();
        let surroundings = Some(std::mem::take(&mut self.surroundings));
        Ok(Form::Bracketed {
            closer: list.closer,
            surroundings,
        })
    }
}
