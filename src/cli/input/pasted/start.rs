//! A start under a label, which sets none and so must be the one in use.

use crate::cli::input::report::{Error, Kind};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step, Syntax, Token};

/// The error for the value at the cursor if it spells another start, as `2`, `"0 0 0 2"` or
/// `[0, 0, 0, 2]` do. Its text is the digits.
pub fn other_start(value: Cursor<'_>, rules: &Rules<'_>) -> Step<Option<Error>> {
    let mut ahead = value;
    let mut digits = Vec::new();
    let mut is_list = false;
    while digits.len() < rules.wheels {
        match ahead.token(Syntax::Prose)? {
            Token::Word(word) if word.is_code_like() => {
                digits.extend(word.text.iter().filter(|&&byte| byte != b'-'))
            }
            // A time of day.
            Token::Mark(':') => return Ok(None),
            Token::Open(_) if digits.is_empty() => is_list = true,
            Token::Space | Token::Quotes(_) => {}
            Token::Comma(_) | Token::LineEnd if is_list => {}
            _ => break,
        }
    }
    // The value may end a sentence.
    let digits = String::from_utf8_lossy(&digits);
    let digits = digits.trim_end_matches('.');
    let is_other = !digits.is_empty() && digits.parse() != Ok(rules.start);
    Ok(is_other.then(|| value.here().error(Kind::OtherStart(rules.code(rules.start)), digits)))
}

/// Fails for another start beside a list. There a number that is no code, such as a date, is plain data.
pub fn expect_no_other_start(value: Cursor<'_>, rules: &Rules<'_>) -> Step<()> {
    match other_start(value, rules)? {
        Some(error) if rules.is_code_if_padded(error.text.as_bytes()) => Err(error.into()),
        _ => Ok(()),
    }
}
