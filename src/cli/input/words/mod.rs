//! Codes between separators, as in `0201, 0101`: a plain list, a single column, or the inside of a
//! list in source code.
//!
//! The parser goes a token at a time. After each code it tries the fast path in `repeats`.

mod cell;
mod first_line;
mod opening;
mod regular;
mod repeats;

use self::cell::ShortLine;
pub use self::cell::is_one_number;
pub use self::first_line::FirstLine;
use self::opening::Opening;
pub use self::regular::{is_regular_array, regular_list};
use self::repeats::Stretch;
use super::batch::{Record, Sink};
use super::columns::Rank;
use super::limits::MAX_WORD;
use super::report::{Kind, Remark};
use super::rules::{Comments, Origin, Rules};
use super::skipped::SkippedRows;
use super::text::{Cursor, Step, Syntax, Token, Word};

/// A label has at most this many words, as in `Number of deadends:`.
const LABEL_WORDS: usize = 3;

/// Where a list of words stands, which decides where it ends and what its lines mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// On its own, to the end of the text.
    Alone,
    /// Under a header of one column, which has this name.
    UnderHeader(Rank, SkippedRows),
    /// In a bracket, up to the one that closes it.
    InBracket(char),
    /// After a label, up to the next one.
    AfterLabel,
}

#[derive(Clone, PartialEq)]
pub struct WordParser {
    layout: Layout,
    first_line: FirstLine,
    /// There is none once the first lines have been judged.
    opening: Option<Opening>,
    line_has_word: bool,
    /// A lone quote has come, and only spaces since. Another one makes an empty string.
    is_after_quote: bool,
}

/// What takes one place in the list: a word, or a line that is one cell.
struct Item<'a> {
    word: Word<'a>,
    code: Result<u32, Kind>,
}

impl WordParser {
    pub fn new(layout: Layout) -> WordParser {
        WordParser {
            layout,
            first_line: FirstLine::Ordinary,
            opening: (!matches!(layout, Layout::InBracket(_) | Layout::AfterLabel))
                .then(Opening::default),
            line_has_word: false,
            is_after_quote: false,
        }
    }

    pub fn with_first_line(self, first_line: FirstLine) -> WordParser {
        WordParser { first_line, ..self }
    }

