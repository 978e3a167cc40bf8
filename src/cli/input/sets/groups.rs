//! Putting rows, which may come in any order, together into sets.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;

use foldhash::HashMap;

use super::NamedSet;
use super::parser::SetBatch;
use super::part::Part;
use super::syntax::CellSyntax;
use crate::Code;
use crate::cli::input::batch::{Bad, Batch, Items, Span, Text};
use crate::cli::input::problem::Set;
use crate::cli::input::report::{Error, Kind, Notes, Place, Remark};
use crate::cli::input::rules::{Columns, Rules};
use crate::cli::shared::{ByCell, Group, NameIndex, SetName, run_len};

/// Beyond two for each set, only so many spellings are cached, as every row may have a new one.
const SPARE_SPELLINGS: usize = 1 << 16;

/// The sets of a file, as far as it has been read.
pub struct Groups<'a> {
    /// The sets that are complete. Once a row has come, no more are until the file ends.
    pub ready: VecDeque<NamedSet>,
    pub notes: Notes,
    /// The name of `--start-column` has been found.
    pub has_starts: bool,
    /// An object or a code has come, so the file is no export of no rows.
    pub has_content: bool,

    rules: Rules<'a>,
    syntax: CellSyntax,
    /// For the sets that have none of their own.
    default_start: Code,
    /// The sets that may yet get rows, in the order in which they first came.
    open: Vec<OpenSet>,
    /// Which of the names that the user gave every row has.
    found_in_rows: Columns,
    /// Where in `open` the rows of each name go. A set that came as a whole takes none.
    by_name: HashMap<SetName, Option<usize>>,
    /// Where the rows go, for the spellings that have come.
    by_cell: ByCell<usize>,
    /// The names that rows have given.
    names: NameIndex,
}

struct OpenSet {
    group: Group<Place>,
    name: Option<SetName>,
    place: Place,
    /// Which of the names that the user gave it has, if it came as a whole.
    found: Option<Columns>,
}

