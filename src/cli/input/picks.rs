//! Which column of a header, or key of an object, holds what. For each purpose the best claim wins:
//!
//! ```text
//! id    Set    code    Dead ends    start_code
//!       set            codes        watched
//! ```
//!
//! This is the one rule for one lock, sets, targets and cases, in CSV and in JSON.

use super::columns::{Meaning, Noun, Rank};
use super::names_found::{Names, NamesFound, ReadBy};
use super::report::{Kind, Watch, WatchedColumn};
use super::rules::{Rules, Subject};
use super::syntax::CellSyntax;
use super::watched::{Beside, Watched};
use crate::cli::shared::shorten;

/// A column or a key that has been picked.
#[derive(Clone, Copy, PartialEq)]
pub struct Pick {
    pub position: usize,
    /// Why it was picked.
    pub rank: Rank,
    pub noun: Noun,
}

/// What the columns of a header, or the keys of an object, hold.
pub struct Picks {
    pub codes: Pick,
    /// The one that names the sets, whether or not they are read.
    pub sets: Option<Pick>,
    pub start: Option<Pick>,
    /// Only a case has one beside its codes.
    pub target: Option<Pick>,
    /// An object has a `name` beside its `set`, and no flag says which of them names the set.
    pub has_set_and_name: bool,
    /// The names that these are picked by.
    pub found: NamesFound,
    pub watched: Watched,
}

/// The one that holds the codes, if any does.
pub fn pick_codes(meanings: &[Meaning<'_>]) -> Result<Option<Pick>, Kind> {
    best(meanings, &[], |one| {
        Some(one.codes).filter(|rank| !matches!(rank, Rank::Unknown | Rank::Start))
    })
}

impl Picks {
    /// Picks all that stands beside the `codes`.
    pub fn beside(
        codes: Pick,
        meanings: &[Meaning<'_>],
        syntax: CellSyntax,
        rules: &Rules<'_>,
    ) -> Result<Picks, Kind> {
        let is_name = |one: &Meaning<'_>| one.noun == Noun::Name;
        let (mut sets, mut target) = (None, None);
        if rules.subject == Subject::Cases {
            target = best(meanings, &[], |one| (one.noun == Noun::Target).then_some(Rank::Wanted))?;
        } else {
            sets = best(meanings, &[Some(codes)], |one| one.sets)?;
        }
        let has_set_and_name =
            sets.is_some_and(|set| !set.rank.is_given()) && meanings.iter().any(is_name);
        if sets.is_none() && name_is_of_the_set(codes, syntax, rules) {
            sets = best(meanings, &[Some(codes)], |one| is_name(one).then_some(Rank::Wanted))?;
        }
        // Beside an `end`, a `start` is more likely a time or a date.
        let has_end = meanings.iter().any(|one| one.noun == Noun::End && !one.is_known());
        let is_start = |rank: &Rank| rules.reads_start() && (rank.is_given() || !has_end);
        let start = best(meanings, &[Some(codes), sets], |one| one.start.filter(is_start))?;

        let read = [Some(codes), sets, start, target];
        let unread = meanings.iter().enumerate().filter(|&(at, _)| !is_among(at, &read));

        let read_by = |pick: Option<Pick>, name: fn(&Meaning<'_>) -> Names| {
            let used = pick.map_or(Names::NONE, |pick| name(&meanings[pick.position]));
            unread.clone().map(|(_, other)| name(other)).fold(ReadBy::new(used), ReadBy::beside)
        };
        let found = NamesFound {
            codes: read_by(Some(codes), |one| one.name_for_codes),
            sets: read_by(sets, |one| one.name_for_sets),
            start: start.is_some_and(|start| start.rank.is_given() || rules.start_column.is_none()),
        };
        rules.expect_no_rival(found)?;

        let is_read = |root| read.iter().flatten().any(|pick| meanings[pick.position].name == root);
        let others = unread.filter(|(_, one)| !one.root.is_some_and(is_read));
        let watched = watch_each(others, codes, start.is_some(), rules);
        Ok(Picks { codes, sets, start, target, has_set_and_name, found, watched })
    }

    /// Whether an object is a set of its own, and not one of the rows that come to a set.
    ///
    /// ```text
    /// {"name": "front", "deadends": ["0001", "0009"]}          a whole set
    /// {"set": "front", "deadend": "0001", "name": "finder"}    a row
    /// ```
    pub fn is_whole_set(&self) -> bool {
        self.sets.is_none_or(|sets| sets.noun == Noun::Name && !sets.rank.is_given())
            && !matches!(self.codes.noun, Noun::Deadend | Noun::Code)
    }
}

/// Those of the `unread` ones, which come with their positions, in which a code is an error.
fn watch_each<'a>(
    unread: impl Iterator<Item = (usize, &'a Meaning<'a>)>,
    codes: Pick,
    has_start: bool,
    rules: &Rules<'_>,
) -> Watched {
    let watched = unread.filter_map(|(at, one)| {
        let beside = Beside { codes: codes.rank, is_after_codes: at > codes.position, has_start };
        let watch = rules.watch(one, beside)?;
        let is_nested = one.root.is_some() || rules.subject == Subject::InnerList;
        Some(WatchedColumn::new(at, one, if is_nested { Watch::Nested } else { watch }))
    });
    Watched(watched.collect())
}

/// Whether `name` names the set, where nothing else does. In `name,deadend` it may be who found the code.
fn name_is_of_the_set(codes: Pick, syntax: CellSyntax, rules: &Rules<'_>) -> bool {
    match syntax {
        CellSyntax::Json => matches!(rules.subject, Subject::OneLock | Subject::Sets),
        CellSyntax::Csv => rules.subject == Subject::OneLock && codes.noun == Noun::Deadends,
    }
}

/// The one with the best `claim`, of those that are not `taken`. The error is for a tie.
fn best(
    meanings: &[Meaning<'_>],
    taken: &[Option<Pick>],
    claim: impl Fn(&Meaning<'_>) -> Option<Rank>,
) -> Result<Option<Pick>, Kind> {
    let free = meanings.iter().enumerate().filter(|&(at, _)| !is_among(at, taken));
    let claims = free
        .filter_map(|(position, one)| Some(Pick { position, rank: claim(one)?, noun: one.noun }));
    match claims.clone().min_by_key(|pick| pick.rank) {
        Some(best) if claims.filter(|pick| pick.rank == best.rank).count() > 1 => {
            Err(Kind::TwoColumns)
        }
        best => Ok(best),
    }
}

fn is_among(position: usize, picks: &[Option<Pick>]) -> bool {
    picks.iter().flatten().any(|pick| pick.position == position)
}

/// The names of the columns that are not read and could hold the start, unless one is known to.
pub fn may_hold_start(meanings: &[Meaning<'_>], codes: usize, rules: &Rules<'_>) -> Vec<String> {
    let has_start = rules.start_column.is_some() || meanings.iter().any(|one| one.start.is_some());
    if has_start || !rules.reads_start() {
        return Vec::new();
    }
    let is_unknown = |&(at, one): &(usize, &Meaning<'_>)| {
        at != codes && !one.is_known() && one.noun != Noun::Ignored && !one.name.is_empty()
    };
    meanings.iter().enumerate().filter(is_unknown).map(|(_, one)| shorten(one.name)).collect()
}
