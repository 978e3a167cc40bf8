//! Cutting text into tokens.

use std::ops::Range;

use bstr::ByteSlice;

use super::cursor::{Cursor, Step, Stop};
use super::token::{Syntax, Token, Word, is_error_value, is_quote};
use crate::cli::input::limits::MAX_WORD;
use crate::cli::input::report::Kind;

impl<'a> Cursor<'a> {
    /// Moves over the next token.
    pub fn token(&mut self, syntax: Syntax) -> Step<Token<'a>> {
        if self.context.is_in_comment {
            return self.pass_comment();
        }
        let (token, len) = match self.mark(self.at, syntax)? {
            (Some(Token::Comment), _) if syntax != Syntax::Prose => match self.word(syntax) {
                Ok((Token::Word(word), len)) if is_error_value(word.raw) => {
                    (Token::Word(word), len)
                }
                Err(Stop::More) => return Err(Stop::More),
                _ => return self.pass_comment(),
            },
            (Some(mark), len) => (mark, len),
            (None, _) => self.word(syntax)?,
        };
        self.at += len;
        match token {
            Token::Space | Token::Comma(_) => {}
            _ => self.context.is_mid_line = token != Token::LineEnd,
        }
        Ok(token)
    }

    /// The next token, and a cursor that stands after it. A parser that may need more text to deal
    /// with the token moves on to that cursor only when it is done.
    ///
    /// This cursor moves only over the beginning of a comment whose end has not come yet.
    pub fn peek(&mut self, syntax: Syntax) -> Step<(Token<'a>, Cursor<'a>)> {
        let mut after = *self;
        match after.token(syntax) {
            Ok(token) => Ok((token, after)),
            Err(stop) => {
                *self = after;
                Err(stop)
            }
        }
    }

    /// Moves over tokens until one comes that is not `skipped`, and gives that.
    pub fn token_after(
        &mut self,
        syntax: Syntax,
        skipped: impl Fn(Token<'_>) -> bool,
    ) -> Step<Token<'a>> {
        loop {
            let token = self.token(syntax)?;
            if !skipped(token) {
                return Ok(token);
            }
        }
    }

    /// The next token that is no space.
    pub fn token_after_spaces(&mut self, syntax: Syntax) -> Step<Token<'a>> {
        self.token_after(syntax, |token| token == Token::Space)
    }

    /// The next token that is no separator, comment or stray quote.
    pub fn solid_token(&mut self, syntax: Syntax) -> Step<Token<'a>> {
        use Token::*;
        self.token_after(syntax, |token| {
            matches!(token, Space | Comma(_) | LineEnd | Comment | Bullet | Quotes(_))
        })
    }

    /// Moves over separators and comments, and gives the byte after them.
    pub fn skip_blanks(&mut self) -> Step<Option<u8>> {
        use Token::*;
        while self.context.is_in_comment
            || matches!(
                self.mark(self.at, Syntax::Program)?.0,
                Some(Space | Comma(_) | LineEnd | Comment)
            )
        {
            match self.peek(Syntax::Program)? {
                // What began like a comment is an error value.
                (Word(_), _) => break,
                (_, after) => *self = after,
            }
        }
        Ok(self.rest().first().copied())
    }

    /// The token at an offset and its length; or no token, and the length of a piece of a word.
    #[inline]
    fn mark(&self, at: usize, syntax: Syntax) -> Step<(Option<Token<'a>>, usize)> {
        let Some((character, len)) = self.character(at)? else {
            return Ok((Some(Token::End), 0));
        };
        let has_marks = !matches!(syntax, Syntax::Codes(_));
        let token = match character {
            '0'..='9' | '"' => return Ok((None, len)),
            '\r' if self.bytes.get(at + 1) == Some(&b'\n') => return Ok((Some(Token::LineEnd), 2)),
            ',' | ';' | '，' | '；' | '、' => Token::Comma(character),
            '•' | '◦' | '‣' | '▪' => Token::Bullet,
            '#' | '/' if self.context.no_comments => return Ok((None, len)),
            '#' if syntax != Syntax::Prose => Token::Comment,
            '/' if self.has(at, b"//")? => return Ok((Some(Token::Comment), 2)),
            // An address, a path in Rust or C++, and the end of `.to_string()`.
            ':' if self.has(at, b"://")? => return Ok((None, 3)),
            ':' if self.has(at, b"::")? => return Ok((None, 2)),
            '(' if !has_marks && self.has(at, b"()")? => return Ok((None, 2)),
            '[' if has_marks => Token::Open(']'),
            '{' if has_marks => Token::Open('}'),
            '(' if has_marks => Token::Open(')'),
            ']' | '}' | ')' if has_marks || syntax == Syntax::Codes(Some(character)) => {
                Token::Close(character)
            }
            '=' | ':' | '：' if has_marks => Token::Mark(character),
            _ if is_line_end(character) => Token::LineEnd,
            // A space of no width, and a BOM, which joined files have in the middle too.
            '\u{200b}' | '\u{feff}' => Token::Space,
            _ if character.is_whitespace() => Token::Space,
            _ => return Ok((None, len)),
        };
        Ok((Some(token), len))
    }

    /// The word at the cursor, and its length.
    fn word(&self, syntax: Syntax) -> Step<(Token<'a>, usize)> {
        let mut quotes = Quotes::new(self.at);
        let mut end = self.at;
        let next_token = loop {
            let len = match self.mark(end, syntax)? {
                // In `"#1"` it is text.
                (Some(Token::Comment), len) if end == quotes.opened => len,
                (Some(mark), _) => break mark,
                (None, len) => len,
            };
            let (character, _) = self.character(end)?.unwrap_or_default();
            end += len;
            if end - self.at > MAX_WORD {
                return Err(self.error_about(&self.bytes[self.at..end], Kind::LongWord).into());
            }
            if character == '\0' {
                return Err(self.error(Kind::Binary).into());
            }
            quotes.pass(character, end);
        };

        let raw = &self.bytes[self.at..end];
        let closing = quotes.last.filter(|last| may_follow_a_string(&self.bytes[last.end..end]));
        let opens_quote = quotes.opened > self.at;
        let closes_quote = closing.is_some();
        let text = &self.bytes[quotes.opened..closing.map_or(end, |closing| closing.start)];
        let token = if text.is_empty() {
            Token::Quotes(quotes.opening_count)
        } else if !self.context.is_mid_line && is_bullet(raw) {
            Token::Bullet
        } else {
            let is_partial = opens_quote != closes_quote || next_token == Token::Comment;
            Token::Word(Word { raw, text, opens_quote, closes_quote, is_partial })
        };
        Ok((token, raw.len()))
    }

    /// Moves to the end of the line. A comment has no limit, so this may take several reads.
    fn pass_comment(&mut self) -> Step<Token<'a>> {
        self.context.is_in_comment = true;
        while let Some((character, len)) = self.character(self.at)?
            && !is_line_end(character)
        {
            self.at += len;
        }
        self.context.is_in_comment = false;
        Ok(Token::Comment)
    }
}

