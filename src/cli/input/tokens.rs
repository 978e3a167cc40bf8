//! Cutting text into words and marks.

use bstr::ByteSlice;

use super::MAX_WORD;
use super::cursor::{Cursor, Step, Stop};
use super::error::Kind;

/// Which marks mean something. The others are parts of words, and so show up as errors.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    /// Comments, and the bracket that closes the list if there is one.
    Codes(Option<char>),
    /// Comments, brackets and labels.
    Source,
    /// Brackets and labels. Here `#` begins a heading, and the words after `//` are still read.
    Prose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Word(Word<'a>),
    /// This many quotes, with nothing in or beside them.
    Quotes(usize),
    /// An opening bracket, with the one that would close it.
    Open(char),
    Close(char),
    /// `=` or `:`, which make the word before them a label.
    Mark(char),
    Comma(char),
    Space,
    Bullet,
    Comment,
    LineEnd,
    End,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Word<'a> {
    /// The word as it was written.
    pub raw: &'a [u8],
    /// The same without its quotes.
    pub text: &'a [u8],
    pub opens_quote: bool,
    pub closes_quote: bool,
    /// It may be only a part of what was meant, as in `"1,212"` or `02#1`.
    pub is_partial: bool,
}

impl Word<'_> {
    /// Whether at least half of it is digits, of any script.
    pub fn is_code_like(&self) -> bool {
        let digits = self.text.chars().filter(|character| character.is_numeric());
        2 * digits.count() >= self.text.chars().count()
    }
}

pub fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '`' | '‘'..='‟' | '«' | '»' | '‹' | '›' | '「'..='』' | '＂' | '＇')
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// What a spreadsheet writes in place of a value, such as `#N/A` or `#WERT!`. Taken for a comment,
/// it would hide a lost code.
pub fn is_error_value(word: &[u8]) -> bool {
    word.starts_with(b"#")
        && word.chars().any(char::is_alphabetic)
        && !word.chars().any(char::is_lowercase)
        && (matches!(word, [.., b'!' | b'?']) || word.contains(&b'/'))
}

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

    /// Moves over tokens until one comes that is not `skipped`, and gives that.
    pub fn token_after(
        &mut self,
        syntax: Syntax,
        skipped: impl Fn(Token<'_>) -> bool,
    ) -> Step<Token<'a>> {
        loop {
            match self.token(syntax)? {
                token if skipped(token) => {}
                token => return Ok(token),
            }
        }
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
        loop {
            let before = *self;
            let is_blank = self.context.is_in_comment
                || matches!(
                    self.mark(self.at, Syntax::Source)?.0,
                    Some(Space | Comma(_) | LineEnd | Comment)
                );
            // What begins like a comment may be an error value.
            if !is_blank || matches!(self.token(Syntax::Source)?, Word(_)) {
                *self = before;
                return Ok(self.rest().first().copied());
            }
        }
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
        let (start, mut end) = (self.at, self.at);
        // The opening quotes end at `opened`. Any others that came last are `closing`. Quotes take
        // the `\` before them along, and opening ones also a spreadsheet's `=`.
        let (mut opened, mut closing, mut quotes_from, mut quotes) = (start, None, start, 0);
        let next = loop {
            let len = match self.mark(end, syntax)? {
                // In `"#1"` it is text.
                (Some(Token::Comment), len) if end == opened => len,
                (Some(mark), _) => break mark,
                (None, len) => len,
            };
            let (character, _) = self.character(end)?.unwrap_or_default();
            end += len;
            match character {
                _ if end - start > MAX_WORD => {
                    return Err(self.error_about(&self.bytes[start..end], Kind::LongWord).into());
                }
                '\0' => return Err(self.error(Kind::Binary).into()),
                '\\' => {}
                '=' if quotes_from == start => {}
                _ if !is_quote(character) => quotes_from = end,
                _ if quotes_from == start => (opened, quotes) = (end, quotes + 1),
                _ => closing = Some(quotes_from..end),
            }
        };

        let raw = &self.bytes[start..end];
        let closing = closing.filter(|closing| may_follow_a_string(&self.bytes[closing.end..end]));
        let (opens_quote, closes_quote) = (opened > start, closing.is_some());
        let token = match &self.bytes[opened..closing.map_or(end, |closing| closing.start)] {
            [] => Token::Quotes(quotes),
            _ if !self.context.is_mid_line && is_bullet(raw) => Token::Bullet,
            text => Token::Word(Word {
                raw,
                text,
                opens_quote,
                closes_quote,
                is_partial: opens_quote != closes_quote || next == Token::Comment,
            }),
        };
        Ok((token, raw.len()))
    }

    /// Moves to the end of the line. A comment has no limit, so this may take several blocks.
    pub fn pass_comment(&mut self) -> Step<Token<'a>> {
        self.context.is_in_comment = true;
        while let Some((_, len)) = self.character(self.at)?.filter(|&(next, _)| !is_line_end(next))
        {
            self.at += len;
        }
        self.context.is_in_comment = false;
        Ok(Token::Comment)
    }
}

/// These could also be part of a mistyped code, so they count only alone at the start of a line.
fn is_bullet(word: &[u8]) -> bool {
    matches!(word.to_str(), Ok("-" | "*" | "+" | "–" | "—" | "·"))
}

fn may_follow_a_string(tail: &[u8]) -> bool {
    let tail = tail.strip_suffix(b"()").unwrap_or(tail);
    matches!(tail, b"" | b"." | b"**" | b".to_string" | b".to_owned" | b".into")
}
