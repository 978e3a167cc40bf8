//! Putting rows, which may come in any order, together into sets.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use super::NamedSet;
use super::parser::SetBatch;
use super::part::Part;
use super::partitions::Partitions;
use super::spellings::{AS_ABOVE, Spellings, UNKNOWN};
use crate::cli::input::batch::{Batch, Items, Span, Text};
use crate::cli::input::names_found::NamesFound;
use crate::cli::input::problem::Set;
use crate::cli::input::report::{Error, Kind, Notes, Place, Remark};
use crate::cli::input::rules::Rules;
use crate::cli::input::syntax::CellSyntax;
use crate::cli::input::whole;
use crate::cli::shared::{Group, NameIndex, SetName};

/// The sets of a file, as far as it has been read. It has either whole sets or rows.
pub struct Groups<'a> {
    /// The sets that are complete. Those of rows are only once the file ends.
    pub ready: VecDeque<NamedSet>,
    pub notes: Notes,
    /// A column or key of starts has been found.
    pub has_starts: bool,
    /// A set that is complete has had a start there.
    pub gives_a_start: bool,
    /// An object or a code has come, so the file is no export of no rows.
    pub has_content: bool,
    /// The sum of [`Batch::slow_records`].
    pub slow_records: usize,
    /// The names in a header for [`Error::suggest_start`].
    pub may_hold_start: Vec<String>,
    /// Only a set that has a deadend is cached, so its further rows need no check for a blank one.
    pub spellings: Arc<Spellings>,

    rules: Rules<'a>,
    syntax: CellSyntax,
    /// Nothing else is kept of them, so that memory doesn't grow with their number.
    has_whole_sets: bool,
    /// The sets of the rows, in the order in which they first came.
    open: Vec<OpenSet>,
    /// The further deadends of those sets, from rows whose spelling was cached.
    partitions: Partitions,
    /// The names that the rows are read by.
    found_in_rows: NamesFound,
    /// The names of the sets in `open`.
    names: NameIndex,
}

struct OpenSet {
    group: Group<Place>,
    place: Place,
}

