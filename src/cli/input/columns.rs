//! Which column, key or label holds the codes, which names their set, and which gives its start.

use bstr::ByteSlice;

use super::report::{Error, Kind, Place};
use super::rules::{NamesFound, Role, Rules};
use super::text::is_quote;
use crate::cli::shared::shorten;

/// What the name of a column, a key or a label says about its codes, from the best claim to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name {
    /// It was given with `--column`, or for the sets with `--set-column`, after so many others.
    Given(usize),
    /// `deadends` where deadends are read, and `targets` where targets are.
    Wanted,
    /// `codes`.
    Codes,
    Unknown,
    /// The other one of `deadends` and `targets`.
    OtherRole,
    Start,
}

impl Name {
    pub fn is_given(self) -> bool {
        matches!(self, Name::Given(_))
    }

    /// Whether it is the very name of what is being read.
    pub fn is_asked_for(self) -> bool {
        matches!(self, Name::Given(_) | Name::Wanted)
    }

    /// Whether it is a name for the codes that are being read, if only a vague one.
    pub fn names_the_codes(self) -> bool {
        self.is_asked_for() || self == Name::Codes
    }

    /// Whether it says that its codes are for something else.
    pub fn names_something_else(self) -> bool {
        matches!(self, Name::OtherRole | Name::Start)
    }

    /// Whether this name has the better claim to be that of the list.
    pub fn beats(self, other: Name) -> bool {
        self < other
    }
}

/// The column or key that holds the codes, or the names of the sets.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub position: usize,
    /// Why it was picked.
    pub name: Name,
}

/// A name without its case and ornament: `"Dead ends":` is `deadends`.
pub(super) fn plain_name(name: &[u8]) -> String {
    let is_ornament = |mark: char| mark.is_whitespace() || is_quote(mark) || "_-*:=".contains(mark);
    name.chars().filter(|&mark| !is_ornament(mark)).flat_map(char::to_lowercase).collect()
}

impl Rules<'_> {
    /// What a [`plain_name`] says.
    pub(super) fn name(&self, plain: &str) -> Name {
        if let Some(order) =
            self.columns.iter().position(|given| plain_name(given.as_bytes()) == plain)
        {
            return Name::Given(order);
        }
        let singular = plain.strip_suffix('s').unwrap_or(plain);
        match (singular, self.role) {
            ("deadend", Role::Deadends) | ("target", Role::Targets) => Name::Wanted,
            ("deadend" | "target", _) => Name::OtherRole,
            ("code", _) => Name::Codes,
            ("start", _) => Name::Start,
            _ => Name::Unknown,
        }
    }

    /// The one of `names` that holds the codes, if any does. The error is for a tie.
    pub(super) fn pick<'a>(
        &self,
        names: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Option<Pick>, Kind> {
        let mut picks: Vec<Pick> = names
            .enumerate()
            .map(|(position, name)| Pick { position, name: self.name(&plain_name(name)) })
            .filter(|pick| !matches!(pick.name, Name::Unknown | Name::Start))
            .collect();
        picks.sort_by_key(|pick| pick.name);
        match picks[..] {
            [first, second, ..] if first.name == second.name => Err(Kind::TwoColumns),
            _ => Ok(picks.first().copied()),
        }
    }

    /// The one of `names` that names the sets: one of `--set-column`, or else `set`.
    pub(super) fn pick_sets<'a>(
        &self,
        names: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Option<Pick>, Kind> {
        let names: Vec<String> = names.map(plain_name).collect();
        let mut given =
            self.set_columns.iter().map(|given| plain_name(given.as_bytes())).enumerate();
        let (wanted, name) = match given.find(|(_, given)| names.contains(given)) {
            Some((order, given)) => (given, Name::Given(order)),
            None => ("set".to_owned(), Name::Wanted),
        };
        let mut positions = (0..names.len()).filter(|&position| names[position] == wanted);
        let first = positions.next();
        // Sets of deadends go by the first such column, and programs may rely on that.
        if self.reads_sets && self.role == Role::Targets && positions.next().is_some() {
            return Err(Kind::TwoColumns);
        }
        Ok(first.map(|position| Pick { position, name }))
    }

    /// Fails for a flag none of whose names has been `found`, in this text or elsewhere.
    pub fn expect_found(&self, found: NamesFound, place: Place) -> Result<(), Error> {
        let found = found.or(self.found_elsewhere);
        match (self.columns, self.set_columns) {
            ([name, ..], _) if !found.column => Err(place.error(Kind::NoSuchColumn, name)),
            (_, [name, ..]) if !found.set_column => Err(place.error(Kind::NoSuchSetColumn, name)),
            _ => Ok(()),
        }
    }

    /// The position of the one of `names` that `--start-column` means. The error is for a tie.
    pub(super) fn pick_start<'a>(
        &self,
        names: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Option<usize>, Kind> {
        let Some(given) = self.start_column.map(|given| plain_name(given.as_bytes())) else {
            return Ok(None);
        };
        let mut matches = names.enumerate().filter(|(_, name)| plain_name(name) == given);
        match (matches.next(), matches.next()) {
            (_, Some(_)) => Err(Kind::TwoColumns),
            (first, None) => Ok(first.map(|(position, _)| position)),
        }
    }

    /// Whether a column or key that is not read seems to hold a start. In a file of sets, where one is
    /// likely, `Start Position` is enough.
    pub(super) fn is_unread_start(&self, name: &[u8]) -> bool {
        let plain = plain_name(name);
        let is_start =
            self.name(&plain) == Name::Start || self.is_for_sets() && plain.starts_with("start");
        is_start && self.start_column.is_none()
    }

    /// The same for a key of JSON. Nearly every one fails the first test, which is far quicker.
    #[inline(always)]
    pub(super) fn is_unread_start_key(&self, key: &[u8]) -> bool {
        key.first_chunk::<5>().is_some_and(|word| word.eq_ignore_ascii_case(b"start"))
            && (key.len() == 5 || self.is_for_sets())
            && self.is_unread_start(key)
    }

    /// Whether the text is a file of sets.
    fn is_for_sets(&self) -> bool {
        self.reads_sets && self.role == Role::Deadends
    }

    /// The error for columns or keys of which none is known to hold the codes.
    pub(super) fn no_column(&self) -> Kind {
        match self.columns {
            [] => Kind::NoColumnPicked,
            given => Kind::ColumnNotAmong { given: shorten(given.join(" or ").as_bytes()) },
        }
    }
}
