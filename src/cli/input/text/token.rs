//! The words and marks that text is cut into.

use bstr::ByteSlice;

/// Which marks mean something. The others are parts of words, and so show up as errors.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    /// A list of codes: comments, and the bracket that closes the list if there is one.
    Codes(Option<char>),
    /// Source code: comments, brackets and labels.
    Program,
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
    /// A comma or a semicolon.
    Comma(char),
    Space,
    Bullet,
    /// A comment, to the end of its line. In prose it is only the `//`.
    Comment,
    LineEnd,
    /// The end of the text.
    End,
}

/// A run of characters between marks, such as `0201`, `"0201"` or `deadends`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Word<'a> {
    /// The word as it was written.
    pub raw: &'a [u8],
    /// The word without its quotes.
    pub text: &'a [u8],
    pub opens_quote: bool,
    pub closes_quote: bool,
    /// It may be only a part of what was meant, as in `"1,212"` or `02#1`.
    pub is_partial: bool,
}

impl Word<'_> {
    pub fn is_code_like(&self) -> bool {
        is_code_like(self.text)
    }

    /// Whether it has nothing but the digits 0 to 9.
    pub fn is_number(&self) -> bool {
        self.text.iter().all(u8::is_ascii_digit)
    }
}

/// Whether at least half of `text` is digits, of any script, as in `O201` or `0100-0199`.
pub fn is_code_like(text: &[u8]) -> bool {
    let digits = text.chars().filter(|character| character.is_numeric()).count();
    digits > 0 && 2 * digits >= text.chars().count()
}

pub fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '`' | '‘'..='‟' | '«' | '»' | '‹' | '›' | '「'..='』' | '＂' | '＇')
}

/// What a spreadsheet writes in place of a value, such as `#N/A` or `#WERT!`. Taken for a comment,
/// it would hide a lost code.
pub fn is_error_value(word: &[u8]) -> bool {
    word.starts_with(b"#")
        && word.chars().any(char::is_alphabetic)
        && !word.chars().any(char::is_lowercase)
        && (matches!(word, [.., b'!' | b'?']) || word.contains(&b'/'))
}
