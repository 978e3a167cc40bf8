//! Which column, key or label holds the codes, which names their set, and which gives its start.
//!
//! Each name gets a [`Meaning`] on its own, and for each of the three the best claim wins:
//!
//! ```text
//! id    Set    code    Dead ends    start_code
//!       set            codes        watched
//! ```

use bstr::ByteSlice;

use super::report::{Error, Kind, Place, Watch};
use super::rules::{Columns, Role, Rules};
use super::text::is_quote;
use crate::cli::shared::shorten;

const COMMENT_MARKS: [char; 2] = ['#', '/'];

/// The claim of a name to be that of the codes, from the best to the worst. The claims to be that of the
/// sets or the start are only `Given` or `Wanted`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// It was given with a flag, after so many others.
    Given(u8),
    /// `deadends` where deadends are read, and `targets` where targets are.
    Wanted,
    /// `codes`.
    Codes,
    Unknown,
    /// The other one of `deadends` and `targets`.
    OtherRole,
    Start,
}

impl Rank {
    pub fn is_given(self) -> bool {
        matches!(self, Rank::Given(_))
    }

    /// Whether it is the very name of what is being read.
    pub fn is_asked_for(self) -> bool {
        matches!(self, Rank::Given(_) | Rank::Wanted)
    }

    /// Whether it is a name for the codes that are being read, if only a vague one.
    pub fn names_the_codes(self) -> bool {
        self.is_asked_for() || self == Rank::Codes
    }

    /// Whether it says that its codes are for something else.
    pub fn names_something_else(self) -> bool {
        matches!(self, Rank::OtherRole | Rank::Start)
    }

    /// Whether this name has the better claim to be that of the list.
    pub fn beats(self, other: Rank) -> bool {
        self < other
    }
}

/// The known word that a name is, or begins with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Noun {
    Deadend,
    Deadends,
    Target,
    Code,
    Codes,
    Set,
    Name,
    Start,
    /// As `target_x`, which a merge of two data frames leaves.
    LikeCodes,
    /// As `StartPos` or `start_date`.
    LikeStart,
    Unknown,
}

impl Noun {
    fn of(plain: &str) -> Noun {
        match plain {
            "deadend" => Noun::Deadend,
            "deadends" => Noun::Deadends,
            "target" | "targets" => Noun::Target,
            "code" => Noun::Code,
            "codes" => Noun::Codes,
            "set" => Noun::Set,
            "name" => Noun::Name,
            "start" => Noun::Start,
            _ if plain.starts_with("deadend") || plain.starts_with("target") => Noun::LikeCodes,
            _ if plain.starts_with("start") => Noun::LikeStart,
            _ => Noun::Unknown,
        }
    }
}

/// All that the name of one column or key says.
#[derive(Clone, Copy)]
pub(super) struct Meaning {
    pub noun: Noun,
    pub codes: Rank,
    pub sets: Option<Rank>,
    pub start: Option<Rank>,
    /// A flag names it.
    is_given: bool,
    /// A flag spells it in just this way, which settles a tie.
    is_exact: bool,
}

impl Meaning {
    /// Whether it is like most names, which have no claim and are never watched.
    #[inline]
    pub fn is_nothing(self) -> bool {
        self.noun == Noun::Unknown && !self.is_given
    }
}

/// A column or a key that has been picked.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pick {
    pub position: usize,
    /// Why it was picked.
    pub rank: Rank,
}

/// What the columns of a header, or the keys of an object, hold.
#[derive(Clone, Copy)]
pub(super) struct Picks {
    pub codes: Pick,
    /// The one that names the sets, whether or not they are read.
    pub sets: Option<Pick>,
    pub start: Option<Pick>,
}

/// A name without its case and ornament: `"Dead ends":` is `deadends`.
pub(super) fn plain_name(name: &[u8]) -> String {
    plain_characters(name).collect()
}

