//! Putting rows, which may come in any order, together into sets.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;

use prefetch_index::prefetch_index;

use super::NamedSet;
use super::parser::SetBatch;
use super::part::Part;
use crate::cli::input::batch::{Bad, Batch, Items, Span, Text};
use crate::cli::input::problem::Set;
use crate::cli::input::report::{Error, Kind, Notes, Place, Remark};
use crate::cli::input::rules::{Columns, Rules};
use crate::cli::input::syntax::CellSyntax;
use crate::cli::input::whole;
use crate::cli::shared::{ByCell, Group, NameIndex, SetName, run_len};

/// Rows in no order are looked up this many at a time.
const CHUNK: usize = 128;
/// Beyond two for each set, only so many spellings are cached, as every row may have a new one.
const SPARE_SPELLINGS: usize = 1 << 16;

/// The sets of a file, as far as it has been read. It has either whole sets or rows.
pub struct Groups<'a> {
    /// The sets that are complete. Those of rows are only once the file ends.
    pub ready: VecDeque<NamedSet>,
    pub notes: Notes,
    /// A column or key of starts has been found.
    pub has_starts: bool,
    /// An object or a code has come, so the file is no export of no rows.
    pub has_content: bool,

    rules: Rules<'a>,
    syntax: CellSyntax,
    /// Nothing else is kept of them, so that memory doesn't grow with their number.
    has_whole_sets: bool,
    /// The sets of the rows, in the order in which they first came.
    open: Vec<OpenSet>,
    /// Which of the names that the user gave every row has.
    found_in_rows: Columns,
    /// Where the rows go, for the spellings that have come.
    by_cell: ByCell<usize>,
    /// The names of the sets in `open`.
    names: NameIndex,
}

struct OpenSet {
    group: Group<Place>,
    place: Place,
}

