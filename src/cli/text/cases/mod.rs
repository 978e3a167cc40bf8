//! Whole problems: deadends, a target, and perhaps a start.

mod json;
mod pasted;
mod uva;

use anyhow::Result;

pub use self::json::read_set;
use super::MAX_CASE;
use super::characters::{self, is_code_like};
use super::input::Input;
use super::mistake::Mistake;
use super::rules::{Role, Rules};
use super::tokens::{Mode, Token};
use crate::code::Code;
use crate::lock::Lock;

const TOO_LONG: &str = "no case ends within the limit of 32 MiB";

#[derive(Debug, PartialEq)]
pub struct Case {
    pub lock: Lock,
    pub target: Code,
}

/// A case, a spoilt case, or the end.
type Next = Result<Option<Result<Case, Mistake>>>;

/// How to read the parts of a case.
#[derive(Clone, Copy)]
struct Defaults {
    rules: Rules<'static>,
    start: Code,
}

impl Defaults {
    fn new(start: Code, pad: bool) -> Defaults {
        let rules = Rules::bare(Role::Deadend, start.wheels(), pad);
        Defaults { rules, start }
    }
}

enum Form {
    Json(json::Objects),
    Console,
    Statement(pasted::Statement),
    Uva(uva::Uva),
}

/// A stream of cases in any one of their forms.
pub struct Cases<'a> {
    input: Input<'a>,
    defaults: Defaults,
    form: Form,
}

impl<'a> Cases<'a> {
    /// `start` is for the cases that have none of their own.
    pub fn new(mut input: Input<'a>, start: Code, pad: bool) -> Result<Cases<'a>> {
        input.limit(MAX_CASE, TOO_LONG);
        input.keeps_all = true;
        let top = input.place;
        let form = form_of(&mut input)?;
        (input.place, input.keeps_all) = (top, false);
        Ok(Cases {
            input,
            defaults: Defaults::new(start, pad),
            form,
        })
    }

    /// Don't call it again once it has given `None`.
    pub fn next_case(&mut self) -> Next {
        let Cases {
            input,
            defaults,
            form,
        } = self;
        input.limit(MAX_CASE, TOO_LONG);
        match form {
            Form::Json(objects) => objects.next(input, defaults),
            Form::Console => pasted::next_in_console(input, defaults),
            Form::Statement(statement) => statement.next(input, defaults),
            Form::Uva(uva) => uva.next(input, defaults),
        }
    }
}

/// Tells the form from the first two tokens.
fn form_of(input: &mut Input<'_>) -> Result<Form> {
    let statement = Form::Statement(pasted::Statement::default());
    Ok(match input.solid_token(Mode::Source)? {
        // In prose, `#` begins a heading.
        Token::End if input.since(0).is_some_and(|text| text.contains(&b'#')) => statement,
        Token::End | Token::Open('{') => Form::Json(json::Objects::First),
        Token::Open('[') => match input.solid_token(Mode::Source)? {
            Token::Open('{') => Form::Json(json::Objects::BeforeArray),
            Token::Close(']') if input.next_byte()?.is_none() => {
                Form::Json(json::Objects::BeforeArray)
            }
            Token::Word(word) if !word.opens_quote && !is_code_like(input.text(word)) => statement,
            _ => Form::Console,
        },
        Token::Word(word) if input.text(word).iter().all(u8::is_ascii_digit) => {
            match input.token(Mode::Source)? {
                Token::LineEnd | Token::End => Form::Uva(uva::Uva::default()),
                _ => statement,
            }
        }
        _ => statement,
    })
}

/// Reads the deadends in the bracket just opened, to its end even after a mistake.
fn read_bracket(
    input: &mut Input<'_>,
    opener: char,
    defaults: &Defaults,
) -> Result<Result<Lock, Mistake>> {
    let mut lock = Lock::new(defaults.start);
    let mut list = super::List::inside(input, characters::closer_of(opener), defaults.rules);
    let outcome = list.add_to(&mut lock)?;
    while outcome.is_err() && list.next_code()?.is_some() {}
    Ok(outcome.map(|()| lock))
}
