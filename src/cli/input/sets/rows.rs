//! Sets from rows of `set,deadend`, which may come in any order.

use foldhash::{HashMap, HashSet};

use super::NamedSet;
use super::name::SetName;
use super::syntax::CellSyntax;
use crate::Code;
use crate::cli::input::batch::{Batch, Span, Text};
use crate::cli::input::list::List;
use crate::cli::input::problem::Set;
use crate::cli::input::report::{Error, Kind, Notes, Remark};
use crate::cli::input::rules::NamesFound;

/// Reads all the rows, and gives their sets in the order in which they first come.
pub fn gather(list: &mut List<'_>, start: Code) -> Result<Vec<NamedSet>, Error> {
    let mut groups =
        Groups { start, found: list.found, groups: Vec::new(), positions: HashMap::default() };
    let mut batch = Batch::default();
    while list.reader.read(&mut batch)? {
        let mut text = list.reader.text();
        let mut next = 0;
        for bad in std::mem::take(&mut batch.bad) {
            groups.add_rows(&batch.sets[next..bad.at], &batch.indices[next..bad.at], &mut text)?;
            groups.add_bad_row(batch.sets[bad.at], bad.error, &mut text)?;
            next = bad.at + 1;
        }
        groups.add_rows(&batch.sets[next..], &batch.indices[next..], &mut text)?;
    }
    Ok(groups.finish(&mut list.reader.notes))
}

struct Groups {
    start: Code,
    found: NamesFound,
    groups: Vec<Group>,
    /// Where in `groups` each name is.
    positions: HashMap<SetName, usize>,
}

struct Group {
    named: NamedSet,
    /// The error of its only row, if that has no deadend. Such a row stands for the empty set. Beside
    /// other rows it is more likely a cell that has lost its code.
    empty_row: Option<Error>,
}

impl Groups {
    fn add_rows(
        &mut self,
        names: &[Span],
        codes: &[u32],
        text: &mut Text<'_>,
    ) -> Result<(), Error> {
        let bytes = text.bytes();
        let mut codes = codes.iter();
        // The rows of a set usually stand together, and then need one look-up.
        for run in names.chunk_by(|one, next| one.of(bytes) == next.of(bytes)) {
            let group = self.group(run[0], text)?;
            if let Some(error) = group.empty_row.take() {
                return Err(error);
            }
            group.named.set.deadends.extend(codes.by_ref().take(run.len()));
        }
        Ok(())
    }

    fn add_bad_row(&mut self, name: Span, error: Error, text: &mut Text<'_>) -> Result<(), Error> {
        if !matches!(error.kind, Kind::EmptyCell(_)) {
            return Err(error);
        }
        let group = self.group(name, text)?;
        if group.empty_row.is_some() || !group.named.set.deadends.is_empty() {
            return Err(error);
        }
        group.empty_row = Some(error);
        Ok(())
    }

    /// The group of the set that a cell names. It is new if the name is.
    fn group(&mut self, cell: Span, text: &mut Text<'_>) -> Result<&mut Group, Error> {
        let name = CellSyntax::Csv.name(cell.of(text.bytes()));
        let name = name.ok_or_else(|| text.place(cell.range().start).error(Kind::NoSet, ""))?;
        if let Some(&position) = self.positions.get(&name) {
            return Ok(&mut self.groups[position]);
        }
        let place = text.place(cell.range().start);
        self.positions.insert(name.clone(), self.groups.len());
        let set = Set { start: self.start, deadends: Vec::new() };
        let named = NamedSet { set, name: Some(name), place, found: self.found };
        Ok(self.groups.push_mut(Group { named, empty_row: None }))
    }

    /// Tells of an empty set, and of one that a slip of the pen may have split.
    fn finish(self, notes: &mut Notes) -> Vec<NamedSet> {
        let mut seen = HashSet::default();
        for Group { named, empty_row } in &self.groups {
            if !seen.insert(named.name.as_ref().map(SetName::likeness)) {
                notes.add(Remark::AlikeNames, || named.place.clone());
            }
            if empty_row.is_some() {
                notes.add(Remark::EmptySet, || named.place.clone());
            }
        }
        self.groups.into_iter().map(|group| group.named).collect()
    }
}