    /// Reads until the list ends.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, sink: &mut Sink<'_>) -> Step<()> {
        // Where the last item ended, if it was a code.
        let mut last_code_end = None;
        loop {
            let may_be_a_row = self.is_under_header() && sink.rules.comments == Comments::Likely;
            if may_be_a_row && !self.line_has_word && cell::is_hashed_code(*cursor)? {
                sink.note(Remark::SkippedRow, cursor);
            }
            let (token, after) = cursor.peek(Syntax::Codes(self.closer()))?;
            match token {
                Token::Word(word) if self.skip_header(word, cursor, sink)? => last_code_end = None,
                Token::Word(word) => {
                    let Some(item) = self.item(word, *cursor, sink.rules)? else {
                        return Ok(());
                    };
                    *cursor = after;
                    last_code_end = self.add(item, last_code_end, cursor, sink);
                }
                Token::End | Token::Close(_) => {
                    self.watch_opening(token, cursor)?;
                    *cursor = after;
                    return match (token, self.closer()) {
                        (Token::End, Some(closer)) => {
                            Err(cursor.error(Kind::Unclosed(closer)).into())
                        }
                        _ => Ok(()),
                    };
                }
                _ if self.ends_an_empty_string(token) => {
                    *cursor = after;
                    sink.batch.push(Err(cursor.error(Kind::EmptyString)));
                    last_code_end = None;
                }
                _ => {
                    self.watch_opening(token, cursor)?;
                    self.pass_gap(token, cursor, sink);
                    *cursor = after;
                }
            }
            if token != Token::Space {
                self.is_after_quote = token == Token::Quotes(1) && !self.is_after_quote;
            }
        }
    }

    fn closer(&self) -> Option<char> {
        match self.layout {
            Layout::InBracket(closer) => Some(closer),
            _ => None,
        }
    }

    fn is_under_header(&self) -> bool {
        matches!(self.layout, Layout::UnderHeader(..))
    }

    /// Moves over the line that begins with `word` if it is the header again, and tells whether it is.
    fn skip_header(
        &mut self,
        word: Word<'_>,
        cursor: &mut Cursor<'_>,
        sink: &mut Sink<'_>,
    ) -> Step<bool> {
        let rules = sink.rules;
        let Layout::UnderHeader(name, _) = self.layout else {
            return Ok(false);
        };
        if self.line_has_word || rules.parse_value(word.text).is_some() {
            return Ok(false);
        }
        let line = cursor.limited_to(MAX_WORD).line()?;
        if line.len() == MAX_WORD || !rules.meaning(line).codes.is_like(name) {
            return Ok(false);
        }
        sink.note(Remark::RepeatedHeader, cursor);
        cursor.at += line.len();
        // Empty rows above it are at the end of a file.
        self.layout = Layout::under_header(name, rules);
        self.line_has_word = true;
        Ok(true)
    }

    /// Whether `token` completes `""` or `" "` in a bracket, where that takes the place of a code.
    fn ends_an_empty_string(&self, token: Token<'_>) -> bool {
        self.closer().is_some()
            && (token == Token::Quotes(2) || token == Token::Quotes(1) && self.is_after_quote)
    }

    /// Takes the token at the cursor, which stands between items.
    fn pass_gap(&mut self, token: Token<'_>, cursor: &Cursor<'_>, sink: &mut Sink<'_>) {
        let is_empty_line = !self.line_has_word;
        match (token, &mut self.layout) {
            (Token::LineEnd, Layout::UnderHeader(_, skipped)) if is_empty_line => {
                skipped.skip(cursor, sink)
            }
            // The user has said what it is, so it gets no note.
            (Token::Comment, Layout::UnderHeader(..))
                if sink.rules.comments == Comments::Always =>
            {
                self.line_has_word = true
            }
            (Token::LineEnd, _) if !is_empty_line => {
                self.line_has_word = false;
                self.first_line = FirstLine::Ordinary;
            }
            (_, Layout::UnderHeader(..)) => {}
            // This is how a missing value is saved in a single column.
            (Token::Quotes(2), _) if is_empty_line => sink.note(Remark::SkippedRow, cursor),
            _ => {}
        }
    }

    fn watch_opening(&mut self, token: Token<'_>, cursor: &Cursor<'_>) -> Step<()> {
        if let Some(opening) = self.opening {
            self.opening = opening.after_gap(token, cursor)?;
        }
        Ok(())
    }

    /// The item that begins with `word`, at the cursor. There is none if the list ends before it.
    fn item<'a>(
        &self,
        word: Word<'a>,
        cursor: Cursor<'a>,
        rules: &Rules<'_>,
    ) -> Step<Option<Item<'a>>> {
        let code = match rules.read(word) {
            Ok(index) => Ok(index),
            Err(_) if self.layout == Layout::AfterLabel && begins_a_label(cursor)? => {
                return Ok(None);
            }
            // As in `{"data": [{"target": "0202"}, ...]}`.
            Err(cause) if self.layout == Layout::AfterLabel && word.raw.contains(&b'}') => {
                Err(Kind::MayWrap(cause.into()))
            }
            Err(cause) => Err(self.first_line.explain(cause, self.line_has_word, cursor, rules)?),
        };
        // A code with all its digits is never a part of a number or of a remark.
        let may_begin_a_cell = !self.line_has_word
            && self.closer().is_none()
            && rules.origin != Origin::Argument
            && (rules.pad || code.is_err());
        if may_begin_a_cell && let Some(line) = ShortLine::at(cursor)? {
            let is_under_header = self.is_under_header();
            if line.may_be_one_number(is_under_header, rules) {
                return Ok(Some(Item { word: line.as_word(), code: Err(Kind::Number) }));
            }
            // A cell such as `not known` gets one error, so that the answers keep their rows.
            if is_under_header && !line.has_code_like_word() {
                return Ok(Some(Item { word: line.as_word(), code }));
            }
        }
        Ok(Some(Item { word, code }))
    }

    /// Adds the item, and any codes after it that the fast path can take. It moves the cursor to
    /// the end of them, and gives that offset if the item was a code.
    fn add(
        &mut self,
        item: Item<'_>,
        last_code_end: Option<usize>,
        cursor: &mut Cursor<'_>,
        sink: &mut Sink<'_>,
    ) -> Option<usize> {
        let written = cursor.range_of(item.word.raw);
        cursor.at = written.end;
        self.line_has_word = true;
        if let Layout::UnderHeader(_, skipped) = &mut self.layout {
            skipped.pass_row(cursor, sink);
        }
        let keeps_records = self.is_under_header() && sink.rules.keeps_records();
        if keeps_records {
            // Only a code that is bare or in double quotes is sure to be one well-formed cell.
            sink.batch.has_odd_records |= sink.rules.parse_maybe_quoted(item.word.raw).is_none();
            sink.batch.records.push(Record::new(written));
        }

        // Arguments are no table, and a bad code has its own message.
        let is_watched = item.code.is_ok() && sink.rules.origin != Origin::Argument;
        self.opening = self.opening.filter(|_| is_watched).and_then(Opening::after_code);
        match item.code {
            Ok(index) => _ = sink.batch.push(Ok(index)),
            Err(kind) => {
                self.first_line = FirstLine::Ordinary;
                cursor.count_to(cursor.at);
                sink.batch.push(Err(cursor.error_about(item.word.text, kind)));
                return None;
            }
        }
        if let Some(begin) = last_code_end
            && self.opening.is_none()
            && let Some(stretch) = Stretch::new(cursor, begin, item.word, sink.rules)
        {
            cursor.at = match keeps_records {
                true => stretch.repeat_with_records(cursor.bytes, sink),
                false => stretch.repeat(cursor.bytes, sink),
            };
        }
        Some(cursor.at)
    }
}

impl Layout {
    pub fn under_header(name: Rank, rules: &Rules<'_>) -> Layout {
        Layout::UnderHeader(name, SkippedRows::new(rules))
    }
}

/// Whether a label such as `target:` or `Expected output =` begins at the cursor.
fn begins_a_label(mut ahead: Cursor<'_>) -> Step<bool> {
    for words in 0..=LABEL_WORDS {
        match ahead.token_after_spaces(Syntax::Program)? {
            Token::Word(word) if !word.is_code_like() => {}
            token => return Ok(words > 0 && matches!(token, Token::Mark(_))),
        }
    }
    Ok(false)
}
