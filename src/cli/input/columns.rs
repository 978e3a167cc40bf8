//! What the name of one column, key or label says: `Dead ends` claims to hold the deadends, and `Set` to
//! name their set. `picks` weighs those claims against each other.

use bstr::ByteSlice;

use super::limits::MAX_GIVEN;
use super::names_found::{Names, NamesFound, ReadBy};
use super::report::{Error, Kind, Place};
use super::rules::{Role, Rules, Subject};
use super::text::is_quote;
use crate::cli::shared::shorten;

const COMMENT_MARKS: [char; 2] = ['#', '/'];

/// The claim of a name to be that of the codes, from the best to the worst. The claims to be that of the
/// sets or the start are only `Given` or `Wanted`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// It was given with a flag, after so many others.
    Given(u8, Spelling),
    /// `deadends` where deadends are read, and `targets` where targets are.
    Wanted,
    /// `codes`.
    Codes,
    Unknown,
    /// The other one of `deadends` and `targets`.
    OtherRole,
    Start,
}

/// How a flag spells a name. `--column Pin` means `pin` too, but beside `Pin` that one loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spelling {
    Exact,
    Other,
}

impl Rank {
    pub fn is_given(self) -> bool {
        matches!(self, Rank::Given(..))
    }

    /// The name that makes this claim, if it could be read. It is spelt `plain`.
    pub fn names(self, plain: &str) -> Names {
        match self {
            Rank::Given(order, _) => Names::given(order),
            Rank::Wanted | Rank::Codes => Names::known(plain),
            _ => Names::NONE,
        }
    }

    /// What a list is read by, as far as the rank of its label tells.
    pub fn read_by(self) -> ReadBy {
        ReadBy::new(self.names(""))
    }

    /// Whether both are the same claim, however they are spelt.
    pub fn is_like(self, other: Rank) -> bool {
        match (self, other) {
            (Rank::Given(one, _), Rank::Given(other, _)) => one == other,
            _ => self == other,
        }
    }

    /// Whether it is the very name of what is being read.
    pub fn is_asked_for(self) -> bool {
        matches!(self, Rank::Given(..) | Rank::Wanted)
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

/// The known word that a name is.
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
    End,
    /// It was given with `--ignore-column`.
    Ignored,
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
            "end" => Noun::End,
            _ => Noun::Unknown,
        }
    }
}

/// All that the name of one column or key says.
pub(super) struct Meaning<'a> {
    /// As it was written. That of a nested key is its path, as in `settings.start`.
    pub name: &'a [u8],
    /// The outermost key of that path.
    pub root: Option<&'a [u8]>,
    /// Its [`Rules::column_name`].
    pub plain: String,
    pub noun: Noun,
    pub codes: Rank,
    pub sets: Option<Rank>,
    pub start: Option<Rank>,
    /// Which name it is for the codes, and which for the sets, even where it may not be picked.
    pub name_for_codes: Names,
    pub name_for_sets: Names,
}

impl Meaning<'_> {
    /// Whether it can make a difference to what is picked.
    pub fn has_a_say(&self) -> bool {
        self.noun == Noun::End || self.is_known()
    }

    /// Whether it could be picked.
    pub fn is_known(&self) -> bool {
        self.codes != Rank::Unknown || self.sets.or(self.start).is_some() || self.noun == Noun::Name
    }
}

/// Whether a `plain` name is blank, or is what a program writes for that: `Unnamed: 3`, `Column4`.
pub(super) fn is_no_name(plain: &str) -> bool {
    let stem = plain.trim_end_matches(|last: char| last.is_ascii_digit());
    plain.is_empty() || matches!(stem, "unnamed" | "column")
}