impl<'a> Groups<'a> {
    /// `found` has the names in a header.
    pub fn new(rules: Rules<'a>, syntax: CellSyntax, found: Columns) -> Groups<'a> {
        Groups {
            ready: VecDeque::new(),
            notes: Notes::default(),
            has_starts: found.start,
            has_content: false,
            rules,
            syntax,
            has_whole_sets: false,
            open: Vec::new(),
            found_in_rows: found,
            by_cell: ByCell::default(),
            names: NameIndex::new(rules.matching),
        }
    }

    pub fn has_rows(&self) -> bool {
        !self.open.is_empty()
    }

    /// Adds rows of CSV.
    pub fn add_batch(&mut self, batch: &Batch, text: &mut Text<'_>) -> Result<(), Error> {
        let mut row = 0;
        for bad in &batch.bad {
            self.add_rows(batch, row..bad.at, text)?;
            self.add_other_row(batch, bad, text)?;
            row = bad.at + 1;
        }
        self.add_rows(batch, row..batch.count(), text)
    }

    /// Adds JSON objects, and lists on lines.
    pub fn add_objects(&mut self, batch: &SetBatch, text: &mut Text<'_>) -> Result<(), Error> {
        if let Some(found) = batch.found_in_rows {
            self.found_in_rows = self.found_in_rows.and(found);
            self.has_starts |= batch.has_starts;
            self.has_content = true;
        }
        let mut row = 0;
        for (rows_before, part) in &batch.parts {
            self.add_rows(&batch.rows, row..*rows_before, text)?;
            self.add_part(part, text.place(part.at))?;
            row = *rows_before;
        }
        self.add_rows(&batch.rows, row..batch.rows.count(), text)
    }

    /// Makes the open sets ready, once the whole file has been read.
    pub fn close(&mut self) {
        let open = mem::take(&mut self.open);
        self.ready.reserve(open.len());
        for (position, set) in open.into_iter().enumerate() {
            let name = self.names.names()[position].clone();
            self.make_ready(set, Some(name), self.found_in_rows);
        }
    }

    /// Adds `rows` that have one code each.
    fn add_rows(
        &mut self,
        batch: &Batch,
        mut rows: Range<usize>,
        text: &mut Text<'_>,
    ) -> Result<(), Error> {
        while !rows.is_empty() {
            rows.start += match run_len(&batch.sets[rows.clone()], text.bytes()) {
                1 => {
                    self.add_scattered(batch, rows.start..rows.end.min(rows.start + CHUNK), text)?
                }
                len => self.add_run(batch, rows.start..rows.start + len, text)?,
            };
        }
        Ok(())
    }

    /// Adds `rows` of one set, which need one look-up, and gives their number.
    fn add_run(
        &mut self,
        batch: &Batch,
        rows: Range<usize>,
        text: &mut Text<'_>,
    ) -> Result<usize, Error> {
        let position = self.position(batch.sets[rows.start], text)?;
        let set = &mut self.open[position];
        set.group.add_deadends(&batch.indices[rows.clone()]).map_err(blank_row)?;
        for &start in batch.starts.iter().take(rows.end).skip(rows.start) {
            set.add_start_cell(start, text, self.syntax, &self.rules)?;
        }
        Ok(rows.len())
    }

    /// Adds `rows` of any sets up to the first new name, and gives their number.
    ///
    /// With thousands of sets, each step would wait for memory. So it takes all the rows through one step
    /// before the next, and prefetches what that will need.
    fn add_scattered(
        &mut self,
        batch: &Batch,
        rows: Range<usize>,
        text: &mut Text<'_>,
    ) -> Result<usize, Error> {
        let positions = self.by_cell.get_many(&batch.sets[rows.clone()], text.bytes());
        if positions.is_empty() {
            return self.add_run(batch, rows.start..rows.start + 1, text);
        }
        for &&position in &positions {
            prefetch_index(&self.open, position);
        }
        for (row, &&position) in rows.zip(&positions) {
            let set = &mut self.open[position];
            set.group.add_deadends(&[batch.indices[row]]).map_err(blank_row)?;
            if let Some(&start) = batch.starts.get(row) {
                set.add_start_cell(start, text, self.syntax, &self.rules)?;
            }
        }
        Ok(positions.len())
    }

    /// Adds a row that has not one code: it may have none, or a list.
    fn add_other_row(
        &mut self,
        batch: &Batch,
        bad: &Bad,
        text: &mut Text<'_>,
    ) -> Result<(), Error> {
        let deadends = whole::deadends_of_row(bad, text.bytes(), self.syntax, &self.rules)?;
        let position = self.position(batch.sets[bad.at], text)?;
        let set = &mut self.open[position];
        set.add(deadends.as_deref(), || bad.error.place.clone())?;
        match batch.starts.get(bad.at) {
            Some(&start) => set.add_start_cell(start, text, self.syntax, &self.rules),
            None => Ok(()),
        }
    }

    fn add_part(&mut self, part: &Part, place: Place) -> Result<(), Error> {
        self.has_starts |= part.found.start;
        self.has_content |= !part.is_empty_list;
        if part.is_whole {
            return self.add_whole_set(part, place);
        }
        self.found_in_rows = self.found_in_rows.and(part.found);
        let position = self.position_of_name(part.name.clone(), place.clone())?;
        let set = &mut self.open[position];
        set.add(part.deadends.as_deref(), || place.clone())?;
        set.add_start(part.start, &self.rules, || place)
    }

    fn add_whole_set(&mut self, part: &Part, place: Place) -> Result<(), Error> {
        if self.has_rows() {
            return Err(place.error(Kind::WholeSetsAndRows, ""));
        }
        self.has_whole_sets = true;
        let group = Group {
            deadends: part.deadends.clone().unwrap_or_default(),
            start: part.start,
            blank_row: part.deadends.is_none().then(|| place.clone()),
        };
        self.make_ready(OpenSet { group, place }, part.name.clone(), part.found);
        Ok(())
    }

    /// Where in `open` the set is that a `cell` names.
    #[inline(always)]
    fn position(&mut self, cell: Span, text: &mut Text<'_>) -> Result<usize, Error> {
        match self.by_cell.get(cell, text.bytes()) {
            Some(&position) => Ok(position),
            None => self.position_of_new_spelling(cell, text),
        }
    }

    #[cold]
    fn position_of_new_spelling(
        &mut self,
        cell: Span,
        text: &mut Text<'_>,
    ) -> Result<usize, Error> {
        let name = self.syntax.name(cell.of(text.bytes()));
        let position = self.position_of_name(name, text.place(cell.range().start))?;
        if self.by_cell.count() < 2 * self.open.len() + SPARE_SPELLINGS {
            self.by_cell.insert(cell, text.bytes(), position);
        }
        Ok(position)
    }

    /// Where the set of the row at `place` is. It is opened if the name is new.
    fn position_of_name(&mut self, name: Option<SetName>, place: Place) -> Result<usize, Error> {
        if self.has_whole_sets {
            return Err(place.error(Kind::WholeSetsAndRows, ""));
        }
        let Some(name) = name else {
            return Err(place.error(Kind::NoSet, ""));
        };
        let position = self.names.add(name);
        let position =
            position.map_err(|doubt| place.clone().error(Kind::Name(doubt.into()), ""))?;
        if position == self.open.len() {
            self.open.push(OpenSet { group: Group::default(), place });
        }
        Ok(position)
    }

    fn make_ready(
        &mut self,
        OpenSet { group, place }: OpenSet,
        name: Option<SetName>,
        found: Columns,
    ) {
        if let Some(row) = group.blank_row {
            self.notes.add(Remark::EmptySet, || row);
        }
        let start = self.rules.code(group.start.unwrap_or(self.rules.start));
        let set = Set { start, deadends: group.deadends };
        self.ready.push_back(NamedSet { set, name, place, found });
    }
}

impl OpenSet {
    /// Adds the `deadends` of a row, which has none if it is blank.
    fn add(
        &mut self,
        deadends: Option<&[u32]>,
        place: impl FnOnce() -> Place,
    ) -> Result<(), Error> {
        match deadends {
            Some(deadends) => self.group.add_deadends(deadends).map_err(blank_row),
            None => self.group.add_blank_row(place()).map_err(blank_row),
        }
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

#[cold]
fn blank_row(place: Place) -> Error {
    place.error(Kind::BlankRow, "")
}
