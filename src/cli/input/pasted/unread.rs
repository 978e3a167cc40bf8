//! Codes under labels that are not read. A label sets no start, so a start there must be the one in use.

use crate::cli::input::columns::Rank;
use crate::cli::input::report::{Error, Kind, Watch, WatchedColumn};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step, Syntax, Token};
use crate::cli::input::watched::Beside;

/// The error for the `value` of the label `start`, if it spells another start. Its text is the digits.
pub fn other_start(value: Cursor<'_>, rules: &Rules<'_>) -> Step<Option<Error>> {
    let digits = first_number(value, rules)?;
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

/// The error for a code in the `value` of any other `label` that is watched, beside a list of the rank `codes`.
pub fn unread_code(
    label: &[u8],
    value: Cursor<'_>,
    codes: Rank,
    rules: &Rules<'_>,
) -> Step<Option<Error>> {
    let meaning = rules.meaning(label);
    let beside = Beside { codes, is_after_codes: false, has_start: false };
    let Some(watch) = rules.watch(&meaning, beside).filter(|_| meaning.codes != Rank::Start) else {
        return Ok(None);
    };
    let digits = first_number(value, rules)?;
    let number = digits.as_bytes();
    let (watch, is_unread) = match watch {
        Watch::Start | Watch::StartAmongTargets => {
            (Watch::StartInLabel, digits.parse() != Ok(rules.start))
        }
        // As `Number of deadends: 500` is, a number that the list could not hold is a count.
        _ => (watch, rules.is_code(number) && rules.is_long_enough(number)),
    };
    let column = WatchedColumn::new(0, &meaning, watch);
    let is_error = is_unread && rules.holds_codes(number, column.sign);
    Ok(is_error.then(|| value.here().error(Kind::Watched(vec![column]), number)))
}

/// The digits that a `value` begins with, as in `2`, `"0 0 0 2"` or `[0, 0, 0, 2]`. A time of day has none.
fn first_number(mut value: Cursor<'_>, rules: &Rules<'_>) -> Step<String> {
    let mut digits = Vec::new();
    let mut is_list = false;
    while digits.len() < rules.wheels {
        match value.token(Syntax::Prose)? {
            Token::Word(word) if word.is_code_like() => {
                let more = Vec::from_iter(word.text.iter().copied().filter(|&byte| byte != b'-'));
                if !digits.is_empty() && digits.len() + more.len() > rules.wheels {
                    break;
                }
                digits.extend(more);
            }
            Token::Mark(':') => return Ok(String::new()),
            Token::Open(_) if digits.is_empty() => is_list = true,
            Token::Space | Token::Quotes(_) => {}
            Token::Comma(_) | Token::LineEnd if is_list => {}
            _ => break,
        }
    }
    // The value may end a sentence.
    Ok(String::from_utf8_lossy(&digits).trim_end_matches('.').to_owned())
}