impl<'a> Groups<'a> {
    /// `found` has the names in a header.
    pub fn new(
        rules: Rules<'a>,
        syntax: CellSyntax,
        default_start: Code,
        found: Columns,
    ) -> Groups<'a> {
        Groups {
            ready: VecDeque::new(),
            notes: Notes::default(),
            has_starts: found.start_column,
            has_content: false,
            rules,
            syntax,
            default_start,
            open: Vec::new(),
            found_in_rows: found,
            by_name: HashMap::default(),
            by_cell: ByCell::default(),
            names: NameIndex::new(rules.matching),
        }
    }

    /// Opens the one set that takes every row, in a file that names none.
    pub fn open_only_set(&mut self, place: Place) {
        self.open(None, place, None);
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
        open.into_iter().for_each(|set| self.make_ready(set));
    }

    /// Adds `rows` that have one code each.
    fn add_rows(
        &mut self,
        batch: &Batch,
        mut rows: Range<usize>,
        text: &mut Text<'_>,
    ) -> Result<(), Error> {
        while !rows.is_empty() {
            // The rows of a set usually stand together, and then need one look-up.
            let len = match self.rules.reads_sets {
                true => run_len(&batch.sets[rows.clone()], text.bytes()),
                false => rows.len(),
            };
            let run = rows.start..rows.start + len;
            rows.start = run.end;
            let position = self.position(batch, run.start, text)?;
            self.open[position]
                .group
                .add_deadends(&batch.indices[run.clone()])
                .map_err(blank_row)?;
            for &start in batch.starts.iter().take(run.end).skip(run.start) {
                self.add_start(position, start, text)?;
            }
        }
        Ok(())
    }

    /// Adds a row that has not one code: it may have none, or a list.
    fn add_other_row(
        &mut self,
        batch: &Batch,
        bad: &Bad,
        text: &mut Text<'_>,
    ) -> Result<(), Error> {
        let Some(cell) = bad.cell else {
            return Err(bad.error.clone());
        };
        let place = || bad.error.place.clone();
        let position = self.position(batch, bad.at, text)?;
        let deadends = self.syntax.deadends(cell.of(text.bytes()), &self.rules, place);
        let added =
            deadends.and_then(|deadends| self.open[position].add(deadends.as_deref(), place));
        added.map_err(|error| match bad.error.kind {
            // It knows more of the cause.
            Kind::Backslash(_) => bad.error.clone(),
            _ => error,
        })?;
        batch.starts.get(bad.at).map_or(Ok(()), |&start| self.add_start(position, start, text))
    }

    #[inline]
    fn add_start(&mut self, position: usize, cell: Span, text: &mut Text<'_>) -> Result<(), Error> {
        let written = cell.of(text.bytes());
        if written.is_empty() {
            return Ok(());
        }
        let mut place = || text.place(cell.range().start);
        let start = self.syntax.start(written, &self.rules, &mut place)?;
        self.open[position].add_start(start, &self.rules, place)
    }

    fn add_part(&mut self, part: &Part, place: Place) -> Result<(), Error> {
        self.has_starts |= part.found.start_column;
        self.has_content |= !part.is_empty_list;
        let is_only_whole = !self.has_rows();
        let rows_of = |name| self.by_name.get(name).copied().flatten();
        let position = match &part.name {
            _ if !self.rules.reads_sets => 0,
            Some(name) if let Some(position) = rows_of(name) => position,
            name if part.is_whole => {
                self.by_name.extend(name.clone().map(|name| (name, None)));
                self.open(name.clone(), place.clone(), Some(part.found))
            }
            name => self.position_of_name(name.clone(), place.clone())?,
        };
        let set = &mut self.open[position];
        if set.found.is_none() {
            self.found_in_rows = self.found_in_rows.and(part.found);
        }
        set.add(part.deadends.as_deref(), || place.clone())?;
        set.add_start(part.start, &self.rules, || place)?;
        if is_only_whole && part.is_whole {
            let set = self.open.remove(position);
            self.make_ready(set);
        }
        Ok(())
    }

    /// Where in `open` the set of a `row` is.
    #[inline(always)]
    fn position(&mut self, batch: &Batch, row: usize, text: &mut Text<'_>) -> Result<usize, Error> {
        if !self.rules.reads_sets {
            return Ok(0);
        }
        match self.by_cell.get(batch.sets[row], text.bytes()) {
            Some(&position) => Ok(position),
            None => self.position_of_new_spelling(batch.sets[row], text),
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
        let Some(name) = name else {
            return Err(place.error(Kind::NoSet, ""));
        };
        let added = self.names.add(name);
        let added = added.map_err(|doubt| place.clone().error(Kind::Name(doubt.into()), ""))?;
        let name = self.names.names()[added].clone();
        if let Some(known) = self.by_name.get(&name) {
            return known.ok_or_else(|| place.error(Kind::RowOfWholeSet, ""));
        }
        self.by_name.insert(name.clone(), Some(self.open.len()));
        Ok(self.open(Some(name), place, None))
    }

    fn open(&mut self, name: Option<SetName>, place: Place, found: Option<Columns>) -> usize {
        self.open.push(OpenSet { group: Group::default(), name, place, found });
        self.open.len() - 1
    }

    fn make_ready(&mut self, OpenSet { group, name, place, found }: OpenSet) {
        if let Some(row) = group.blank_row {
            self.notes.add(Remark::EmptySet, || row);
        }
        let start = group.start.map_or(self.default_start, |index| self.rules.code(index));
        let set = Set { start, deadends: group.deadends };
        let found = found.unwrap_or(self.found_in_rows);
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
    fn add_start(
        &mut self,
        start: Option<u32>,
        rules: &Rules<'_>,
        place: impl FnOnce() -> Place,
    ) -> Result<(), Error> {
        let Some(start) = start else {
            return Ok(());
        };
        self.group.add_start(start).map_err(|earlier| {
            place().error(Kind::SecondStart(rules.code(earlier)), rules.code(start).to_string())
        })
    }
}

#[cold]
fn blank_row(place: Place) -> Error {
    place.error(Kind::BlankRow, "")
}
