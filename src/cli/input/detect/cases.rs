//! From the first two tokens of whole problems to their form.

use crate::cli::input::json::Frames;
use crate::cli::input::limits::MAX_COMMENTS;
use crate::cli::input::pasted::{ConsoleParser, StatementParser, UvaParser};
use crate::cli::input::text::{Cursor, Step, Stop, Syntax, Token};

/// The forms of cases, each with its parser.
pub enum CaseForm {
    Json(Frames),
    Statement(Box<StatementParser>),
    Console(Box<ConsoleParser>),
    Uva(UvaParser),
}

/// Tells the form. Its parser begins at the cursor, which has moved only over empty lines.
pub fn cases(cursor: &mut Cursor<'_>) -> Step<CaseForm> {
    cursor.pass_blank_lines()?;
    match choose(*cursor) {
        // So many comments can only be the headings of a statement.
        Err(Stop::More) if cursor.rest().len() > MAX_COMMENTS => {
            Ok(CaseForm::Statement(Box::default()))
        }
        parser => parser,
    }
}

fn choose(top: Cursor<'_>) -> Step<CaseForm> {
    let json = || CaseForm::Json(Frames::default());
    let statement = || CaseForm::Statement(Box::default());
    let console = || CaseForm::Console(Box::default());

    let mut ahead = top;
    Ok(match ahead.solid_token(Syntax::Program)? {
        // It is all comments, but in prose those are read.
        Token::End if top.rest().iter().any(|byte| b"#/".contains(byte)) => statement(),
        Token::End | Token::Open('}') => json(),
        Token::Open(']') => match ahead.solid_token(Syntax::Program)? {
            Token::Open('}') => json(),
            // An array of no cases.
            Token::Close(']') if ahead.skip_blanks()?.is_none() => json(),
            // As in `[Medium] Open the lock`.
            Token::Word(word) if !word.opens_quote && !word.is_code_like() => statement(),
            _ => console(),
        },
        // A number alone on its line counts the cases.
        Token::Word(word) if word.is_number() => {
            let is_gap = |token: Token<'_>| matches!(token, Token::Space | Token::Comment);
            match ahead.token_after(Syntax::Program, is_gap)? {
                Token::LineEnd | Token::End => CaseForm::Uva(UvaParser::default()),
                _ => statement(),
            }
        }
        _ => statement(),
    })
}
