//! Cases pasted from a problem page. In a statement, each `deadends = [...]` goes with the
//! `target = ...` that follows it. On a judge's console, a list is followed by its target.

use super::Outcome;
use super::pairs::{Pairs, Waiting};
use crate::Code;
use crate::cli::input::cursor::{Cursor, Step};
use crate::cli::input::error::Kind;
use crate::cli::input::labels::{Found, Labels, ListStart};
use crate::cli::input::lists::{Batch, Words};
use crate::cli::input::note::{Notes, Remark};
use crate::cli::input::rules::{Name, Rules};
use crate::cli::input::tokens::{Syntax, Token};

#[derive(Default)]
pub struct Pasted {
    is_console: bool,
    labels: Labels,
    /// The list that is being read, its codes so far, and its line.
    list: Option<(Words, Batch, Option<u64>)>,
    /// That list follows a type, as in `new String[]{}`.
    is_typed: bool,
    /// The cases outside `//` comments, and those inside. These count only if there are no others.
    plain: Pairs,
    commented: Pairs,
    is_in_comment: bool,
    has_cases: bool,
    /// The last word was a target.
    is_after_target: bool,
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
        while self.plain.done.is_empty() {
            if self.list.is_some() {
                self.read_list(cursor, rules, notes)?;
                continue;
            }
            let (before, labels) = (*cursor, self.labels);
            let syntax = if self.is_console { Syntax::Source } else { Syntax::Prose };
            match self.labels.next(cursor, syntax, rules)? {
                Found::Other(Token::End) => return self.end(cursor),
                Found::Operator(operator) => {
                    self.pairs().spoil(cursor.error_about(operator, Kind::Operator))
                }
                found if self.is_console => self.take_from_console(found, cursor, start, rules)?,
                found => {
                    if !self.is_in_comment && is_start(&found) {
                        expect_start(before, start)
                            .inspect_err(|_| (*cursor, self.labels) = (before, labels))?;
                    }
                    self.take_from_statement(found, cursor, start, rules, notes);
                }
            }
            if self.has_cases && self.commented.done.drain(..).any(|case| case.is_ok()) {
                notes.add_with(Remark::CommentedCase, || cursor.place_on(None));
            }
        }
        self.has_cases = true;
        Ok(self.plain.done.pop_front())
    }

    fn pairs(&mut self) -> &mut Pairs {
        if self.is_in_comment { &mut self.commented } else { &mut self.plain }
    }

    fn open_list(&mut self, closer: Option<char>, cursor: &mut Cursor<'_>) {
        self.list = Some((Words::inside(closer), Batch::default(), cursor.count_to(cursor.at)));
    }

    /// Reads the list that is open.
    fn read_list(
        &mut self,
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<()> {
        if let Some((words, batch, _)) = &mut self.list {
            words.read(cursor, rules, batch, notes)?;
        }
        if let Some((_, batch, line)) = self.list.take() {
            self.labels.close_list();
            let may_be_prose = self.is_typed && batch.indices.is_empty();
            self.pairs()
                .wait(Some(Waiting { deadends: batch.into_codes(), line, may_be_prose }), cursor);
        }
        Ok(())
    }

    fn end(&mut self, cursor: &Cursor<'_>) -> Step<Option<Outcome>> {
        self.plain.wait(None, cursor);
        if !self.has_cases && self.plain.done.is_empty() {
            self.commented.wait(None, cursor);
            self.plain = std::mem::take(&mut self.commented);
        }
        let next = self.plain.done.pop_front();
        self.has_cases |= next.is_some();
        if self.has_cases {
            Ok(next)
        } else {
            Err(cursor.place_on(Some(1)).error(Kind::NoCase, "").into())
        }
    }

    fn take_from_console(
        &mut self,
        found: Found<'_>,
        cursor: &mut Cursor<'_>,
        start: Code,
        rules: &Rules<'_>,
    ) -> Step<()> {
        match found {
            Found::List(list) => self.open_list(list.closer, cursor),
            Found::Other(Token::Open(closer)) => self.open_list(Some(closer), cursor),
            Found::Word { word, .. } if self.plain.waiting.is_some() => {
                self.plain.finish(word, start, cursor, rules)
            }
            Found::Word { word, .. } => {
                return Err(cursor.error_about(word.text, Kind::NoList).into());
            }
            _ => {}
        }
        Ok(())
    }

    /// Deadends are what is wanted here, so a target is in the other role.
    fn take_from_statement(
        &mut self,
        found: Found<'_>,
        cursor: &mut Cursor<'_>,
        start: Code,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) {
        let is_waiting = self.pairs().waiting.is_some();
        match found {
            Found::List(list) if list.label == Some(Name::Wanted) => {
                self.is_typed = list.is_after_word;
                self.open_list(list.closer, cursor);
            }
            Found::List(list) => {
                if list.label.is_none() && is_waiting && !is_short_number(*cursor) {
                    self.pairs().spoil(cursor.error(Kind::SecondList));
                } else if list.is_literal && list.label != Some(Name::Start) {
                    notes.add(Remark::SkippedCodes, cursor);
                }
                self.labels.skip_list(list);
            }
            Found::Word { word, label, is_first } => {
                let is_code = rules.parse(word.text).is_some();
                // As in `{target: 0}`, which `--pad` would make a code.
                let is_short = !word.opens_quote && word.text.len() < rules.wheels.min(3);
                let is_target = label == Some(Name::OtherRole)
                    && if is_waiting && is_first {
                        is_code || !is_short
                    } else {
                        is_code && !is_short
                    };
                if is_target {
                    self.pairs().finish(word, start, cursor, rules);
                } else if self.is_after_target && is_code && label.is_none() {
                    // As in a column of targets, of which only the first has deadends.
                    notes.add(Remark::SkippedCodes, cursor);
                }
                self.is_after_target = is_target;
            }
            Found::Other(Token::Comment) => self.is_in_comment = true,
            Found::Other(Token::LineEnd) => self.is_in_comment = false,
            _ => {}
        }
    }
}

fn is_start(found: &Found<'_>) -> bool {
    matches!(
        found,
        Found::List(ListStart { label: Some(Name::Start), .. })
            | Found::Word { label: Some(Name::Start), is_first: true, .. }
    )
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