/// A name without its case and ornament: `"Dead ends":` is `deadends`.
pub(super) fn plain_name(name: &[u8]) -> String {
    let mut plain = String::with_capacity(name.len());
    plain.extend(plain_characters(name));
    plain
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

impl Rules<'_> {
    /// What the `name` of a column or key says. `--ignore-column` acts here, and nowhere else.
    pub(super) fn meaning<'a>(&self, name: &'a [u8]) -> Meaning<'a> {
        let plain = self.column_name(name);
        let claim_by = |flag: &str, order: usize| {
            let spelling = if flag.as_bytes() == name { Spelling::Exact } else { Spelling::Other };
            let rank = Rank::Given(order.min(MAX_GIVEN - 1) as u8, spelling);
            (self.column_name(flag.as_bytes()) == plain).then_some(rank)
        };
        let among =
            |flags: &[String]| flags.iter().zip(0..).find_map(|(flag, at)| claim_by(flag, at));

        let is_ignored = among(self.ignored).is_some()
            || is_no_name(&plain) && self.ignored.iter().any(String::is_empty);
        let noun = if is_ignored { Noun::Ignored } else { Noun::of(&plain) };
        let codes = match (noun, self.role()) {
            (Noun::Deadend | Noun::Deadends, Role::Deadends) => Rank::Wanted,
            (Noun::Target, Role::Targets) => Rank::Wanted,
            (Noun::Deadend | Noun::Deadends | Noun::Target, _) => Rank::OtherRole,
            (Noun::Code | Noun::Codes, _) => Rank::Codes,
            (Noun::Start, _) => Rank::Start,
            _ => Rank::Unknown,
        };
        let given_start = self.start_column.and_then(|flag| claim_by(flag, 0));
        let codes = among(self.columns).unwrap_or(codes);
        let sets = among(self.set_columns).or((noun == Noun::Set).then_some(Rank::Wanted));
        Meaning {
            name,
            root: None,
            noun,
            codes,
            sets,
            name_for_codes: codes.names(&plain),
            name_for_sets: sets.map_or(Names::NONE, |sets| sets.names(&plain)),
            start: given_start.or((noun == Noun::Start).then_some(Rank::Wanted)),
            plain,
        }
    }

    /// What the `path` of a nested key says, whose `root` has this length. No flag reads such a key, but
    /// `--ignore-column` covers all that lies under a name.
    pub(super) fn nested_meaning<'a>(&self, path: &'a [u8], root_len: usize) -> Meaning<'a> {
        let is_end_of_key = |&end: &usize| path.get(end).is_none_or(|&next| next == b'.');
        let is_ignored = |end| self.meaning(&path[..end]).noun == Noun::Ignored;
        let is_covered = !self.ignored.is_empty()
            && (root_len..=path.len()).filter(is_end_of_key).any(is_ignored);
        Meaning {
            name: path,
            root: Some(&path[..root_len]),
            plain: self.column_name(path),
            noun: if is_covered { Noun::Ignored } else { Noun::Unknown },
            codes: Rank::Unknown,
            sets: None,
            start: None,
            name_for_codes: Names::NONE,
            name_for_sets: Names::NONE,
        }
    }

    pub(super) fn meanings<'a>(&self, names: impl Iterator<Item = &'a [u8]>) -> Vec<Meaning<'a>> {
        names.map(|name| self.meaning(name)).collect()
    }

    /// The [`plain_name`] of a column. Under `--no-comments`, `# id,target` has the column `id`.
    pub(super) fn column_name(&self, name: &[u8]) -> String {
        let plain = plain_name(name);
        match plain.trim_start_matches(COMMENT_MARKS) {
            bare if self.no_comments() && !bare.is_empty() => bare.to_owned(),
            _ => plain,
        }
    }

    /// Fails for a flag none of whose names has been `found`, in this text or elsewhere.
    pub fn expect_found(&self, found: NamesFound, place: Place) -> Result<(), Error> {
        let other = self.found_elsewhere;
        let is_missing =
            |here: ReadBy, other: ReadBy| !here.is_always_given() && !other.is_ever_given();
        match (self.columns, self.set_columns) {
            (codes, sets) if codes.len().max(sets.len()) > MAX_GIVEN => {
                Err(place.error(Kind::ManyNames, ""))
            }
            ([name, ..], _) if is_missing(found.codes, other.codes) => {
                Err(place.error(Kind::NoSuchColumn, name))
            }
            (_, [name, ..]) if is_missing(found.sets, other.sets) => {
                Err(place.error(Kind::NoSuchSetColumn, name))
            }
            _ => Ok(()),
        }
    }

    /// Fails for targets that share a name with the deadends, where another name would do too.
    pub(super) fn expect_no_rival(&self, found: NamesFound) -> Result<(), Kind> {
        if self.role() == Role::Deadends {
            return Ok(());
        }
        let deadends = self.found_elsewhere;
        let of_codes = found.codes.doubt_beside(deadends.codes, "--column", self.columns);
        let of_sets = found.sets.doubt_beside(deadends.sets, "--set-column", self.set_columns);
        // One file that gives both has one column of sets.
        let doubt = of_sets.filter(|_| !self.gives_both).or(of_codes);
        doubt.map_or(Ok(()), |doubt| Err(Kind::SharedName(doubt.into())))
    }

    /// The error for columns or keys of which none is known to hold the codes.
    pub(super) fn no_column(&self) -> Kind {
        match self.columns {
            _ if self.subject == Subject::InnerList => Kind::InnerRecords,
            [] => Kind::NoColumnPicked,
            given => Kind::ColumnNotAmong { given: shorten(given.join(" or ").as_bytes()) },
        }
    }
}
