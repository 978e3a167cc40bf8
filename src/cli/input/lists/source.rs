//! A list among other text, as in source code or JSON: which of the lists there is meant, and
//! whether anything around it looks like a code that would be lost.

use super::Parser;
use super::batch::{Batch, Layout};
use super::form::Form;
use super::words::Words;
use crate::cli::input::cursor::{Cursor, Step, Stop};
use crate::cli::input::error::Kind;
use crate::cli::input::labels::{Found, Labels, ListStart};
use crate::cli::input::note::{Notes, Remark};
use crate::cli::input::rules::{Name, Origin, Role, Rules};
use crate::cli::input::tokens::{Syntax, Token, Word};

pub struct Source {
    labels: Labels,
    /// The label of the list that is meant.
    name: Name,
    is_bare: bool,
    stage: Stage,
}

enum Stage {
    /// This many other lists come first.
    Before(usize),
    Inside(Words),
    After,
}

/// Picks the list with the best label, if there is any list. If the window `is_full`, it picks among
/// the lists in that.
pub fn recognise(mut cursor: Cursor<'_>, is_full: bool, rules: &Rules<'_>) -> Step<Option<Form>> {
    let (mut labels, mut lists, mut best) =
        (Labels::default(), 0, None::<(Name, usize, ListStart, Cursor<'_>)>);
    let mut has_words = false;
    loop {
        match labels.next(&mut cursor, Syntax::Source, rules) {
            Ok(Found::List(list)) => {
                let name = list.label.unwrap_or(Name::Unknown);
                if best.is_none_or(|(best, ..)| name < best) {
                    best = Some((name, lists, list, cursor));
                }
                // Nothing can be better, or the list is all there is, and a script may be waiting.
                let is_best =
                    name == Name::Column || name == Name::Wanted && rules.column.is_none();
                if is_best || !has_words && (list.is_literal || rules.origin != Origin::File) {
                    break;
                }
                labels.skip_list(list);
                lists += 1;
            }
            Ok(Found::Word { .. }) => has_words = true,
            Ok(Found::Other(Token::End)) => break,
            Ok(_) => {}
            Err(Stop::More) if is_full => break,
            Err(stop) => return Err(stop),
        }
    }
    let Some((name, before, list, cursor)) = best else {
        return Ok(None);
    };
    if (name, rules.role) == (Name::OtherRole, Role::Targets) {
        return Err(cursor.error(Kind::DeadendsAsTargets).into());
    }
    let source = Source {
        labels: Labels::default(),
        name,
        is_bare: list.closer.is_none(),
        stage: Stage::Before(before),
    };
    let mut form = Form::named(Parser::Source(source), Layout::Codes, name, &cursor);
    if list.is_in_prose() {
        form.notes.add(Remark::ListInProse, &cursor);
    }
    Ok(Some(form))
}

impl Source {
    /// The bare list on the lines below a label.
    pub fn below_label(name: Name) -> Source {
        Source {
            labels: Labels::default(),
            name,
            is_bare: true,
            stage: Stage::Inside(Words::inside(None)),
        }
    }

    pub fn is_bare(&self) -> bool {
        self.is_bare
    }

    /// Adds the list to `batch`, and reads all the text around it.
    pub fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
        batch: &mut Batch,
        notes: &mut Notes,
    ) -> Step<()> {
        loop {
            if let Stage::Inside(words) = &mut self.stage {
                words.read(cursor, rules, batch, notes)?;
                self.labels.close_list();
                self.stage = Stage::After;
            }
            let is_outermost = self.labels.depth == 0 && !self.labels.is_in_string;
            let is_after = matches!(self.stage, Stage::After);
            let skips_codes = match self.labels.next(cursor, Syntax::Source, rules)? {
                Found::List(list) => self.meet_list(list, cursor)?,
                Found::Word { word, label, is_first } => {
                    self.meet_word(word, label, is_first, cursor, rules)?
                }
                Found::Operator(operator) => {
                    return Err(cursor.error_about(operator, Kind::Operator).into());
                }
                // Perhaps the list's true end, with quoted codes before it that would be lost.
                Found::Other(Token::Close(']')) if is_outermost && is_after => {
                    return Err(cursor.error(Kind::Unopened).into());
                }
                Found::Other(Token::Mark(_))
                    if self
                        .labels
                        .label()
                        .is_some_and(|name| name <= Name::Wanted && name < self.name) =>
                {
                    notes.add(Remark::LabelWithoutList, cursor);
                    false
                }
                Found::Other(Token::End) => return Ok(()),
                Found::Other(_) => false,
            };
            if skips_codes {
                notes.add(Remark::SkippedCodes, cursor);
            }
        }
    }

    /// Enters the list if it is the one, and tells whether it skips it instead.
    fn meet_list(&mut self, list: ListStart, cursor: &Cursor<'_>) -> Step<bool> {
        match &mut self.stage {
            Stage::Before(0) => {
                self.stage = Stage::Inside(Words::inside(list.closer));
                return Ok(false);
            }
            Stage::Before(others) => *others -= 1,
            _ => {}
        }
        let name = list.label.or(list.is_in_prose().then_some(Name::Unknown));
        if name.is_none_or(|name| name <= self.name) {
            return Err(cursor.error(Kind::SecondList).into());
        }
        self.labels.skip_list(list);
        Ok(true)
    }

    /// Fails for a word that may belong in the list, and tells whether it is worth a note.
    fn meet_word(
        &self,
        word: Word<'_>,
        label: Option<Name>,
        is_first: bool,
        cursor: &Cursor<'_>,
        rules: &Rules<'_>,
    ) -> Step<bool> {
        let is_code = rules.parse(word.text).is_some();
        let is_quoted = self.labels.is_in_string || word.opens_quote || word.closes_quote;
        let is_after = matches!(self.stage, Stage::After);
        match label {
            Some(name) if name <= Name::Codes => Ok(word.is_code_like() && word.text.len() > 2),
            Some(Name::Unknown) => Ok(is_code && (self.is_bare || !is_first && !is_quoted)),
            Some(_) => Ok(false),
            None if is_quoted && !(self.is_bare && is_code && is_after) => Ok(is_code),
            // Before the list, a short number is a length or the number of an example.
            None if !is_after && word.text.len() < rules.wheels.min(3) => Ok(is_code),
            None if word.is_code_like() => {
                Err(cursor.error_about(word.text, Kind::OutsideList).into())
            }
            None => Ok(false),
        }
    }
}
