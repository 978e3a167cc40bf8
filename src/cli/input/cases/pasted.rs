//! Cases pasted from a problem page. In a statement, each `deadends = [...]` goes with the
//! `target = ...` that follows it. On a judge's console, a list is followed by its target.

use std::collections::VecDeque;

use super::Case;
use crate::Code;
use crate::cli::input::cursor::{Cursor, Step};
use crate::cli::input::error::{Error, Kind};
use crate::cli::input::labels::{Found, Labels, ListStart};
use crate::cli::input::lists::{Batch, Words};
use crate::cli::input::note::{Notes, Remark};
use crate::cli::input::rules::{Name, Rules};
use crate::cli::input::sets::Set;
use crate::cli::input::tokens::{Syntax, Token, Word};

type Outcome = Result<Case, Error>;

#[derive(Default)]
pub struct Pasted {
    is_console: bool,
    labels: Labels,
    /// The list that is being read, its codes so far, and its line.
    list: Option<(Words, Batch, Option<u64>)>,
    /// The cases outside `//` comments, and those inside. These count only if there are no others.
    plain: Pairs,
    commented: Pairs,
    is_in_comment: bool,
    has_cases: bool,
    /// The last word was a target.
    is_after_target: bool,
}

/// Pairs deadends with their targets.
#[derive(Default)]
struct Pairs {
    /// Deadends that wait for their target, and their line.
    waiting: Option<(Result<Vec<u32>, Error>, Option<u64>)>,
    done: VecDeque<Outcome>,
}

impl Pasted {
    pub fn new(is_console: bool) -> Pasted {
        Pasted { is_console, ..Pasted::default() }
    }

