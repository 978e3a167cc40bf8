//! Sets from rows of `set,deadend`, in CSV or JSON, which may come in any order.

use std::sync::Mutex;

use anyhow::{Result, anyhow, bail};
use foldhash::{HashMap, HashSet, HashSetExt};

use super::NamedSet;
use super::by_cell::{ByCell, run_len};
use super::syntax::CellSyntax;
use crate::Code;
use crate::cli::input::batch::{Bad, Batch, Span, Text};
use crate::cli::input::list::List;
use crate::cli::input::problem::Set;
use crate::cli::input::report::{Error, Kind, Note, Notes, Remark};
use crate::cli::input::rules::{NamesFound, Rules};
use crate::cli::input::whole;
use crate::cli::mutex::hold;
use crate::cli::pipeline::{self, Worker};
use crate::cli::shared::SetName;

/// What all the rows of a file have given.
pub struct Gathered {
    /// In the order in which they first come.
    pub sets: Vec<NamedSet>,
    pub found: NamesFound,
    pub notes: Notes,
}

/// Reads all the rows. Any thread parses them, and they are put in their groups in order.
pub fn gather(list: List<'_>, start: Code) -> Result<Gathered> {
    let groups = Mutex::new(Groups {
        rules: list.reader.rules,
        syntax: CellSyntax::of(&list.records),
        start,
        found: list.found,
        notes: Notes::default(),
        groups: Vec::new(),
        by_name: HashMap::default(),
        by_cell: ByCell::default(),
    });
    pipeline::run(list.reader, pipeline::thread_count, || &groups)?;
    Ok(groups.into_inner().expect("a panic has ended the run").finish())
}

impl Worker<Batch> for &Mutex<Groups<'_>> {
    type Draft = ();

    const ACTIVITY: &'static str = "reading sets";

    fn draft(&mut self, _: &Batch, _: Text<'_>, (): &mut ()) {}

    fn deliver(
        &mut self,
        batch: &Batch,
        mut text: Text<'_>,
        notes: Vec<Note>,
        (): &mut (),
    ) -> Result<()> {
        let mut groups = hold(self);
        groups.notes.extend(notes);
        groups.add(batch, &mut text)
    }
}

struct Groups<'a> {
    rules: Rules<'a>,
    syntax: CellSyntax,
    /// For the sets whose rows give none.
    start: Code,
    found: NamesFound,
    notes: Notes,
    groups: Vec<Group>,
    /// Where in `groups` each name is.
    by_name: HashMap<SetName, usize>,
    /// The same for each spelling that has come.
    by_cell: ByCell<usize>,
}

struct Group {
    named: NamedSet,
    /// One of its rows has given its start.
    has_start: bool,
    /// The error of its only row, if that has no deadend. Such a row stands for the empty set. Beside
    /// other rows it is more likely a cell that has lost its code.
    empty_row: Option<anyhow::Error>,
}

impl Groups<'_> {
    fn add(&mut self, batch: &Batch, text: &mut Text<'_>) -> Result<()> {
        let mut bad_rows = batch.bad.iter().peekable();
        let mut row = 0;
        while row < batch.sets.len() {
            let name = batch.sets[row];
            let (position, len) = match bad_rows.next_if(|bad| bad.at == row) {
                Some(bad) => (self.add_other_row(name, bad, text)?, 1),
                None => {
                    // The rows of a set usually stand together, and then need one look-up.
                    let good_end = bad_rows.peek().map_or(batch.sets.len(), |bad| bad.at);
                    let len = run_len(&batch.sets[row..good_end], text.bytes());
                    let position = self.position(name, text)?;
                    self.groups[position]
                        .deadends()?
                        .extend(batch.indices[row..][..len].iter().copied());
                    (position, len)
                }
            };
            for &start in batch.starts.get(row..row + len).unwrap_or_default() {
                self.add_start(position, start, text)?;
            }
            row += len;
        }
        Ok(())
    }

    /// Takes a row that has not one code: it may have none, or a list. It gives the group's position.
    fn add_other_row(&mut self, name: Span, bad: &Bad, text: &mut Text<'_>) -> Result<usize> {
        let Some(cell) = bad.cell else {
            bail!("{}", bad.error);
        };
        let content = self.syntax.content(cell.of(text.bytes()));
        let position = self.position(name, text)?;
        let group = &mut self.groups[position];
        if !content.is_empty() {
            let codes = whole::list_in_cell(&content, &self.rules);
            let codes = codes.map_err(|error| Error { place: bad.error.place.clone(), ..error })?;
            group.deadends()?.extend(codes);
        } else if group.empty_row.is_none() && group.named.set.deadends.is_empty() {
            group.empty_row = Some(anyhow!("{}", bad.error));
        } else {
            bail!("{}", bad.error);
        }
        Ok(position)
    }

    fn add_start(&mut self, position: usize, cell: Span, text: &mut Text<'_>) -> Result<(), Error> {
        let written = cell.of(text.bytes());
        // In JSON, the first records may lack the key.
        self.found.start_column |= !written.is_empty();
        let content = self.syntax.content(written);
        if content.is_empty() {
            return Ok(());
        }
        let mut place = || text.place(cell.range().start);
        let start = self.rules.code(self.rules.only_code(&content, &mut place)?);
        let Group { named, has_start, .. } = &mut self.groups[position];
        if *has_start && start != named.set.start {
            return Err(place().error(Kind::SecondStart(named.set.start), content));
        }
        (named.set.start, *has_start) = (start, true);
        Ok(())
    }

    /// Where the group of the set that a cell names is.
    #[inline(always)]
    fn position(&mut self, cell: Span, text: &mut Text<'_>) -> Result<usize, Error> {
        match self.by_cell.get(cell, text.bytes()) {
            Some(&position) => Ok(position),
            None => self.add_spelling(cell, text),
        }
    }

    /// The same for a new spelling. The group is new if the name is.
    #[cold]
    fn add_spelling(&mut self, cell: Span, text: &mut Text<'_>) -> Result<usize, Error> {
        let place = text.place(cell.range().start);
        let Some(name) = self.syntax.name(cell.of(text.bytes())) else {
            return Err(place.error(Kind::NoSet, ""));
        };
        let position = *self.by_name.entry(name).or_insert_with_key(|name| {
            let set = Set { start: self.start, deadends: Vec::new() };
            let named = NamedSet { set, name: Some(name.clone()), place, found: self.found };
            self.groups.push(Group { named, has_start: false, empty_row: None });
            self.groups.len() - 1
        });
        self.by_cell.insert(cell, text.bytes(), position);
        Ok(position)
    }

    /// Tells of an empty set, and of one that a slip of the pen may have split.
    fn finish(self) -> Gathered {
        let Groups { found, mut notes, groups, .. } = self;
        let mut seen = HashSet::with_capacity(groups.len());
        for Group { named, empty_row, .. } in &groups {
            if !seen.insert(named.name.as_ref().map(SetName::likeness)) {
                notes.add(Remark::AlikeNames, || named.place.clone());
            }
            if empty_row.is_some() {
                notes.add(Remark::EmptySet, || named.place.clone());
            }
        }
        Gathered { sets: groups.into_iter().map(|group| group.named).collect(), found, notes }
    }
}

impl Group {
    /// The deadends, to add those of another row.
    #[inline]
    fn deadends(&mut self) -> Result<&mut Vec<u32>> {
        match self.empty_row.take() {
            Some(error) => Err(error),
            None => Ok(&mut self.named.set.deadends),
        }
    }
}