/// Where the quotes lie in a word, as far as it has been read. A quote takes the `\` before it
/// along, and an opening one also a spreadsheet's `=`:
///
/// ```text
/// =\"0201\".into()
///    |   '' last
///    opened
/// ```
struct Quotes {
    word_start: usize,
    /// Where the opening quotes end.
    opened: usize,
    opening_count: usize,
    /// Where the last character ended that is certainly text.
    text_end: usize,
    /// The last quotes after text, which may be the closing ones.
    last: Option<Range<usize>>,
}

impl Quotes {
    fn new(start: usize) -> Quotes {
        Quotes { word_start: start, opened: start, opening_count: 0, text_end: start, last: None }
    }

    /// Takes the next character, which ends at the offset `end`.
    #[inline]
    fn pass(&mut self, character: char, end: usize) {
        let has_text = self.text_end > self.word_start;
        match character {
            '\\' => {}
            '=' if !has_text => {}
            _ if !is_quote(character) => self.text_end = end,
            _ if has_text => self.last = Some(self.text_end..end),
            _ => {
                self.opened = end;
                self.opening_count += 1;
            }
        }
    }
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// These could also be part of a mistyped code, so they count only alone at the start of a line.
fn is_bullet(word: &[u8]) -> bool {
    matches!(word.to_str(), Ok("-" | "*" | "+" | "–" | "—" | "·"))
}

/// Whether `tail` can come after a closing quote: a full stop, Markdown's emphasis, or one of
/// Rust's conversions.
fn may_follow_a_string(tail: &[u8]) -> bool {
    let tail = tail.strip_suffix(b"()").unwrap_or(tail);
    matches!(tail, b"" | b"." | b"**" | b".to_string" | b".to_owned" | b".into")
}
