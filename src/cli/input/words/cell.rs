//! A line of several words that may be one cell of a spreadsheet, such as `1,212` or `not known`.

use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step, Syntax, Token, Word};

/// A line of more words than this is no single cell.
const MAX_WORDS: usize = 8;
/// What spreadsheets put between thousands: a comma, or one of several spaces.
const GROUP_MARKS: [char; 5] = [',', ' ', '\u{a0}', '\u{2009}', '\u{202f}'];

/// A line of a few words, but more than one.
pub struct ShortLine<'a> {
    /// Stands before the first word.
    begin: Cursor<'a>,
    words: Vec<Word<'a>>,
}

impl<'a> ShortLine<'a> {
    /// The rest of the cursor's line, if it is such a line.
    pub fn at(begin: Cursor<'a>) -> Step<Option<ShortLine<'a>>> {
        let mut ahead = begin;
        let mut words = Vec::new();
        while words.len() <= MAX_WORDS {
            match ahead.token(Syntax::Codes(None))? {
                Token::Word(word) => words.push(word),
                Token::LineEnd | Token::End => {
                    return Ok((words.len() > 1).then_some(ShortLine { begin, words }));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    pub fn has_code_like_word(&self) -> bool {
        self.words.iter().any(Word::is_code_like)
    }

    /// All of it, as if it were one word.
    pub fn as_word(&self) -> Word<'a> {
        let raw = self.from_first_to_last(|word| word.raw);
        Word { raw, text: raw, ..self.words[0] }
    }

    /// Whether it is also one number, such as `1,212`, `1 212` or `201,00`. Unless it stands under
    /// a header, that number must be one that could be a code.
    pub fn is_one_number(&self, is_under_header: bool, rules: &Rules<'_>) -> bool {
        let Ok(text) = str::from_utf8(self.from_first_to_last(|word| word.text)) else {
            return false;
        };
        let mut parts = text.split(|character: char| !character.is_ascii_digit());
        if parts.all(|part| part.len() == rules.wheels) {
            return false;
        }
        let is_number = |whole: &str, decimals: &str| {
            let could_be_code =
                |digits: usize| digits <= rules.wheels && decimals.trim_matches('0').is_empty();
            is_digits(decimals)
                && digit_count(whole).is_some_and(|digits| is_under_header || could_be_code(digits))
        };
        is_number(text, "0")
            || text.rsplit_once(',').is_some_and(|(whole, decimals)| is_number(whole, decimals))
    }

    /// The text from a `part` of the first word to that of the last.
    fn from_first_to_last(&self, part: impl Fn(&Word<'a>) -> &'a [u8]) -> &'a [u8] {
        let first = self.begin.range_of(part(&self.words[0]));
        let last = self.begin.range_of(part(&self.words[self.words.len() - 1]));
        &self.begin.bytes[first.start..last.end]
    }
}

/// The number of digits in a whole number such as `1212` or `1,212`, if `text` is one.
fn digit_count(text: &str) -> Option<usize> {
    let groups: Vec<&str> = text.split(GROUP_MARKS).collect();
    let is_in_thousands = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    let is_number =
        groups.iter().all(|group| is_digits(group)) && (groups.len() == 1 || is_in_thousands);
    is_number.then(|| groups.iter().map(|group| group.len()).sum())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