    pub fn next(
        &mut self,
        cursor: &mut Cursor<'_>,
        start: Code,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<Option<Outcome>> {
        cursor.context.is_html = !self.is_console;
        loop {
            if let Some(case) = self.plain.done.pop_front() {
                self.has_cases = true;
                return Ok(Some(case));
            }
            if let Some((words, batch, _)) = &mut self.list {
                words.read(cursor, rules, batch, notes)?;
                self.labels.close_list();
            }
            if let Some((_, batch, line)) = self.list.take() {
                self.pairs().wait(Some((batch.into_codes(), line)), cursor);
            } else if !self.step(cursor, start, rules, notes)? {
                self.plain.wait(None, cursor);
                if !self.has_cases && self.plain.done.is_empty() {
                    self.commented.wait(None, cursor);
                    self.plain.done = std::mem::take(&mut self.commented.done);
                }
                match self.plain.done.is_empty() {
                    true if self.has_cases => return Ok(None),
                    true => return Err(cursor.place_on(Some(1)).error(Kind::NoCase, "").into()),
                    false => {}
                }
            } else if self.has_cases && self.commented.done.drain(..).any(|case| case.is_ok()) {
                notes.add(Remark::CommentedCase, || cursor.place_on(None));
            }
        }
    }

    fn pairs(&mut self) -> &mut Pairs {
        if self.is_in_comment { &mut self.commented } else { &mut self.plain }
    }

    /// Moves over one token. It is false at the end of the text.
    fn step(
        &mut self,
        cursor: &mut Cursor<'_>,
        start: Code,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<bool> {
        let before = (*cursor, self.labels);
        let found = self.labels.next(
            cursor,
            if self.is_console { Syntax::Source } else { Syntax::Prose },
            rules,
        )?;
        let is_waiting = self.pairs().waiting.is_some();
        if let Found::Word { word, label, .. } = found {
            // As in a column of targets, of which only the first has deadends.
            if self.is_after_target && label.is_none() && rules.parse(word.text).is_some() {
                notes.add(Remark::SkippedCodes, || cursor.place(cursor.at));
            }
            self.is_after_target = is_waiting && label == Some(Name::OtherRole);
        }
        match found {
            Found::Other(Token::End) => return Ok(false),
            Found::Operator(operator) => {
                self.pairs().spoil(|| cursor.error_about(operator, Kind::Operator))
            }
            Found::List(list) if self.is_console || list.label == Some(Name::Wanted) => {
                self.enter(list.closer, cursor)
            }
            Found::Other(Token::Open(closer)) if self.is_console => {
                self.enter(Some(closer), cursor)
            }
            Found::Word { word, .. } if self.is_console && is_waiting => {
                self.pairs().finish(word, start, cursor, rules)
            }
            Found::Word { word, .. } if self.is_console => {
                return Err(cursor.error_about(word.text, Kind::NoList).into());
            }

            Found::List(ListStart { label: Some(Name::Start), .. })
            | Found::Word { label: Some(Name::Start), is_first: true, .. }
                if !self.is_in_comment =>
            {
                expect_start(before.0, start).inspect_err(|_| (*cursor, self.labels) = before)?;
                if let Found::List(list) = found {
                    self.labels.skip_list(list);
                }
            }
            Found::List(list) => {
                if list.label.is_none() && is_waiting && !is_short_number(*cursor) {
                    self.pairs().spoil(|| cursor.error(Kind::SecondList));
                } else if list.label.is_none_or(|name| name == Name::OtherRole) && list.is_literal {
                    notes.add(Remark::SkippedCodes, || cursor.place(cursor.at));
                }
                self.labels.skip_list(list);
            }
            Found::Word { word, label: Some(Name::OtherRole), is_first } => {
                // As in `{target: 0}`, or `target: "text"`.
                let is_short = !word.opens_quote && word.text.len() < rules.wheels.min(3);
                let is_code = rules.parse(word.text).is_some();
                if is_waiting && is_first && (is_code || !is_short) || is_code && !is_short {
                    self.pairs().finish(word, start, cursor, rules);
                }
            }
            Found::Other(Token::Comment) => self.is_in_comment = !self.is_console,
            Found::Other(Token::LineEnd) => self.is_in_comment = false,
            Found::Word { .. } | Found::Other(_) => {}
        }
        Ok(true)
    }

    fn enter(&mut self, closer: Option<char>, cursor: &mut Cursor<'_>) {
        self.list = Some((Words::inside(closer), Batch::default(), cursor.count_to(cursor.at)));
    }
}

impl Pairs {
    /// Takes the next deadends, if there are any. Those that were waiting have no target.
    fn wait(&mut self, next: Option<(Result<Vec<u32>, Error>, Option<u64>)>, cursor: &Cursor<'_>) {
        if let Some((deadends, line)) = std::mem::replace(&mut self.waiting, next) {
            self.done.push_back(deadends.and(Err(cursor.place_on(line).error(Kind::NoTarget, ""))));
        }
    }

    fn spoil(&mut self, error: impl FnOnce() -> Error) {
        if let Some((deadends @ Ok(_), _)) = &mut self.waiting {
            *deadends = Err(error());
        }
    }

    fn finish(&mut self, target: Word<'_>, start: Code, cursor: &Cursor<'_>, rules: &Rules<'_>) {
        let deadends = self
            .waiting
            .take()
            .map_or_else(|| Err(cursor.error(Kind::NoDeadends)), |(deadends, _)| deadends);
        self.done.push_back(deadends.and_then(|deadends| {
            let target =
                rules.read(target).map_err(|kind| cursor.error_about(target.text, kind))?;
            Ok(Case { set: Set { start, deadends }, target: rules.code(target) })
        }));
    }
}

/// Whether a bracket holds a footnote's or an example's number.
fn is_short_number(mut ahead: Cursor<'_>) -> bool {
    matches!(ahead.solid_token(Syntax::Source), Ok(Token::Word(word)) if word.text.len() <= 2)
}

/// Fails if the value at the cursor spells another start, as `2`, `"0 0 0 2"` or `[0, 0, 0, 2]` do.
fn expect_start(mut ahead: Cursor<'_>, start: Code) -> Step<()> {
    let (begin, mut digits, mut is_list) = (ahead.at, Vec::new(), false);
    while digits.len() < start.wheels() {
        match ahead.token(Syntax::Prose)? {
            Token::Word(word) if word.is_code_like() => {
                digits.extend(word.text.iter().filter(|&&byte| byte != b'-'))
            }
            Token::Open(_) if digits.is_empty() => is_list = true,
            Token::Space | Token::Quotes(_) => {}
            Token::Comma(_) | Token::LineEnd if is_list => {}
            _ => break,
        }
    }
    let index = String::from_utf8_lossy(&digits).trim_end_matches('.').parse();
    if digits.is_empty() || index == Ok(start.index()) {
        return Ok(());
    }
    Err(ahead.place(begin).error(Kind::OtherStart(start), digits).into())
}
