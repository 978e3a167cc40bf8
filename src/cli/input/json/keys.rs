//! What the keys of one object hold, be it a record, a set, a row of a set or a case.

use crate::cli::input::batch::Span;
use crate::cli::input::columns::{Meaning, Noun, Rank};
use crate::cli::input::names_found::NamesFound;
use crate::cli::input::picks::{Pick, Picks, pick_codes};
use crate::cli::input::report::{Error, Kind};
use crate::cli::input::rules::{Rules, Subject};
use crate::cli::input::syntax::CellSyntax;
use crate::cli::input::text::Cursor;
use crate::cli::shared::shorten;

/// The keys that the first of some records has picked for all, as a header does for its rows.
#[derive(Clone, PartialEq)]
pub struct Model {
    pub code: ModelKey,
    /// The key that names the set, whether or not those are read.
    pub set: Option<ModelKey>,
    /// The names that these are picked by.
    pub found: NamesFound,
}

#[derive(Clone, PartialEq)]
pub struct ModelKey {
    pub name: String,
    pub rank: Rank,
}

/// A decoded key of an object, or one inside its values.
#[derive(Clone, PartialEq)]
pub struct Key {
    /// The keys that lead to it and then its own, with dots between them.
    path: String,
    /// The length of the first of those.
    root_len: usize,
}

/// Where the values of an object lie in the text. One that it lacks is empty.
#[derive(Clone, Copy, Default)]
pub struct Values {
    pub codes: Span,
    pub set: Span,
    pub start: Span,
    pub target: Span,
    /// See [`Picks::is_whole_set`].
    pub is_whole_set: bool,
    /// The names that it is read by.
    pub found: NamesFound,
}

/// Picks among the `meanings` of an object's keys, unless none of them holds the codes.
pub fn pick(
    mut meanings: Vec<Meaning<'_>>,
    model: Option<&Model>,
    rules: &Rules<'_>,
) -> Result<Option<Picks>, Kind> {
    // No other key may stand in for one of the model's.
    if let Some(Model { code, set, .. }) = model {
        for meaning in &mut meanings {
            if !meaning.codes.is_like(code.rank) {
                meaning.codes = Rank::Unknown;
            }
            if let Some(set) = set.as_ref().filter(|_| rules.reads_sets()) {
                meaning.sets.take_if(|rank| !rank.is_like(set.rank));
            }
        }
    }
    match pick_codes(&meanings)? {
        Some(codes) if rules.subject == Subject::Cases && codes.rank != Rank::Wanted => Ok(None),
        Some(codes) if codes.rank == Rank::OtherRole && rules.subject == Subject::InnerList => {
            Ok(None)
        }
        Some(codes) if codes.rank == Rank::OtherRole => Err(Kind::OtherRole(rules.role())),
        Some(codes) => Picks::beside(codes, &meanings, CellSyntax::Json, rules).map(Some),
        None => Ok(None),
    }
}

/// Fails if the `values` of an `object` put the `picks` in doubt.
#[inline(always)]
pub fn check(
    picks: &Picks,
    values: &[Span],
    object: &Cursor<'_>,
    rules: &Rules<'_>,
) -> Result<(), Error> {
    let text = |position: usize| values[position].of(object.bytes);
    let is_list = || picks.codes.noun == Noun::Deadends || text(picks.codes.position)[0] == b'[';
    let place = |position: usize| object.place(values[position].range().start);
    picks.watched.expect_no_codes(values.len(), text, place, rules)?;
    if picks.has_set_and_name && rules.subject == Subject::Sets && is_list() {
        return Err(object.error(Kind::SetAndName));
    }
    Ok(())
}

impl Key {
    /// One of the object's own.
    pub fn new(name: String) -> Key {
        Key { root_len: name.len(), path: name }
    }

    /// The key with this `name` inside its value.
    pub fn join(mut self, name: &str) -> Key {
        self.path.extend([".", name]);
        self
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn meaning(&self, rules: &Rules<'_>) -> Meaning<'_> {
        match self.root_len < self.path.len() {
            true => rules.nested_meaning(self.path.as_bytes(), self.root_len),
            false => rules.meaning(self.path.as_bytes()),
        }
    }
}

impl Values {
    #[inline(always)]
    pub fn of(picks: &Picks, values: &[Span]) -> Values {
        let value = |pick: Option<Pick>| pick.map_or(Span::default(), |pick| values[pick.position]);
        Values {
            codes: values[picks.codes.position],
            set: value(picks.sets),
            start: value(picks.start),
            target: value(picks.target),
            is_whole_set: picks.is_whole_set(),
            found: picks.found,
        }
    }

    /// The start that the `object` gives, if it does.
    pub fn start(&self, object: &Cursor<'_>, rules: &Rules<'_>) -> Result<Option<u32>, Error> {
        let place = || object.place(self.start.range().start);
        CellSyntax::Json.start(self.start.of(object.bytes), rules, place)
    }
}

/// The text of a `value` of the `object`, which must be there under this `key` and not be `null`.
pub fn require<'a>(value: Span, key: &str, object: &Cursor<'a>) -> Result<&'a [u8], Error> {
    match value.of(object.bytes) {
        b"" | b"null" => Err(object.error(Kind::NoKey(shorten(key.as_bytes())))),
        text => Ok(text),
    }
}
