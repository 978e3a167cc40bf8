//! A list of codes, streamed in constant memory.

use anyhow::Result;

use super::input::Input;
use super::lane::{Lane, Run};
use super::mistake::Mistake;
use super::opening::{self, Form, Opening};
use super::rules::{Origin, Rules};
use super::tokens::{Mode, Token};
use crate::cli::console;
use crate::code::Code;
use crate::lock::Lock;

pub struct List<'a, 'input> {
    input: &'a mut Input<'input>,
    rules: Rules<'a>,
    opening: Opening,
    lane: Lane,
}

impl<'a, 'input> List<'a, 'input> {
    /// Reads up to the first code.
    pub fn new(input: &'a mut Input<'input>, rules: Rules<'a>) -> Result<Self> {
        let opening = opening::read(input, &rules)?;
        Ok(List {
            input,
            rules,
            opening,
            lane: Lane::default(),
        })
    }

    /// The list whose opening bracket has just been read. Nothing after `closer` is consumed.
    pub(super) fn inside(input: &'a mut Input<'input>, closer: char, rules: Rules<'a>) -> Self {
        let form = Form::Bracketed {
            closer,
            surroundings: None,
        };
        let opening = Opening {
            form,
            titles: None,
            used_column: false,
            may_be_header: false,
        };
        List {
            input,
            rules,
            opening,
            lane: Lane::default(),
        }
    }

    /// Tells the user of any titles that were skipped.
    pub fn note_titles(&self) {
        if let Some(titles) = &self.opening.titles {
            console::note(titles);
        }
    }

    /// The next word, as a code or a mistake. Don't call it again once it has given `None`.
    pub fn next_code(&mut self) -> Result<Option<Result<Code, Mistake>>> {
        let (closer, surroundings) = match &mut self.opening.form {
            Form::Bare => (None, None),
            Form::Bracketed {
                closer,
                surroundings,
            } => (Some(*closer), surroundings.as_mut()),
            Form::Columns(columns) => return columns.next(self.input, &self.rules),
        };
        match (self.input.solid_token(Mode::Codes { closer })?, closer) {
            (Token::Word(word), _) => {
                let mut code = self.rules.code(self.input, word);
                match &mut code {
                    Ok(_) => self.lane.saw_code(word, self.input.place),
                    Err(mistake) => {
                        self.lane = Lane::default();
                        if std::mem::take(&mut self.opening.may_be_header) {
                            mistake.advise("if this is a header row, pick a column with --column");
                        }
                    }
                }
                return Ok(Some(code));
            }
            (Token::End, Some(closer)) => {
                let complaint = format!("the list is cut short: it has no closing {closer}");
                return Err(self.input.mistake(complaint).into());
            }
            _ => {}
        }
        if let Some(surroundings) = surroundings {
            surroundings.read_to_end(self.input, &self.rules)?;
        }
        Ok(None)
    }

    /// Many of the codes that [`List::next_code`] would give next, if they can be had quickly.
    #[inline]
    pub fn fast_lane(&mut self) -> Option<Run<'_>> {
        self.lane.run(self.input, self.rules.wheels)
    }

    /// Makes deadends of the codes, up to the end of the list or its next mistake.
    pub(super) fn add_to(&mut self, lock: &mut Lock) -> Result<Result<(), Mistake>> {
        while let Some(code) = self.next_code()? {
            match code {
                Ok(code) => lock.add_deadend(code)?,
                Err(mistake) => return Ok(Err(mistake)),
            }
            if let Some(run) = self.fast_lane() {
                run.codes().try_for_each(|code| lock.add_deadend(code))?;
            }
        }
        Ok(Ok(()))
    }
}

/// The lock whose deadends are all of `input`, and whether `--column` picked them.
pub fn read_deadends(input: &mut Input<'_>, rules: Rules<'_>, start: Code) -> Result<(Lock, bool)> {
    let mut lock = Lock::new(start);
    let mut list = List::new(input, rules)?;
    list.add_to(&mut lock)??;
    list.note_titles();

    let Opening {
        form, used_column, ..
    } = list.opening;
    let says_so = rules.origin == Origin::Argument || matches!(form, Form::Bracketed { .. });
    if lock.deadend_count() == 0 && !says_so {
        console::note(format_args!(
            "{} holds no codes, so there are no deadends",
            input.name()
        ));
    }
    Ok((lock, used_column))
}