/// A quick test that most cells fail, and that any passes whose [`Rules::column_name`] is `plain`.
pub(super) fn may_have_name(cell: &[u8], plain: &str) -> bool {
    let bare = plain.trim_start_matches(COMMENT_MARKS);
    plain_characters(cell).skip_while(|mark| COMMENT_MARKS.contains(mark)).eq(bare.chars())
}

fn plain_characters(name: &[u8]) -> impl Iterator<Item = char> {
    let is_ornament = |mark: char| {
        mark.is_whitespace() || is_quote(mark) || matches!(mark, '_' | '-' | '*' | ':' | '=')
    };
    name.chars().filter(move |&mark| !is_ornament(mark)).flat_map(char::to_lowercase)
}

/// The meaning with the best `claim`, if any has one. The error is for a tie.
#[inline(always)]
pub(super) fn best(
    meanings: &[Meaning],
    claim: impl Fn(usize, &Meaning) -> Option<Rank>,
) -> Result<Option<Pick>, Kind> {
    let mut best: Option<((Rank, bool), usize)> = None;
    let mut is_tie = false;
    for (position, meaning) in meanings.iter().enumerate() {
        let Some(order) = claim(position, meaning).map(|rank| (rank, !meaning.is_exact)) else {
            continue;
        };
        match best {
            Some((best_order, _)) if best_order <= order => is_tie |= best_order == order,
            _ => (best, is_tie) = (Some((order, position)), false),
        }
    }
    match is_tie {
        true => Err(Kind::TwoColumns),
        false => Ok(best.map(|((rank, _), position)| Pick { position, rank })),
    }
}

/// The one that holds the codes, if any does.
#[inline(always)]
pub(super) fn pick_codes(meanings: &[Meaning]) -> Result<Option<Pick>, Kind> {
    best(meanings, |_, meaning| {
        Some(meaning.codes).filter(|rank| !matches!(rank, Rank::Unknown | Rank::Start))
    })
}

