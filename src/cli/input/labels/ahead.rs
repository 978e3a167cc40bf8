//! Questions about the tokens ahead, which tell a list from what only looks like one.

use super::TYPE_WORDS;
use crate::cli::input::cursor::{Cursor, Step};
use crate::cli::input::rules::{Rules, is_year};
use crate::cli::input::tokens::{Syntax, Token, Word};

/// How a bracket begins.
pub enum Inside<'a> {
    /// As in `String[]`, `codes[5]` or Go's `[]string`. The cursor stands after it.
    TypeOrIndex(Cursor<'a>),
    Code {
        is_quoted: bool,
    },
    /// A word that is no code, but is quoted or is followed by a comma, as in `["oops"` or `[*more,`.
    Element {
        is_quoted: bool,
    },
    Nothing,
    Other,
}

/// Looks into the bracket that has just opened. It `is_suffix` if it belongs to the word before it.
pub fn inside<'a>(
    mut ahead: Cursor<'a>,
    syntax: Syntax,
    is_suffix: bool,
    rules: &Rules<'_>,
) -> Step<Inside<'a>> {
    let first = match ahead.solid_token(syntax)? {
        // A spreadsheet's `="0201"`.
        Token::Mark('=') => ahead.token(syntax)?,
        first => first,
    };
    let (word, second) = match first {
        Token::Word(word) if word.opens_quote => (Some(word), first),
        Token::Word(word) => (Some(word), ahead.token(syntax)?),
        _ => (None, first),
    };
    let is_code = word.is_some_and(|word| word.text.len() > 2 && rules.parse(word.text).is_some());
    if second == Token::Close(']')
        && !is_code
        && (is_suffix || ahead.character(ahead.at)?.is_some_and(|(next, _)| next.is_alphabetic()))
    {
        return Ok(Inside::TypeOrIndex(ahead));
    }
    Ok(match word {
        Some(word) if word.is_code_like() => Inside::Code { is_quoted: word.opens_quote },
        Some(word) if word.opens_quote || second == Token::Comma(',') => {
            Inside::Element { is_quoted: word.opens_quote }
        }
        None if matches!(first, Token::Close(_)) => Inside::Nothing,
        _ => Inside::Other,
    })
}

/// Whether `word`, the first after a label, begins a bare list rather than being a count or a date.
/// `may_be_alone` if the label makes a list even of one code.
pub fn opens_a_bare_list(
    word: Word<'_>,
    may_be_alone: bool,
    mut ahead: Cursor<'_>,
    rules: &Rules<'_>,
) -> Step<bool> {
    let is_number = |word: Word<'_>| word.text.iter().all(u8::is_ascii_digit);
    Ok(
        match ahead
            .token_after(Syntax::Source, |token| matches!(token, Token::Space | Token::Comma(_)))?
        {
            Token::Word(next) if next.is_code_like() => {
                word.is_code_like() && (is_number(word) || is_number(next))
            }
            Token::Word(_) if is_year(word.text) => false,
            _ => {
                may_be_alone
                    && word.text.len() >= rules.wheels.min(3)
                    && rules.parse(word.text).is_some()
            }
        },
    )
}

/// Whether `word`, the first after a list, computes with it, as in `+ more`, `| {"0101"}` or
/// `.concat(more)`. In Markdown, the same signs are bullets and borders.
pub fn continues_a_list(word: &[u8], mut ahead: Cursor<'_>, syntax: Syntax) -> Step<bool> {
    if !matches!(word, b"+" | b"-" | b"*" | b"|" | b"&" | b"^" | b"<<") {
        return Ok(word.starts_with(b"+")
            || matches!(word, b".concat" | b".plus" | b".union" | b".chain" | b".filter"));
    }
    let mut next = || ahead.token_after(syntax, |token| token == Token::Space);
    Ok(match next()? {
        Token::Open(_) => true,
        // In `| 6 |` or `- 6` it is the answer.
        Token::Word(operand) if operand.is_code_like() => operand.text.len() > 2 || word == b"+",
        Token::Word(_) => match next()? {
            Token::Mark(_) => false,
            Token::Word(after) => matches!(after.raw, b"+" | b"if"),
            _ => true,
        },
        _ => word == b"+",
    })
}

/// Whether a label such as `target:` or `Expected output =` begins at the cursor.
pub fn begins_a_label(mut ahead: Cursor<'_>) -> Step<bool> {
    for words in 0..=TYPE_WORDS + 1 {
        match ahead.token_after(Syntax::Source, |token| token == Token::Space)? {
            Token::Word(word) if !word.is_code_like() => {}
            token => return Ok(words > 0 && matches!(token, Token::Mark(_))),
        }
    }
    Ok(false)
}
