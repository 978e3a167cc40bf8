//! Which of the lists among other text is meant: the one with the best label.

use super::labels::{Found, Labels, ListStart};
use crate::cli::input::columns::{Rank, Spelling};
use crate::cli::input::rules::{Origin, Rules};
use crate::cli::input::text::{Cursor, Step, Stop, Syntax, Token};

/// A list that may be the one.
pub struct Candidate<'a> {
    pub list: ListStart,
    pub name: Rank,
    /// Stands before its first code.
    pub begin: Cursor<'a>,
    pub lists_before: usize,
}

/// The first of the lists with the best label. If the window is full, it is the best in that.
pub fn best_list<'a>(
    mut cursor: Cursor<'a>,
    is_window_full: bool,
    rules: &Rules<'_>,
) -> Step<Option<Candidate<'a>>> {
    let unbeatable =
        if rules.columns.is_empty() { Rank::Wanted } else { Rank::Given(0, Spelling::Exact) };
    let mut labels = Labels::default();
    let mut best: Option<Candidate<'a>> = None;
    let mut lists_before = 0;
    let mut has_words = false;
    loop {
        match labels.next(&mut cursor, Syntax::Program, rules) {
            Ok(Found::List(list)) => {
                let name = list.label.unwrap_or(Rank::Unknown);
                if best.as_ref().is_none_or(|best| name.beats(best.name)) {
                    best = Some(Candidate { list, name, begin: cursor, lists_before });
                }
                // A text that opens with a list is that list, and a script may be waiting.
                let is_the_text = !has_words && (list.is_literal || rules.origin != Origin::File);
                if name == unbeatable || is_the_text {
                    return Ok(best);
                }
                lists_before += 1;
            }
            Ok(Found::Word(_)) => has_words = true,
            Ok(Found::Other(Token::End)) => return Ok(best),
            Ok(_) => {}
            Err(Stop::More) if is_window_full => return Ok(best),
            Err(stop) => return Err(stop),
        }
    }
}