impl Rules<'_> {
    /// What the `name` of a column or key says. `--ignore-column` acts here, and nowhere else.
    pub(super) fn meaning(&self, name: &[u8]) -> Meaning {
        let plain = self.column_name(name);
        let is_meant = |given: &str| self.column_name(given.as_bytes()) == plain;
        let among = |given: &[String]| {
            let order = given.iter().position(|one| is_meant(one))?;
            Some(Rank::Given(order.try_into().unwrap_or(u8::MAX)))
        };

        let noun = if among(self.ignored).is_some() { Noun::Unknown } else { Noun::of(&plain) };
        let codes = match (noun, self.role) {
            (Noun::Deadend | Noun::Deadends, Role::Deadends) => Rank::Wanted,
            (Noun::Target, Role::Targets) => Rank::Wanted,
            (Noun::Deadend | Noun::Deadends | Noun::Target, _) => Rank::OtherRole,
            (Noun::Code | Noun::Codes, _) => Rank::Codes,
            (Noun::Start, _) => Rank::Start,
            _ => Rank::Unknown,
        };
        let given_start = self.start_column.is_some_and(is_meant).then_some(Rank::Given(0));
        let flags = self.columns.iter().chain(self.set_columns).map(String::as_str);
        let mut flags = flags.chain(self.start_column);
        Meaning {
            noun,
            codes: among(self.columns).unwrap_or(codes),
            sets: among(self.set_columns).or((noun == Noun::Set).then_some(Rank::Wanted)),
            start: given_start.or((noun == Noun::Start).then_some(Rank::Wanted)),
            is_given: flags.clone().any(is_meant),
            is_exact: flags.any(|given| given.as_bytes() == name),
        }
    }

    pub(super) fn meanings<'a>(&self, names: impl Iterator<Item = &'a [u8]>) -> Vec<Meaning> {
        names.map(|name| self.meaning(name)).collect()
    }

    /// The [`plain_name`] of a column. Under `--no-comments`, `# id,target` has the column `id`.
    pub(super) fn column_name(&self, name: &[u8]) -> String {
        let plain = plain_name(name);
        match plain.trim_start_matches(COMMENT_MARKS) {
            bare if self.no_comments && !bare.is_empty() => bare.to_owned(),
            _ => plain,
        }
    }

    /// Picks the sets and the start, beside the `codes`.
    #[inline(always)]
    pub(super) fn pick_beside(&self, codes: Pick, meanings: &[Meaning]) -> Result<Picks, Kind> {
        let sets = best(meanings, |at, meaning| meaning.sets.filter(|_| at != codes.position))?;
        let is_free = |at| at != codes.position && sets.is_none_or(|sets| at != sets.position);
        Ok(Picks { codes, sets, start: self.pick_start(meanings, is_free)? })
    }

    /// Picks the start, among the positions that are free.
    #[inline(always)]
    pub(super) fn pick_start(
        &self,
        meanings: &[Meaning],
        is_free: impl Fn(usize) -> bool,
    ) -> Result<Option<Pick>, Kind> {
        best(meanings, |at, meaning| meaning.start.filter(|_| self.reads_start && is_free(at)))
    }

    /// The positions that are watched, each with the reason.
    #[inline]
    pub(super) fn watched(
        &self,
        picks: Picks,
        meanings: &[Meaning],
    ) -> impl Iterator<Item = (usize, Watch)> {
        let Picks { codes, sets, start } = picks;
        let read = [Some(codes), sets, start].map(|pick| pick.map(|pick| pick.position));
        meanings.iter().enumerate().filter_map(move |(at, meaning)| {
            let watch = self.watch(meaning.noun, codes.rank, start.is_some())?;
            (!read.contains(&Some(at))).then_some((at, watch))
        })
    }

    /// Why a name that is not read suggests that it should be, beside `codes` of this rank.
    #[inline]
    pub(super) fn watch(&self, noun: Noun, codes: Rank, has_start: bool) -> Option<Watch> {
        use Noun::{Deadend, Deadends, LikeCodes, LikeStart, Start, Target};
        match (noun, self.role) {
            (Start | LikeStart | Deadend | Deadends, Role::Targets) if self.gives_both => None,
            (Target, Role::Deadends) if self.gives_both => None,
            (Start | LikeStart, _) if has_start || self.start_column.is_some() => None,

            (Start, Role::Targets) if self.found_elsewhere.start => Some(Watch::SecondStart),
            (Start | Deadend | Deadends, Role::Targets) => Some(Watch::AmongTargets),
            (LikeStart, Role::Targets) => Some(Watch::LikeStartAmongTargets),
            (Start | LikeStart, Role::Deadends) => Some(Watch::Start),
            (Deadend | Deadends | Target | LikeCodes, _) if codes == Rank::Codes => {
                Some(Watch::BesideCode)
            }
            _ => None,
        }
    }

    /// Which of the names that the user gave these are.
    #[inline]
    pub(super) fn found(&self, picks: Picks) -> Columns {
        Columns {
            column: picks.codes.rank.is_given(),
            set_column: picks.sets.is_some_and(|sets| sets.rank.is_given()),
            start: picks.start.is_some_and(|start| self.is_the_start(start.rank)),
        }
    }

    /// Whether a start of this `rank` is the one asked for: that of `--start-column`, if the flag is given.
    #[inline]
    pub(super) fn is_the_start(&self, rank: Rank) -> bool {
        rank.is_given() || self.start_column.is_none()
    }

    /// Fails for a flag none of whose names has been `found`, in this text or elsewhere.
    pub fn expect_found(&self, found: Columns, place: Place) -> Result<(), Error> {
        let found = found.or(self.found_elsewhere);
        match (self.columns, self.set_columns) {
            ([name, ..], _) if !found.column => Err(place.error(Kind::NoSuchColumn, name)),
            (_, [name, ..]) if !found.set_column => Err(place.error(Kind::NoSuchSetColumn, name)),
            _ => Ok(()),
        }
    }

    /// The error for columns or keys of which none is known to hold the codes.
    pub(super) fn no_column(&self) -> Kind {
        match self.columns {
            [] => Kind::NoColumnPicked,
            given => Kind::ColumnNotAmong { given: shorten(given.join(" or ").as_bytes()) },
        }
    }
}
