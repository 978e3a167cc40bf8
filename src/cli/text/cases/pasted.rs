//! Cases pasted from a problem page: its statement, or its console.

use anyhow::Result;

use super::{Case, Defaults, Next, read_bracket};
use crate::cli::text::characters::is_code_like;
use crate::cli::text::input::Input;
use crate::cli::text::mistake::{Mistake, quote};
use crate::cli::text::rules::plain_name;
use crate::cli::text::tokens::{Mode, Token, Word};
use crate::lock::Lock;

const NO_TARGET: &str = "these deadends have no target";

/// A list on one line, and its target on the next.
pub(super) fn next_in_console(input: &mut Input<'_>, defaults: &Defaults) -> Next {
    let complaint = match input.solid_token(Mode::Source)? {
        Token::End => return Ok(None),
        Token::Open(opener) => {
            let line = input.place.line;
            let lock = read_bracket(input, opener, defaults)?;
            if let None | Some(b'[') = input.next_byte()? {
                return Ok(Some(lock.and(Err(input.mistake_on(line, NO_TARGET)))));
            }
            match input.solid_token(Mode::BARE)? {
                Token::Word(target) => return Ok(Some(case(input, lock, target, defaults))),
                _ => input.mistake_on(line, NO_TARGET),
            }
        }
        Token::Word(word) => input.mistake(format!(
            "expected a list of deadends, not {}",
            quote(input.text(word))
        )),
        _ => input.mistake("expected a list of deadends"),
    };
    Err(complaint.into())
}

fn case(
    input: &Input<'_>,
    lock: Result<Lock, Mistake>,
    target: Word,
    defaults: &Defaults,
) -> Result<Case, Mistake> {
    Ok(Case {
        lock: lock?,
        target: defaults.rules.code(input, target)?,
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Deadends,
    Target,
    Start,
    /// The first word in a bracket that has none of these labels.
    Unlabelled,
}

/// Each `deadends = [...]` with the `target = ...` that follows it, among any prose.
#[derive(Default)]
pub(super) struct Statement {
    /// Deadends that wait for their target, and their line.
    waiting: Option<(Result<Lock, Mistake>, u64)>,
    has_cases: bool,
}

impl Statement {
    pub fn next(&mut self, input: &mut Input<'_>, defaults: &Defaults) -> Next {
        let case = self.find_case(input, defaults)?;
        if case.is_none() && !self.has_cases {
            let complaint = "found no case: expected JSON objects, `deadends = [...]` with \
                             `target = ...`, a list with a target below it, or UVa 10067 input";
            return Err(input.mistake_on(1, complaint).into());
        }
        self.has_cases = true;
        Ok(case)
    }

    fn find_case(&mut self, input: &mut Input<'_>, defaults: &Defaults) -> Next {
        let lacks_target = |input: &Input<'_>, (lock, line): (Result<Lock, Mistake>, u64)| {
            lock.and(Err(input.mistake_on(line, NO_TARGET)))
        };
        while let Some((part, value)) = labelled_value(input)? {
            let line = input.place.line;
            match (part, value) {
                (Part::Deadends, _) => {
                    let lock = match value {
                        Token::Open(opener) => read_bracket(input, opener, defaults)?,
                        _ => Err(input.mistake("the deadends must stand in brackets")),
                    };
                    if let Some(earlier) = self.waiting.replace((lock, line)) {
                        return Ok(Some(lacks_target(input, earlier)));
                    }
                }
                // As in `[]string{"0201"}` or `a + ["0201"]`: deadends that would be lost.
                (Part::Unlabelled, _) => {
                    if let Some((lock @ Ok(_), _)) = &mut self.waiting {
                        *lock = Err(input.mistake("a second list stands before the target"));
                    }
                }
                (Part::Target, Token::Word(target)) => {
                    let lacks_deadends =
                        || Err(input.mistake("this target has no deadends before it"));
                    let lock = self
                        .waiting
                        .take()
                        .map_or_else(lacks_deadends, |(lock, _)| lock);
                    return Ok(Some(case(input, lock, target, defaults)));
                }
                (Part::Start, Token::Word(start))
                    if defaults
                        .rules
                        .parse(input.text(start))
                        .is_some_and(|start| start != defaults.start) =>
                {
                    let complaint = "pasted text can't set a start; use --start, or JSON";
                    return Err(input.mistake(complaint).into());
                }
                _ => {}
            }
        }
        Ok(self.waiting.take().map(|last| lacks_target(input, last)))
    }
}

/// Finds the next `part = value` or `part: value` whose value is a bracket, a string or a number.
fn labelled_value(input: &mut Input<'_>) -> Result<Option<(Part, Token)>> {
    let (mut part, mut mark) = (None, None);
    loop {
        let token = input.solid_token(Mode::Prose)?;
        match (token, part.zip(mark)) {
            (Token::End, _) => return Ok(None),
            (Token::Open(_), Some((part, _))) => return Ok(Some((part, token))),
            (Token::Word(word), label) => {
                let text = input.text(word);
                input.refuse_binary(text)?;
                let name = plain_name(text);
                if name.is_empty() {
                    // Markdown's emphasis.
                    continue;
                }
                let is_value = |&(part, _): &(Part, char)| match part {
                    Part::Unlabelled => text.len() > 2 && is_code_like(text),
                    _ => word.opens_quote || is_code_like(text),
                };
                if let Some((part, _)) = label.filter(is_value) {
                    return Ok(Some((part, token)));
                }
                mark = None;
                part = match name.as_str() {
                    "deadends" => Some(Part::Deadends),
                    "target" => Some(Part::Target),
                    "start" => Some(Part::Start),
                    _ => None,
                };
            }
            (Token::Open(_), None) => (part, mark) = (Some(Part::Unlabelled), Some('=')),
            // `target == "0000"` is a comparison.
            (Token::Label(next), _) if mark != Some('=') => mark = Some(next),
            _ => (part, mark) = (None, None),
        }
    }
}
