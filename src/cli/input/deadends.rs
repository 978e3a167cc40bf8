//! The deadends of one lock, and what their rows say beside the codes: a start, and the name of a set.

use super::batch::{Bad, Batch, Items, Span, Text};
use super::list::List;
use super::report::{Error, Kind, Place};
use super::rules::Rules;
use super::syntax::CellSyntax;
use super::whole;
use crate::Lock;
use crate::cli::shared::{SetName, add_deadends};

/// Puts a lock together from the batches of a list, and keeps nothing of their rows.
pub struct LockBuilder<'a> {
    lock: Lock,
    rules: Rules<'a>,
    syntax: CellSyntax,
    /// With a column of starts, the rows are those of a set: a cell may hold a list, or be blank.
    takes_any_cell: bool,
    start: Option<(u32, Place)>,
    /// The name of the set, and the cell that last held it.
    name: Option<(SetName, Vec<u8>)>,
    rows: u64,
    blank_row: Option<Place>,
}

/// A lock, and where its file gives its start, if it does.
pub struct BuiltLock {
    pub lock: Lock,
    pub own_start: Option<Place>,
}

impl<'a> LockBuilder<'a> {
    pub fn new(list: &List<'a>) -> LockBuilder<'a> {
        let rules = list.reader.rules;
        LockBuilder {
            lock: Lock::new(rules.code(rules.start)),
            rules,
            syntax: CellSyntax::of(&list.records),
            takes_any_cell: list.found.start || rules.start_column.is_some(),
            start: None,
            name: None,
            rows: 0,
            blank_row: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    /// Adds the rows of a batch. It fails with the error of the first one that has any.
    pub fn add(&mut self, batch: &Batch, mut text: Text<'_>) -> Result<(), Error> {
        self.rows += batch.count() as u64;
        let outcomes = [
            self.add_codes(batch, &text),
            batch.sets.iter().try_for_each(|&cell| self.add_name(cell, &mut text)),
            batch.starts.iter().try_for_each(|&cell| self.add_start(cell, &mut text)),
        ];
        let errors = outcomes.into_iter().filter_map(Result::err);
        errors.min_by_key(|error| error.place.line).map_or(Ok(()), Err)
    }

    /// The lock, once all of the `list` has been added.
    pub fn finish(mut self, list: &List<'_>) -> Result<BuiltLock, Error> {
        let start = self.start.take().or_else(|| list.start_of_object());
        // An export of no rows in JSON has no keys either.
        if let Some(name) = self.rules.start_column
            && !list.has_found_start_column()
            && (!self.is_empty() || list.has_names())
        {
            return Err(list.reader.stream.whole().error(Kind::NoSuchStartColumn, name));
        }
        if let Some((index, _)) = start {
            self.lock.set_start(self.rules.code(index)).expect("it has the lock's wheels");
        }
        Ok(BuiltLock { lock: self.lock, own_start: start.map(|(_, place)| place) })
    }

    fn add_codes(&mut self, batch: &Batch, text: &Text<'_>) -> Result<(), Error> {
        let mut row = 0;
        for bad in &batch.bad {
            add_deadends(&mut self.lock, &batch.indices[row..bad.at]);
            self.add_other_row(bad, text)?;
            row = bad.at + 1;
        }
        add_deadends(&mut self.lock, &batch.indices[row..]);
        match self.blank_row.take_if(|_| self.rows > 1) {
            Some(place) => Err(place.error(Kind::BlankRow, "")),
            None => Ok(()),
        }
    }

    /// Adds a row that has not one code: it may have none, or a list.
    fn add_other_row(&mut self, bad: &Bad, text: &Text<'_>) -> Result<(), Error> {
        if !self.takes_any_cell {
            return Err(bad.error.clone());
        }
        match whole::deadends_of_row(bad, text.bytes(), self.syntax, &self.rules)? {
            Some(deadends) => add_deadends(&mut self.lock, &deadends),
            None => _ = self.blank_row.get_or_insert_with(|| bad.error.place.clone()),
        }
        Ok(())
    }

    fn add_name(&mut self, cell: Span, text: &mut Text<'_>) -> Result<(), Error> {
        let written = cell.of(text.bytes());
        if written.is_empty() || self.name.as_ref().is_some_and(|(_, last)| last == written) {
            return Ok(());
        }
        match (self.syntax.name(written), &self.name) {
            (Some(name), Some((first, _))) if name != *first => {
                let kind = Kind::SecondSet(first.clone());
                return Err(text.place(cell.range().start).error(kind, name.as_bytes()));
            }
            (Some(name), _) => self.name = Some((name, written.to_vec())),
            (None, _) => {}
        }
        Ok(())
    }

    fn add_start(&mut self, cell: Span, text: &mut Text<'_>) -> Result<(), Error> {
        let written = cell.of(text.bytes());
        let mut place = || text.place(cell.range().start);
        let Some(start) = self.syntax.start(written, &self.rules, &mut place)? else {
            return Ok(());
        };
        match *self.start.get_or_insert_with(|| (start, place())) {
            (first, _) if first != start => Err(self.rules.second_start(first, start, place())),
            _ => Ok(()),
        }
    }
}
