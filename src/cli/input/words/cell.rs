//! A line that may be one cell of a spreadsheet, such as `1,212`, `not known` or `#0201`.

use crate::cli::input::limits::MAX_WORD;
use crate::cli::input::rules::{Rules, ZERO_FRACTION};
use crate::cli::input::text::{Cursor, Step, Syntax, Token, Word, is_code_like};

/// A line of more words than this is no single cell.
const MAX_WORDS: usize = 8;
/// Room for those words at their longest, and as much again for what stands between them.
const MAX_LINE: usize = 2 * MAX_WORDS * MAX_WORD;
/// A comment of more bytes than this is no code with a `#` before it.
const MAX_HASHED_CODE: usize = 24;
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
        let mut ahead = begin.limited_to(MAX_LINE);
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
        let raw = self.first_to_last(|word| word.raw);
        Word { raw, text: raw, ..self.words[0] }
    }

    /// Whether it could as well be one number. Under the header of one column, each line is meant as one.
    pub fn may_be_one_number(&self, is_under_header: bool, rules: &Rules<'_>) -> bool {
        let text = self.first_to_last(|word| word.text);
        let Ok(text) = str::from_utf8(text.strip_suffix(ZERO_FRACTION).unwrap_or(text)) else {
            return false;
        };
        let mut parts = text.split(|character: char| !character.is_ascii_digit());
        if parts.all(|part| part.len() == rules.wheels) {
            return false;
        }
        // The last comma may mark thousands or decimals.
        let as_integer = digit_count(text);
        let as_decimal = text.rsplit_once(',').filter(|(_, decimals)| is_digits(decimals));
        let as_decimal =
            as_decimal.and_then(|(whole, decimals)| Some((digit_count(whole)?, decimals)));
        let fits = |digits| digits <= rules.wheels;
        match (as_integer, as_decimal) {
            (Some(digits), _) if fits(digits) => is_under_header || rules.pad, // 1,212
            (_, Some((digits, decimals)))
                if fits(digits) && decimals.trim_matches('0').is_empty() =>
            {
                is_under_header || rules.pad // 201,00
            }
            // It is too long for one code. Without padding, its parts are no codes either.
            (Some(_), _) => is_under_header && !rules.pad, // 322,412,421
            (None, Some(_)) => is_under_header,            // 201,5
            (None, None) => false,
        }
    }

    /// The text from a `part` of the first word to that of the last.
    fn first_to_last(&self, part: impl Fn(&Word<'a>) -> &'a [u8]) -> &'a [u8] {
        let first = self.begin.range_of(part(&self.words[0]));
        let last = self.begin.range_of(part(&self.words[self.words.len() - 1]));
        &self.begin.bytes[first.start..last.end]
    }
}

/// Whether a cell that may hold a list also reads as one code, as `1,212` does.
pub fn is_one_number(text: Cursor<'_>, rules: &Rules<'_>) -> bool {
    matches!(ShortLine::at(text), Ok(Some(line)) if line.may_be_one_number(false, rules))
}

/// Whether a comment such as `#0201` begins at the cursor, which could be a cell with a code.
pub fn is_hashed_code(cursor: Cursor<'_>) -> Step<bool> {
    if cursor.context.is_in_comment || !cursor.rest().starts_with(b"#") {
        return Ok(false);
    }
    let line = cursor.limited_to(MAX_HASHED_CODE + 1).line()?;
    Ok(line.len() <= MAX_HASHED_CODE && is_code_like(line.trim_ascii_end()))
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
