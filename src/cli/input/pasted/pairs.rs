//! Pairing each list of deadends with the target that follows it.

use std::collections::VecDeque;

use crate::cli::input::batch::{Batch, Items, Sink};
use crate::cli::input::problem::{Case, Outcome, Set};
use crate::cli::input::report::{Error, Kind, Notes};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step, Word};
use crate::cli::input::words::WordParser;

/// A list of deadends whose end has not come yet.
pub struct OpenList {
    words: WordParser,
    codes: Batch,
    line: Option<u64>,
    /// It follows a type, as in `new String[]{`.
    is_typed: bool,
}

/// A list of deadends that has been read.
pub struct Deadends {
    codes: Result<Vec<u32>, Error>,
    line: Option<u64>,
    /// It needs no target, as it may be only a declaration such as `deadends := []string{}`.
    may_be_declaration: bool,
}

impl Deadends {
    /// The most that can stand between these and a target on `line`.
    fn gap_to(&self, line: Option<u64>) -> Gap {
        match line.unwrap_or(0) - self.line.unwrap_or(0) {
            0 => Gap::None,
            1 => Gap::LineEnd,
            _ => Gap::BlankLine,
        }
    }
}

impl OpenList {
    /// The list that begins at the cursor.
    pub fn new(words: WordParser, is_typed: bool, cursor: &mut Cursor<'_>) -> OpenList {
        OpenList {
            words,
            codes: Batch::keeping_errors(1),
            line: cursor.count_to(cursor.at),
            is_typed,
        }
    }

    /// Reads to the end of the list.
    pub fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<Deadends> {
        self.words.read(cursor, &mut Sink { rules, batch: &mut self.codes, notes })?;
        let may_be_declaration = self.is_typed && self.codes.indices.is_empty();
        let codes = std::mem::take(&mut self.codes).into_codes();
        Ok(Deadends { codes, line: self.line, may_be_declaration })
    }
}

/// Takes deadends and targets in the order of the text, and makes cases of them.
///
/// A target with no deadends before it is a *stray*. Its case may have lost them, or they may come
/// next. So the next deadends go with the target after them only if they stand closer to that one:
///
/// ```text
/// target = 0001                          a stray
/// deadends = [0201]
/// target = 0002                          in doubt, and so the next stray
/// deadends = [0101], target = 0003       a case
/// ```
#[derive(Default)]
pub struct Pairs {
    /// Deadends that have no target yet.
    waiting: Option<Deadends>,
    /// The stray that came last, or just before the deadends that wait.
    stray: Option<Stray>,
    pub done: VecDeque<Outcome>,
}

#[derive(Clone, Copy)]
struct Stray {
    /// What has come between it and the next deadends.
    gap: Gap,
    /// It has had its error. One that may be only prose has not.
    is_reported: bool,
}

/// What stands between two parts of a case, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    LineEnd,
    BlankLine,
}

impl Pairs {
    pub fn awaits_target(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn add_deadends(&mut self, deadends: Deadends, cursor: &Cursor<'_>) {
        self.give_up_waiting(cursor);
        self.waiting = Some(deadends);
    }

    pub fn add_target(&mut self, target: Word<'_>, cursor: &mut Cursor<'_>, rules: &Rules<'_>) {
        let line = cursor.count_to(cursor.at);
        let deadends = match (self.waiting.take(), self.stray.take()) {
            (None, _) => return self.add_stray(cursor.error(Kind::NoDeadends)),
            (Some(waiting), Some(stray)) if waiting.gap_to(line) >= stray.gap => {
                return self.add_stray(cursor.error(Kind::TargetInDoubt));
            }
            (Some(waiting), _) => waiting.codes,
        };
        self.done.push_back(deadends.and_then(|deadends| {
            let target =
                rules.read(target).map_err(|kind| cursor.error_about(target.text, kind))?;
            let start = rules.code(rules.start);
            Ok(Case { set: Set { start, deadends }, target: rules.code(target) })
        }));
    }

    /// Takes a labelled value that is too unlike a code to be a target of its own, such as
    /// `target = "02x2"`. It is prose, unless deadends follow in the same paragraph.
    pub fn add_possible_target(&mut self) {
        if self.waiting.is_none() && self.stray.is_none() {
            self.stray = Some(Stray { gap: Gap::None, is_reported: false });
        }
    }

    /// Takes the end of a line.
    pub fn add_gap(&mut self, gap: Gap) {
        match &mut self.stray {
            _ if self.waiting.is_some() => {}
            Some(stray) if stray.is_reported || gap == Gap::LineEnd => {
                stray.gap = stray.gap.max(gap)
            }
            _ => self.stray = None,
        }
    }

    fn add_stray(&mut self, error: Error) {
        self.done.push_back(Err(error));
        self.stray = Some(Stray { gap: Gap::None, is_reported: true });
    }

    /// Makes `error` the outcome of the deadends that wait, unless they have an error already.
    pub fn spoil(&mut self, error: Error) {
        if let Some(waiting) = &mut self.waiting
            && waiting.codes.is_ok()
        {
            waiting.codes = Err(error);
        }
    }

    /// Says that no target will come for the deadends that wait.
    pub fn give_up_waiting(&mut self, cursor: &Cursor<'_>) {
        let Some(waiting) = self.waiting.take() else { return };
        // If they are a stray's own, their case has had its one error.
        let is_reported = self.stray.take().is_some_and(|stray| stray.is_reported);
        if !is_reported && !waiting.may_be_declaration {
            let no_target = || cursor.place_on(waiting.line).error(Kind::NoTarget, "");
            self.done.push_back(Err(waiting.codes.err().unwrap_or_else(no_target)));
        }
    }
}

/// The error for a text that has ended without a single case.
pub fn no_case(cursor: &Cursor<'_>) -> Error {
    cursor.place_on(Some(1)).error(Kind::NoCase, "")
}
