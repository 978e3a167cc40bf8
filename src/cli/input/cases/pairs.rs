//! Pairing each list of deadends with the target that follows it.

use std::collections::VecDeque;

use super::{Case, Outcome};
use crate::Code;
use crate::cli::input::cursor::Cursor;
use crate::cli::input::error::{Error, Kind};
use crate::cli::input::rules::Rules;
use crate::cli::input::set::Set;
use crate::cli::input::tokens::Word;

#[derive(Default)]
pub struct Pairs {
    pub waiting: Option<Waiting>,
    pub done: VecDeque<Outcome>,
}

/// Deadends that have no target yet.
pub struct Waiting {
    pub deadends: Result<Vec<u32>, Error>,
    pub line: Option<u64>,
    /// Without a target they are only a declaration, such as `deadends := []string{}`.
    pub may_be_prose: bool,
}

impl Pairs {
    /// Takes the next deadends, if there are any. Those that were waiting have no target.
    pub fn wait(&mut self, next: Option<Waiting>, cursor: &Cursor<'_>) {
        if let Some(Waiting { deadends, line, may_be_prose: false }) =
            std::mem::replace(&mut self.waiting, next)
        {
            self.done.push_back(deadends.and(Err(cursor.place_on(line).error(Kind::NoTarget, ""))));
        }
    }

    /// Makes `error` the outcome of the deadends that wait, unless they have one.
    pub fn spoil(&mut self, error: Error) {
        if let Some(Waiting { deadends: deadends @ Ok(_), .. }) = &mut self.waiting {
            *deadends = Err(error);
        }
    }

    pub fn finish(
        &mut self,
        target: Word<'_>,
        start: Code,
        cursor: &Cursor<'_>,
        rules: &Rules<'_>,
    ) {
        let deadends = self
            .waiting
            .take()
            .map_or_else(|| Err(cursor.error(Kind::NoDeadends)), |waiting| waiting.deadends);
        self.done.push_back(deadends.and_then(|deadends| {
            let target =
                rules.read(target).map_err(|kind| cursor.error_about(target.text, kind))?;
            Ok(Case { set: Set { start, deadends }, target: rules.code(target) })
        }));
    }
}
