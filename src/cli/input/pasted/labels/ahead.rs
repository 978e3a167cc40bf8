//! Questions about the tokens ahead, which tell a list from what only looks like one.

use crate::cli::input::rules::{Rules, is_year};
use crate::cli::input::text::{Cursor, Step, Syntax, Token, Word};

/// How a bracket begins.
pub enum Inside<'a> {
    /// As in `String[]`, `codes[5]` or Go's `[]string`. The cursor stands after it.
    TypeOrIndex(Cursor<'a>),
    /// With a word that looks like a code.
    Code {
        is_quoted: bool,
    },
    /// With another word that is quoted or is followed by a comma, as in `["oops"` or `[*more,`.
    Element {
        is_quoted: bool,
    },
    /// It closes at once.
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
    Ok(match first {
        Token::Close(']') if belongs_to_a_word(ahead, is_suffix)? => Inside::TypeOrIndex(ahead),
        Token::Close(_) => Inside::Nothing,
        Token::Word(word) if word.opens_quote => match word.is_code_like() {
            true => Inside::Code { is_quoted: true },
            false => Inside::Element { is_quoted: true },
        },
        Token::Word(word) => {
            let is_code = rules.is_long_enough(word.text) && rules.is_code(word.text);
            match ahead.token(syntax)? {
                Token::Close(']')
                    if belongs_to_a_word(ahead, is_suffix)?
                        && (!is_code || is_before_initialiser(ahead, syntax)?) =>
                {
                    Inside::TypeOrIndex(ahead)
                }
                _ if word.is_code_like() => Inside::Code { is_quoted: false },
                Token::Comma(',') => Inside::Element { is_quoted: false },
                _ => Inside::Other,
            }
        }
        _ => Inside::Other,
    })
}

/// Whether the bracket that has just closed belongs to the word before it or to the one after it.
fn belongs_to_a_word(after: Cursor<'_>, is_suffix: bool) -> Step<bool> {
    Ok(is_suffix || after.character(after.at)?.is_some_and(|(next, _)| next.is_alphabetic()))
}

/// Whether the bracket that has just closed holds a size, as in `codes[10] = {` or `[10]string{`.
fn is_before_initialiser(mut ahead: Cursor<'_>, syntax: Syntax) -> Step<bool> {
    Ok(matches!(ahead.token_after_spaces(syntax)?, Token::Mark('=') | Token::Word(_))
        && ahead.token_after_spaces(syntax)? == Token::Open('}'))
}

/// Whether `word`, the first after a label, begins a bare list rather than being a count or a date.
/// It `may_be_alone` if the label makes a list even of one code.
pub fn opens_a_bare_list(
    word: Word<'_>,
    may_be_alone: bool,
    mut ahead: Cursor<'_>,
    rules: &Rules<'_>,
) -> Step<bool> {
    let is_gap = |token: Token<'_>| matches!(token, Token::Space | Token::Comma(_));
    Ok(match ahead.token_after(Syntax::Program, is_gap)? {
        // One of the two may be mistyped, but `2024-01-03 12:00` is no list.
        Token::Word(next) if next.is_code_like() => {
            word.is_code_like() && (word.is_number() || next.is_number())
        }
        // As in `Deadends: 2024 audit`.
        Token::Word(_) if is_year(word.text) => false,
        _ => may_be_alone && rules.is_long_enough(word.text) && rules.is_code(word.text),
    })
}

/// Whether `word`, the first after a list, computes with it, as in `+ more`, `| {"0101"}` or
/// `.concat(more)`. In Markdown, the same signs are bullets and borders.
pub fn continues_a_list(
    word: &[u8],
    mut ahead: Cursor<'_>,
    syntax: Syntax,
    rules: &Rules<'_>,
) -> Step<bool> {
    let is_sign = matches!(word, b"+" | b"-" | b"*" | b"|" | b"&" | b"^" | b"<<");
    if !is_sign {
        let is_method = matches!(word, b".concat" | b".plus" | b".union" | b".chain" | b".filter");
        return Ok(is_method || word.starts_with(b"+"));
    }
    Ok(match ahead.token_after_spaces(syntax)? {
        Token::Open(_) => true,
        // In `| 6 |` or `- 6` the number is the answer.
        Token::Word(operand) if operand.is_code_like() => {
            rules.is_long_enough(operand.text) || word == b"+"
        }
        Token::Word(_) => match ahead.token_after_spaces(syntax)? {
            // `- target = 0202` is the next label.
            Token::Mark(_) => false,
            // Two words are prose, but for `+ more + most` and `+ more if wanted`.
            Token::Word(second) => matches!(second.raw, b"+" | b"if"),
            _ => true,
        },
        _ => word == b"+",
    })
}
