//! The deadends of one lock, and what their rows say beside the codes: a start, and the name of a set.

use super::batch::{Bad, Batch, Items, Span, Text};
use super::list::List;
use super::report::{Error, Kind, Place};
use super::rules::Rules;
use super::syntax::CellSyntax;
use super::whole;
use crate::Lock;
use crate::cli::shared::{Group, SetName, add_deadends};

/// Puts a lock together from the batches of a list, and keeps nothing of their rows.
pub struct LockBuilder<'a> {
    lock: Lock,
    rules: Rules<'a>,
    syntax: CellSyntax,
    /// A row may have a list or be blank even if it names no set: beside a start, or as a lone object.
    takes_any_cell: bool,
    /// What its rows come to, but for their deadends.
    group: Group<Place>,
    /// Where the first of them gives the start.
    start_place: Option<Place>,
    /// The name of the set, and the cell that last held it.
    name: Option<(SetName, Vec<u8>)>,
    is_empty: bool,
    may_hold_start: Vec<String>,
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
            takes_any_cell: list.found_in_opening.start
                || rules.start_column.is_some()
                || list.is_whole_set,
            group: Group::default(),
            start_place: None,
            name: None,
            is_empty: true,
            may_hold_start: list.may_hold_start.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// Adds the rows of a batch. It fails with the error of the first one that has any.
    pub fn add(&mut self, batch: &Batch, mut text: Text<'_>) -> Result<(), Error> {
        self.is_empty &= batch.count() == 0;
        let outcomes = [
            batch.sets.iter().try_for_each(|&cell| self.add_name(cell, &mut text)),
            self.add_codes(batch, &text),
            batch.starts.iter().try_for_each(|&cell| self.add_start(cell, &mut text)),
        ];
        let errors = outcomes.into_iter().filter_map(Result::err);
        // A blank row is at fault only if the rows after it are of its set.
        let order = |error: &Error| (matches!(error.kind, Kind::BlankRow), error.place.line);
        let first = errors.min_by_key(order);
        first.map_or(Ok(()), |error| Err(error.suggest_start(|| self.may_hold_start.clone())))
    }

    /// The lock, once all of the `list` has been added.
    pub fn finish(mut self, list: &List<'_>) -> Result<BuiltLock, Error> {
        let start =
            self.group.start.zip(self.start_place.take()).or_else(|| list.start_of_object());
        // An export of no rows in JSON has no keys either.
        if let Some(name) = self.rules.start_column
            && !list.found().start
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
            self.add_rows(&batch.indices[row..bad.at])?;
            self.add_other_row(bad, batch, text)?;
            row = bad.at + 1;
        }
        self.add_rows(&batch.indices[row..])
    }

    /// Adds rows that have one code each.
    fn add_rows(&mut self, codes: &[u32]) -> Result<(), Error> {
        if codes.is_empty() {
            return Ok(());
        }
        add_deadends(&mut self.lock, codes);
        self.group.add_filled_row().map_err(Place::blank_row)
    }

    /// Adds a row that has not one code. Beside a set's name or a start, it may have a list or be blank, as
    /// in a file of sets.
    fn add_other_row(&mut self, bad: &Bad, batch: &Batch, text: &Text<'_>) -> Result<(), Error> {
        let names_a_set = batch.sets.get(bad.at).is_some_and(|cell| !cell.range().is_empty());
        if !names_a_set && !self.takes_any_cell {
            return Err(bad.error.clone());
        }
        let added = match whole::deadends_of_row(bad, text.bytes(), self.syntax, &self.rules)? {
            Some(deadends) => {
                add_deadends(&mut self.lock, &deadends);
                self.group.add_filled_row()
            }
            None => self.group.add_blank_row(bad.error.place.clone()),
        };
        added.map_err(Place::blank_row)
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
        self.start_place.get_or_insert_with(&mut place);
        self.group.add_start(start).map_err(|first| self.rules.second_start(first, start, place()))
    }
}
