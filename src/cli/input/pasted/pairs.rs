//! Pairing each list of deadends with the target that follows it.

use std::collections::VecDeque;

use crate::Code;
use crate::cli::input::batch::{Batch, Sink};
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

impl OpenList {
    /// The list that begins at the cursor.
    pub fn new(words: WordParser, is_typed: bool, cursor: &mut Cursor<'_>) -> OpenList {
        OpenList { words, codes: Batch::default(), line: cursor.count_to(cursor.at), is_typed }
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
#[derive(Default)]
pub struct Pairs {
    /// Deadends that have no target yet.
    waiting: Option<Deadends>,
    pub done: VecDeque<Outcome>,
}

impl Pairs {
    pub fn awaits_target(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn add_deadends(&mut self, deadends: Deadends, cursor: &Cursor<'_>) {
        self.give_up_waiting(cursor);
        self.waiting = Some(deadends);
    }

    pub fn add_target(
        &mut self,
        target: Word<'_>,
        start: Code,
        cursor: &Cursor<'_>,
        rules: &Rules<'_>,
    ) {
        let deadends = match self.waiting.take() {
            Some(waiting) => waiting.codes,
            None => Err(cursor.error(Kind::NoDeadends)),
        };
        self.done.push_back(deadends.and_then(|deadends| {
            let target =
                rules.read(target).map_err(|kind| cursor.error_about(target.text, kind))?;
            Ok(Case { set: Set { start, deadends }, target: rules.code(target) })
        }));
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
        if let Some(waiting) = self.waiting.take()
            && !waiting.may_be_declaration
        {
            let no_target = || cursor.place_on(waiting.line).error(Kind::NoTarget, "");
            self.done.push_back(Err(waiting.codes.err().unwrap_or_else(no_target)));
        }
    }
}

/// The error for a text that has ended without a single case.
pub fn no_case(cursor: &Cursor<'_>) -> Error {
    cursor.place_on(Some(1)).error(Kind::NoCase, "")
}
