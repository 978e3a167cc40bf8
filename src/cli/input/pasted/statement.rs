//! Cases in a problem's statement, or in the source code of its tests. Each `deadends = [...]` goes
//! with the `target = ...` that follows it, and everything else is prose.

use super::labels::{Found, Labels, ListStart, Value};
use super::pairs::{Gap, OpenList, Pairs, no_case};
use super::unread::{other_start, unread_code};
use crate::cli::input::columns::Rank;
use crate::cli::input::limits::MAX_COMMENTED_CASES;
use crate::cli::input::problem::Outcome;
use crate::cli::input::report::{Kind, Notes, Remark};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step, Syntax, Token};

/// The rules of a case ask for deadends, so a target is in the other role.
const DEADENDS: Option<Rank> = Some(Rank::Wanted);
const TARGET: Option<Rank> = Some(Rank::OtherRole);
const START: Option<Rank> = Some(Rank::Start);

#[derive(Default)]
pub struct StatementParser {
    labels: Labels,
    list: Option<OpenList>,
    /// The cases outside `//` comments.
    plain: Pairs,
    /// Those inside, which count only if there are no others, and so are held until the end.
    commented: Pairs,
    is_in_comment: bool,
    has_cases: bool,
    /// The last word was a target.
    is_after_target: bool,
}

impl StatementParser {
    /// Moves over the next case, unless the text ends.
    pub fn next(
        &mut self,
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<Option<Outcome>> {
        cursor.context.is_html = true;
        while self.plain.done.is_empty() {
            if let Some(list) = &mut self.list {
                let deadends = list.read(cursor, rules, notes)?;
                self.list = None;
                self.pairs().add_deadends(deadends, cursor);
                continue;
            }
            let is_line_blank = !cursor.context.is_mid_line;
            match self.next_token(cursor, rules)? {
                Found::List(list) => self.meet_list(list, cursor, rules, notes),
                Found::Word(value) => self.meet_word(value, cursor, rules, notes),
                Found::Operator(operator) => {
                    self.pairs().spoil(cursor.error_about(operator, Kind::Operator))
                }
                Found::Other(Token::Comment) => self.is_in_comment = true,
                Found::Other(Token::LineEnd) => {
                    self.end_line(if is_line_blank { Gap::BlankLine } else { Gap::LineEnd })
                }
                Found::Other(Token::End) => {
                    self.end(cursor)?;
                    break;
                }
                Found::Other(_) => {}
            }
            if self.has_cases && self.commented.done.drain(..).any(|case| case.is_ok()) {
                notes.add(Remark::CommentedCase, || cursor.place_on(None));
            }
            // One more than the limit is enough to show that it has been passed.
            self.commented.done.truncate(MAX_COMMENTED_CASES + 1);
        }
        self.has_cases |= !self.plain.done.is_empty();
        if !self.has_cases {
            return Err(no_case(cursor).into());
        }
        Ok(self.plain.done.pop_front())
    }

    /// Moves over one token, and fails if that begins a value that may be another start.
    fn next_token<'a>(&mut self, cursor: &mut Cursor<'a>, rules: &Rules<'_>) -> Step<Found<'a>> {
        let peeked = self.labels.peek(cursor, Syntax::Prose, rules)?;
        let error = match self.labels.label_of(&peeked.found).filter(|_| !self.is_in_comment) {
            Some(label) if label.name == Rank::Start => other_start(*cursor, rules)?,
            Some(label) if label.name == Rank::Unknown => {
                unread_code(label.text.as_bytes(), *cursor, Rank::Wanted, rules)?
            }
            _ => None,
        };
        error.map_or(Ok(()), Err)?;
        self.labels = peeked.labels;
        *cursor = peeked.cursor;
        Ok(peeked.found)
    }

    /// The pairs that the text at the cursor belongs to.
    fn pairs(&mut self) -> &mut Pairs {
        if self.is_in_comment { &mut self.commented } else { &mut self.plain }
    }

    fn meet_list(
        &mut self,
        list: ListStart,
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) {
        if list.label == DEADENDS {
            self.list = Some(OpenList::new(self.labels.enter(list), list.is_after_word, cursor));
        } else if list.label.is_none()
            && self.pairs().awaits_target()
            && !is_footnote(*cursor, rules)
        {
            self.pairs().spoil(cursor.error(Kind::SecondList));
        } else if list.is_literal && list.label != START {
            notes.add(Remark::SkippedCodes, || cursor.here());
        }
    }

    fn meet_word(
        &mut self,
        value: Value<'_>,
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) {
        let word = value.word;
        let is_code = rules.is_code(word.text);
        // The 0 in a solution's `{target: 0}` is not, although `--pad` would make it a code.
        let is_substantial = word.opens_quote || rules.is_long_enough(word.text);
        // Where a target is due, one of the two signs is enough, and a typo gets its error.
        let is_due = value.is_first && self.pairs().awaits_target();
        let is_like_a_target =
            if is_due { is_code || is_substantial } else { is_code && is_substantial };

        let is_target = value.label == TARGET && is_like_a_target;
        if is_target {
            self.pairs().add_target(word, cursor, rules);
        } else if value.label == TARGET && value.is_first && word.is_code_like() {
            // In a bracket, a short number is part of a solution.
            if is_substantial || is_code && self.labels.depth() == 0 {
                self.pairs().add_possible_target();
            }
        } else if self.is_after_target && is_code && value.label.is_none() {
            // As in a column of targets, of which only the first has deadends.
            notes.add(Remark::SkippedCodes, || cursor.here());
        }
        self.is_after_target = is_target;
    }

    fn end_line(&mut self, gap: Gap) {
        self.is_in_comment = false;
        self.plain.add_gap(gap);
        self.commented.add_gap(gap);
    }

    /// Takes the end of the text, where the cases in comments get their chance.
    fn end(&mut self, cursor: &Cursor<'_>) -> Step<()> {
        self.plain.give_up_waiting(cursor);
        if !self.has_cases && self.plain.done.is_empty() {
            self.commented.give_up_waiting(cursor);
            if self.commented.done.len() > MAX_COMMENTED_CASES {
                return Err(cursor.place_on(None).error(Kind::ManyCommentedCases, "").into());
            }
            self.plain = std::mem::take(&mut self.commented);
        }
        Ok(())
    }
}

/// Whether the bracket that has just opened holds a footnote's or an example's number.
fn is_footnote(mut ahead: Cursor<'_>, rules: &Rules<'_>) -> bool {
    let first = ahead.solid_token(Syntax::Program);
    matches!(first, Ok(Token::Word(word)) if !rules.is_long_enough(word.text))
}