impl<'a> Groups<'a> {
    /// `found` has the names in a header.
    pub fn new(rules: Rules<'a>, syntax: CellSyntax, found: NamesFound) -> Groups<'a> {
        Groups {
            ready: VecDeque::new(),
            notes: Notes::default(),
            has_starts: found.start,
            gives_a_start: false,
            has_content: false,
            slow_records: 0,
            may_hold_start: Vec::new(),
            spellings: Arc::default(),
            rules,
            syntax,
            has_whole_sets: false,
            open: Vec::new(),
            partitions: Partitions::default(),
            found_in_rows: found,
            names: NameIndex::new(rules.matching),
        }
    }

    pub fn has_rows(&self) -> bool {
        !self.open.is_empty()
    }

    /// Adds rows of CSV, whose sets were looked up at these `positions`.
    pub fn add_batch(
        &mut self,
        batch: &mut Batch,
        positions: &mut [u32],
        text: &mut Text<'_>,
    ) -> Result<(), Error> {
        self.slow_records += batch.slow_records;
        // The rows that have not one code, in order.
        let read = |bad| whole::deadends_of_row(bad, text.bytes(), self.syntax, &self.rules);
        let mut others = Vec::from_iter(batch.bad.iter().map(|bad| (bad.at, read(bad))));
        others.extend(batch.lists.drain(..).map(|(at, codes)| (at, Ok(Some(codes)))));
        others.sort_by_key(|&(at, _)| at);

        let mut row = 0;
        for (at, deadends) in others {
            self.add_rows(batch, row..at, positions, text)?;
            let deadends =
                deadends.map_err(|error| error.suggest_start(|| self.may_hold_start.clone()))?;
            self.add_other_row(batch, at, deadends, text)?;
            row = at + 1;
        }
        self.add_rows(batch, row..batch.count(), positions, text)
    }

    /// [`Groups::add_batch`] for JSON objects, and lists on lines.
    pub fn add_objects(
        &mut self,
        batch: &mut SetBatch,
        positions: &mut [u32],
        text: &mut Text<'_>,
    ) -> Result<(), Error> {
        self.found_in_rows = self.found_in_rows | batch.found_in_rows;
        self.has_starts |= batch.found_in_rows.start;
        self.slow_records += batch.rows.slow_records;
        self.has_content |= batch.rows.count() > 0;
        let mut row = 0;
        for (rows_before, part) in batch.parts.drain(..) {
            self.add_rows(&batch.rows, row..rows_before, positions, text)?;
            self.add_part(text.place(part.at), part)?;
            row = rows_before;
        }
        self.add_rows(&batch.rows, row..batch.rows.count(), positions, text)
    }

    /// Makes the open sets ready, once the whole file has been read.
    pub fn close(&mut self) {
        if self.has_rows() {
            self.partitions.drain_into(&mut self.open, |set| &mut set.group.deadends);
            let sets = mem::take(&mut self.open).into_iter().zip(self.names.names().to_vec());
            // This uses the memory of `open` again.
            self.ready = sets
                .map(|(set, name)| self.complete(set, Some(name), self.found_in_rows))
                .collect();
        }
    }

    /// All the sets that rows have made, with the index of their names.
    pub fn take_sets_of_rows(&mut self) -> (NameIndex, Vec<NamedSet>) {
        let names = mem::replace(&mut self.names, NameIndex::new(self.rules.matching));
        let sets = if self.has_whole_sets { VecDeque::new() } else { mem::take(&mut self.ready) };
        (names, sets.into())
    }

    /// Adds `rows` that have one code each. The `positions` are those of the whole batch.
    fn add_rows(
        &mut self,
        batch: &Batch,
        mut rows: Range<usize>,
        positions: &mut [u32],
        text: &mut Text<'_>,
    ) -> Result<(), Error> {
        while !rows.is_empty() {
            let ahead = &mut positions[rows.clone()];
            let deadends = &batch.indices[rows.clone()];
            let mut len = ahead.iter().take_while(|&&position| position < UNKNOWN).count();
            if len > 0 {
                self.partitions.add(&ahead[..len], deadends, self.open.len());
            } else {
                len = 1 + ahead[1..].iter().take_while(|&&position| position == AS_ABOVE).count();
                let position =
                    self.add_to_uncached(batch.sets[rows.start], &deadends[..len], text)?;
                ahead[..len].fill(position);
            }
            // In JSON, the starts end with the last row that has one.
            for (&start, &position) in batch.starts.iter().skip(rows.start).zip(&ahead[..len]) {
                self.open[position as usize].add_start_cell(
                    start,
                    text,
                    self.syntax,
                    &self.rules,
                )?;
            }
            rows.start += len;
        }
        Ok(())
    }

    /// Adds `deadends` to the set that a `cell` names, and gives its position.
    fn add_to_uncached(
        &mut self,
        cell: Span,
        deadends: &[u32],
        text: &mut Text<'_>,
    ) -> Result<u32, Error> {
        let known = self.open.len();
        // The spelling may have been cached since it was looked up.
        if let (Some(position), [_]) = (self.spellings.get(cell, text.bytes()), deadends) {
            self.partitions.add(&[position], deadends, known);
            return Ok(position);
        }
        let position = self.position_of_cell(cell, text)?;
        self.open[position].group.add_deadends(deadends).map_err(Place::blank_row)?;
        // A new set whose rows stand together is unlikely to come again.
        if position < known || deadends.len() == 1 {
            self.spellings.insert(cell, text.bytes(), position as u32, known);
        }
        Ok(position as u32)
    }

    /// Adds a `row` that has not one code: it may be blank, or have a list.
    fn add_other_row(
        &mut self,
        batch: &Batch,
        row: usize,
        deadends: Option<Vec<u32>>,
        text: &mut Text<'_>,
    ) -> Result<(), Error> {
        let cell = batch.sets[row];
        let position = self.position_of_cell(cell, text)?;
        let set = &mut self.open[position];
        set.add(deadends, || text.place(cell.range().start))?;
        match batch.starts.get(row) {
            Some(&start) => set.add_start_cell(start, text, self.syntax, &self.rules),
            None => Ok(()),
        }
    }

    fn add_part(&mut self, place: Place, part: Part) -> Result<(), Error> {
        self.has_starts |= part.found.start;
        self.has_content |= !part.is_empty_list;
        if part.is_whole {
            return self.add_whole_set(place, part);
        }
        self.found_in_rows = self.found_in_rows | part.found;
        let position = self.position_of_name(part.name, place.clone())?;
        let set = &mut self.open[position];
        set.add(part.deadends, || place.clone())?;
        set.add_start(part.start, &self.rules, || place)
    }

    fn add_whole_set(&mut self, place: Place, part: Part) -> Result<(), Error> {
        if self.has_rows() {
            return Err(place.error(Kind::WholeSetsAndRows, ""));
        }
        self.has_whole_sets = true;
        let mut set = OpenSet { group: Group::default(), place: place.clone() };
        set.add(part.deadends, || place)?;
        set.group.start = part.start;
        let set = self.complete(set, part.name, part.found);
        self.ready.push_back(set);
        Ok(())
    }

    /// Where in `open` the set is that a `cell` names.
    fn position_of_cell(&mut self, cell: Span, text: &mut Text<'_>) -> Result<usize, Error> {
        let name = self.syntax.name(cell.of(text.bytes()));
        self.position_of_name(name, text.place(cell.range().start))
    }

    /// Where the set of the row at `place` is. It is opened if the name is new.
    fn position_of_name(&mut self, name: Option<SetName>, place: Place) -> Result<usize, Error> {
        if self.has_whole_sets {
            return Err(place.error(Kind::WholeSetsAndRows, ""));
        }
        let Some(name) = name else {
            return Err(place.error(Kind::NoSet, ""));
        };
        let position = match self.names.add(name) {
            Ok(position) => position,
            Err(doubt) => return Err(place.error(Kind::Name(doubt.into()), "")),
        };
        if position == self.open.len() {
            self.open.push(OpenSet { group: Group::default(), place });
        }
        Ok(position)
    }

    fn complete(
        &mut self,
        OpenSet { group, place }: OpenSet,
        name: Option<SetName>,
        found: NamesFound,
    ) -> NamedSet {
        if let Some(row) = group.blank_row {
            self.notes.add(Remark::EmptySet, || row);
        }
        self.gives_a_start |= group.start.is_some();
        let start = self.rules.code(group.start.unwrap_or(self.rules.start));
        let set = Set { start, deadends: group.deadends };
        NamedSet { set, name, place, found }
    }
}

impl OpenSet {
    /// Adds the `deadends` of a row, which has none if it is blank.
    fn add(
        &mut self,
        deadends: Option<Vec<u32>>,
        place: impl FnOnce() -> Place,
    ) -> Result<(), Error> {
        let added = match deadends {
            // Fast path: the set's first row is usually its only one.
            Some(deadends) if self.group.deadends.is_empty() => {
                self.group.deadends = deadends;
                self.group.add_filled_row()
            }
            Some(deadends) => self.group.add_deadends(&deadends),
            None => self.group.add_blank_row(place()),
        };
        added.map_err(Place::blank_row)
    }

    #[inline]
    fn add_start_cell(
        &mut self,
        cell: Span,
        text: &mut Text<'_>,
        syntax: CellSyntax,
        rules: &Rules<'_>,
    ) -> Result<(), Error> {
        let written = cell.of(text.bytes());
        let mut place = || text.place(cell.range().start);
        let start = syntax.start(written, rules, &mut place)?;
        self.add_start(start, rules, place)
    }

    #[inline]
    fn add_start(
        &mut self,
        start: Option<u32>,
        rules: &Rules<'_>,
        place: impl FnOnce() -> Place,
    ) -> Result<(), Error> {
        let Some(start) = start else {
            return Ok(());
        };
        self.group.add_start(start).map_err(|first| rules.second_start(first, start, place()))
    }
}
