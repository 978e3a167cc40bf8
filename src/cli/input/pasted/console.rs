//! Cases as a judge's console shows them, with no labels: a list, and then its target.
//!
//! ```text
//! ["0201","0101"]
//! "0202"
//! ```

use super::labels::{Found, Labels};
use super::pairs::{OpenList, Pairs, no_case};
use crate::cli::input::problem::Outcome;
use crate::cli::input::report::{Kind, Notes};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step, Syntax, Token};

#[derive(Default)]
pub struct ConsoleParser {
    labels: Labels,
    list: Option<OpenList>,
    pairs: Pairs,
    has_cases: bool,
}

impl ConsoleParser {
    /// Moves over the next case, unless the text ends.
    pub fn next(
        &mut self,
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<Option<Outcome>> {
        while self.pairs.done.is_empty() {
            if let Some(list) = &mut self.list {
                self.pairs.add_deadends(list.read(cursor, rules, notes)?, cursor);
                self.list = None;
                continue;
            }
            match self.labels.next(cursor, Syntax::Program, rules)? {
                Found::List(list) => {
                    self.list = Some(OpenList::new(self.labels.enter(list), false, cursor))
                }
                // Here any bracket is a list, whatever it begins with.
                Found::Other(Token::Open(closer)) => {
                    let words = self.labels.enter_list(Some(closer));
                    self.list = Some(OpenList::new(words, false, cursor));
                }
                Found::Word(value) if self.pairs.awaits_target() => {
                    self.pairs.add_target(value.word, cursor, rules)
                }
                Found::Word(value) => {
                    return Err(cursor.error_about(value.word.text, Kind::NoList).into());
                }
                Found::Operator(operator) => {
                    self.pairs.spoil(cursor.error_about(operator, Kind::Operator))
                }
                Found::Other(Token::End) => {
                    self.pairs.give_up_waiting(cursor);
                    break;
                }
                Found::Other(_) => {}
            }
        }
        self.has_cases |= !self.pairs.done.is_empty();
        if !self.has_cases {
            return Err(no_case(cursor).into());
        }
        Ok(self.pairs.done.pop_front())
    }
}
