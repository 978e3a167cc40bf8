//! Cutting text into words and marks. Separators, quotes, bullets and comments end here.

use anyhow::Result;

use super::MAX_WORD;
use super::characters::{self, Class, closing_quotes, first_character, is_bullet, opening_quotes};
use super::input::Input;
use super::mistake::{Mistake, quote};

/// Which marks mean something. The others are parts of words, and so show up as mistakes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// Comments, and the bracket that closes the list if there is one.
    Codes { closer: Option<char> },
    /// Comments, brackets and labels.
    Source,
    /// Brackets and labels.
    Prose,
}

impl Mode {
    pub const BARE: Mode = Mode::Codes { closer: None };

    #[inline]
    fn class(self, character: char) -> Class {
        match (self, characters::class(character)) {
            (Mode::Codes { closer }, Class::Close) if closer == Some(character) => Class::Close,
            (Mode::Codes { .. }, Class::Open | Class::Close | Class::Label) => Class::Word,
            (Mode::Prose, Class::Comment) => Class::Word,
            (_, class) => class,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Token {
    Word(Word),
    /// Quotes with nothing in or beside them. An odd number of them opens or closes a string.
    Quotes {
        odd: bool,
    },
    Open(char),
    Close(char),
    Label(char),
    LineEnd,
    End,
}

/// A word without its quotes. Its text is there until the next token is read.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub offset: u64,
    pub len: usize,
    pub opens_quote: bool,
    pub closes_quote: bool,
    /// A comment follows with no space between.
    pub runs_into_comment: bool,
}

impl Input<'_> {
    #[inline]
    pub(super) fn token(&mut self, mode: Mode) -> Result<Token> {
        while let Some((character, len)) = self.peek(0)? {
            let mark = match mode.class(character) {
                Class::Separator => None,
                Class::LineEnd if self.end_line(len) => return Ok(Token::LineEnd),
                Class::LineEnd => continue,
                Class::Comment if !self.is_at_error_value()? => {
                    self.skip_comment()?;
                    continue;
                }
                Class::Word | Class::Comment => match self.word(mode)? {
                    Some(token) => return Ok(token),
                    None => continue,
                },
                Class::Open => Some(Token::Open(character)),
                Class::Close => Some(Token::Close(character)),
                Class::Label => Some(Token::Label(character)),
            };
            self.advance(len);
            if let Some(mark) = mark {
                self.place.line_is_fresh = false;
                return Ok(mark);
            }
        }
        Ok(Token::End)
    }

    /// The next token that is neither a line end nor stray quotes.
    #[inline]
    pub(super) fn solid_token(&mut self, mode: Mode) -> Result<Token> {
        loop {
            match self.token(mode)? {
                Token::LineEnd | Token::Quotes { .. } => {}
                token => return Ok(token),
            }
        }
    }

    /// Skips separators, line ends and comments, and returns the byte after them unconsumed.
    pub(super) fn next_byte(&mut self) -> Result<Option<u8>> {
        while let Some((character, len)) = self.peek(0)? {
            match characters::class(character) {
                Class::Separator => self.advance(len),
                Class::LineEnd => _ = self.end_line(len),
                Class::Comment if !self.is_at_error_value()? => self.skip_comment()?,
                _ => return Ok(Some(self.rest()[0])),
            }
        }
        Ok(None)
    }

    #[inline]
    pub(super) fn text(&self, word: Word) -> &[u8] {
        &self
            .since(word.offset)
            .expect("a word is used before the next read")[..word.len]
    }

    /// The character that begins `ahead` bytes on, and its length.
    #[inline(always)]
    pub(super) fn peek(&mut self, ahead: usize) -> Result<Option<(char, usize)>> {
        loop {
            if let found @ Some(_) = first_character(&self.rest()[ahead..]) {
                return Ok(found);
            }
            if !self.fill()? {
                return Ok((ahead < self.rest().len()).then_some((char::REPLACEMENT_CHARACTER, 1)));
            }
        }
    }

    /// Looks no further than it must, as more may be slow to come.
    pub(super) fn is_at_error_value(&mut self) -> Result<bool> {
        'values: for value in characters::ERROR_VALUES {
            for (ahead, expected) in value.char_indices() {
                if self.peek(ahead)? != Some((expected, 1)) {
                    continue 'values;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }

    pub(super) fn skip_comment(&mut self) -> Result<()> {
        while let Some((character, len)) = self.peek(0)? {
            if characters::class(character) == Class::LineEnd {
                break;
            }
            self.advance(len);
        }
        Ok(())
    }

    /// Reads a word, which is `None` if it is a bullet.
    #[inline]
    fn word(&mut self, mode: Mode) -> Result<Option<Token>> {
        let digits = self
            .rest()
            .iter()
            .take(MAX_WORD)
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        let (mut len, mut runs_into_comment) = (digits, false);
        while let Some((character, width)) = self.peek(len)? {
            match mode.class(character) {
                Class::Word => {}
                // In `"#1"` it is text.
                Class::Comment if opening_quotes(&self.rest()[..len]) == len => {}
                class => {
                    runs_into_comment = class == Class::Comment;
                    break;
                }
            }
            len += width;
            if len > MAX_WORD {
                return Err(self.overlong_word().into());
            }
        }

        let (offset, raw) = (self.place.offset, &self.rest()[..len]);
        // Most words are only digits.
        let before = if digits > 0 { 0 } else { opening_quotes(raw) };
        let after = if digits == len {
            0
        } else {
            closing_quotes(&raw[before..])
        };
        let token = if before + after == len {
            let text = String::from_utf8_lossy(raw);
            let quotes = text
                .chars()
                .filter(|&character| characters::is_quote(character));
            Some(Token::Quotes {
                odd: quotes.count() % 2 == 1,
            })
        } else if digits == 0 && self.place.line_is_fresh && is_bullet(raw) {
            None
        } else {
            Some(Token::Word(Word {
                offset: offset + before as u64,
                len: len - before - after,
                opens_quote: before > 0,
                closes_quote: after > 0,
                runs_into_comment,
            }))
        };
        self.advance(len);
        self.place.line_is_fresh = false;
        Ok(token)
    }

    #[cold]
    fn overlong_word(&self) -> Mistake {
        let word = &self.rest()[..MAX_WORD];
        self.refuse_binary(word).err().unwrap_or_else(|| {
            self.mistake(format!(
                "{} is longer than the limit of 4 KiB for a word",
                quote(word)
            ))
        })
    }

    pub(super) fn refuse_binary(&self, text: &[u8]) -> Result<(), Mistake> {
        if text.contains(&0) {
            return Err(self.mistake(
                "this is a binary file; save it as CSV or text, in UTF-8 or in UTF-16 with a BOM",
            ));
        }
        Ok(())
    }
}
