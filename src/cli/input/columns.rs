//! Which column, key or label holds the codes, which names their set, and which gives its start.

use bstr::ByteSlice;

use super::report::{Error, Kind, Place, Remark};
use super::rules::{Columns, Origin, Role, Rules};
use super::text::is_quote;
use crate::cli::shared::shorten;

const COMMENT_MARKS: [char; 2] = ['#', '/'];

/// What the name of a column, a key or a label says about its codes, from the best claim to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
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

/// A column or a key that has been picked.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pick {
    pub position: usize,
    /// Why it was picked.
    pub name: Rank,
}

/// The columns beside that of the codes.
pub(super) struct Others {
    /// The one that names the sets, whether or not they are read.
    pub sets: Option<Pick>,
    /// The position of the one that `--start-column` means.
    pub start: Option<usize>,
    /// What the user should know about those that are not read.
    pub remarks: Vec<Remark>,
}

/// A key of a JSON object.
#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    pub text: &'a str,
    pub holds_array: bool,
}

/// What the keys of one object in a file of sets hold. No other object has a say in this.
pub(super) struct SetKeys {
    pub deadends: Pick,
    pub name: Option<Pick>,
    pub start: Option<Pick>,
    /// It is a set of its own, and not one of the rows that come to a set.
    pub is_whole: bool,
    /// What the user should know about this choice.
    pub remarks: Vec<Remark>,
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

impl Rules<'_> {
    /// What a [`plain_name`] says.
    pub(super) fn rank(&self, plain: &str) -> Rank {
        if let Some(order) =
            self.columns.iter().position(|given| self.column_name(given.as_bytes()) == plain)
        {
            return Rank::Given(order);
        }
        match (singular(plain), self.role) {
            ("deadend", Role::Deadends) | ("target", Role::Targets) => Rank::Wanted,
            ("deadend" | "target", _) => Rank::OtherRole,
            ("code", _) => Rank::Codes,
            ("start", _) => Rank::Start,
            _ => Rank::Unknown,
        }
    }

    /// The [`plain_name`] of a column. Under `--no-comments`, `# id,target` has the column `id`.
    pub(super) fn column_name(&self, name: &[u8]) -> String {
        let plain = plain_name(name);
        match plain.trim_start_matches(COMMENT_MARKS) {
            bare if self.no_comments && !bare.is_empty() => bare.to_owned(),
            _ => plain,
        }
    }

    /// The one of `names` that holds the codes, if any does. The error is for a tie.
    pub(super) fn pick<'a>(
        &self,
        names: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Option<Pick>, Kind> {
        let mut picks: Vec<Pick> = names
            .enumerate()
            .map(|(position, name)| Pick { position, name: self.rank(&self.column_name(name)) })
            .filter(|pick| !matches!(pick.name, Rank::Unknown | Rank::Start))
            .collect();
        picks.sort_by_key(|pick| pick.name);
        match picks[..] {
            [first, second, ..] if first.name == second.name => Err(Kind::TwoColumns),
            _ => Ok(picks.first().copied()),
        }
    }

    /// What the other `names` of a header or of a first record hold, beside the column of the `codes`.
    pub(super) fn pick_others(&self, names: &[&[u8]], codes: Pick) -> Result<Others, Kind> {
        let plain: Vec<String> = names.iter().map(|name| self.column_name(name)).collect();
        let sets = self.pick_sets(&plain)?.filter(|sets| sets.position != codes.position);
        let given_start = self.start_column.map(|given| self.column_name(given.as_bytes()));
        let start = only((0..plain.len()).filter(|&at| Some(&plain[at]) == given_start.as_ref()))?;

        let read_sets = sets.filter(|_| self.reads_sets).map(|sets| sets.position);
        let read = [read_sets, start].into_iter().flatten().collect::<Vec<_>>();
        let remarks = self.remarks_on_unread(names, codes, &read, start.is_some());
        Ok(Others { sets, start, remarks })
    }

    /// The notes on those `names` that are neither that of the `codes` nor at a position that is `read`.
    fn remarks_on_unread(
        &self,
        names: &[&[u8]],
        codes: Pick,
        read: &[usize],
        has_start: bool,
    ) -> Vec<Remark> {
        let is_unread = |at: &usize| *at != codes.position && !read.contains(at);
        let mut unread = (0..names.len()).filter(is_unread).map(|at| names[at]);
        let mut remarks = Vec::new();
        if !has_start && unread.clone().any(|name| self.is_like_a_start(name)) {
            remarks.push(Remark::UnreadStart);
        }
        // A merge of two data frames leaves `target_x` and `target_y`.
        let wanted = if self.role == Role::Targets { "target" } else { "deadend" };
        if codes.name == Rank::Codes
            && let Some(likelier) = unread.find(|name| self.column_name(name).starts_with(wanted))
        {
            remarks.push(Remark::LikelierColumn(shorten(likelier)));
        }
        remarks
    }

    /// The one of the plain `names` that names the sets: one of `--set-column`, or else `set`.
    fn pick_sets(&self, names: &[String]) -> Result<Option<Pick>, Kind> {
        let mut given =
            self.set_columns.iter().map(|given| self.column_name(given.as_bytes())).enumerate();
        let (wanted, name) = match given.find(|(_, given)| names.contains(given)) {
            Some((order, given)) => (given, Rank::Given(order)),
            None => ("set".to_owned(), Rank::Wanted),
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
    pub fn expect_found(&self, found: Columns, place: Place) -> Result<(), Error> {
        let found = found.or(self.found_elsewhere);
        match (self.columns, self.set_columns) {
            ([name, ..], _) if !found.column => Err(place.error(Kind::NoSuchColumn, name)),
            (_, [name, ..]) if !found.set_column => Err(place.error(Kind::NoSuchSetColumn, name)),
            _ => Ok(()),
        }
    }

    /// Whether a column or key that is not read seems to hold a start. In a file of deadends or of sets,
    /// where one is likely, `Start Position` is enough.
    fn is_like_a_start(&self, name: &[u8]) -> bool {
        let plain = self.column_name(name);
        self.rank(&plain) == Rank::Start || self.may_have_starts() && plain.starts_with("start")
    }

    /// [`Rules::is_like_a_start`] for a key of JSON. Nearly every one fails the first, far quicker test.
    #[inline(always)]
    pub(super) fn is_key_like_a_start(&self, key: &[u8]) -> bool {
        key.first_chunk::<5>().is_some_and(|word| word.eq_ignore_ascii_case(b"start"))
            && (key.len() == 5 || self.may_have_starts())
            && self.is_like_a_start(key)
    }

    /// Whether `--start-column` could apply to the text.
    fn may_have_starts(&self) -> bool {
        self.role == Role::Deadends && (self.reads_sets || self.origin == Origin::File)
    }

    /// The error for columns or keys of which none is known to hold the codes.
    pub(super) fn no_column(&self) -> Kind {
        match self.columns {
            [] => Kind::NoColumnPicked,
            given => Kind::ColumnNotAmong { given: shorten(given.join(" or ").as_bytes()) },
        }
    }
}

/// The keys of an object that is a case, a set, or a row of a set.
impl Rules<'_> {
    /// Picks among the `keys` of an object in a file of sets.
    ///
    /// ```text
    /// {"name": "front", "deadends": ["0001", "0009"], "start": "0005"}      a whole set
    /// {"set": "front", "deadend": "0001", "name": "who found it"}           a row
    /// ```
    pub(super) fn pick_in_set(&self, keys: &[Key<'_>], is_in_array: bool) -> Result<SetKeys, Kind> {
        let names = &KeyIndex::new(keys);
        let deadends = self.pick_deadends(names)?;
        let is_array = keys[deadends.position].holds_array;
        let beside = |pick: &Pick| pick.position != deadends.position;
        let given_set = names.first_given(self.set_columns).filter(beside);
        let set = given_set.or(names.first("set").map(Pick::wanted)).filter(beside);

        // A key of `--column` may hold all of a set's deadends, or one of them. Where the object has a
        // `set` and the value is no array, only its framing can tell, and programs rely on that.
        let has_list_key = deadends.name.is_given() || names.plain[deadends.position] == "deadends";
        let may_be_whole = has_list_key
            && (!deadends.name.is_given() || is_array || !is_in_array || set.is_none());

        let [exact_name, any_name] = [names.exact("name"), names.first("name")]
            .map(|position| position.map(Pick::wanted).filter(beside));
        let is_list = deadends.name.is_asked_for() || is_array && deadends.name.names_the_codes();
        let name = given_set.or(exact_name.filter(|_| may_be_whole)).or(set);
        let name = name.or(any_name.filter(|_| is_list));
        let is_named_by_set = set.is_some() && set == name;

        let given_start = self.start_column.map(|given| names.only(given)).transpose()?.flatten();
        let start = given_start.map(|position| Pick { position, name: Rank::Given(0) });
        let start = start.or(names.exact("start").filter(|_| may_be_whole).map(Pick::wanted));
        let texts = Vec::from_iter(keys.iter().map(|key| key.text.as_bytes()));
        let read = Vec::from_iter(name.iter().chain(&start).map(|pick| pick.position));
        let mut remarks = self.remarks_on_unread(&texts, deadends, &read, start.is_some());
        remarks.extend((deadends.name == Rank::OtherRole).then_some(Remark::OtherRole));

        let is_whole = may_be_whole && (is_array || !is_named_by_set);
        Ok(SetKeys { deadends, name, start, is_whole, remarks })
    }

    fn pick_deadends(&self, names: &KeyIndex<'_>) -> Result<Pick, Kind> {
        for (order, given) in self.columns.iter().enumerate() {
            if let Some(position) = names.only(given)? {
                return Ok(Pick { position, name: Rank::Given(order) });
            }
        }
        match names.exact("deadends").or(names.exact("deadend")) {
            Some(position) => Ok(Pick::wanted(position)),
            None => self.pick(names.keys.iter().map(|key| key.text.as_bytes()))?.ok_or_else(|| {
                let wanted = self.columns.first().map_or("deadends", String::as_str);
                Kind::NoKey(shorten(wanted.as_bytes()))
            }),
        }
    }

    /// Whether the `keys` are the names of sets, as in `{"front": ["0001"], "back": []}`. With a known
    /// name among them, they are more likely the columns of a table.
    pub(super) fn are_names_of_sets(&self, keys: &[Key<'_>]) -> bool {
        let names = KeyIndex::new(keys);
        let has_known_name = names.plain.iter().any(|plain| self.rank(plain) != Rank::Unknown)
            || names.first_given(self.set_columns).is_some()
            || ["set", "sets", "name", "names"]
                .into_iter()
                .chain(self.start_column)
                .any(|known| names.first(known).is_some());
        !has_known_name && keys.iter().all(|key| key.holds_array)
    }
}

/// The one of the `keys` of a case that is `wanted`, or else that a header's rule would take for it.
pub(super) fn key_in_case<'a>(
    keys: impl Iterator<Item = &'a str> + Clone,
    wanted: &'static str,
) -> Result<&'a str, Kind> {
    if keys.clone().any(|key| key == wanted) {
        return Ok(wanted);
    }
    let like = keys.filter(|key| singular(&plain_name(key.as_bytes())) == singular(wanted));
    only(like)?.ok_or_else(|| Kind::NoKey(wanted.to_owned()))
}

/// The keys of an object, to be found as a header's names are. A key that is spelled exactly wins.
struct KeyIndex<'a> {
    keys: &'a [Key<'a>],
    plain: Vec<String>,
}

impl<'a> KeyIndex<'a> {
    fn new(keys: &'a [Key<'a>]) -> KeyIndex<'a> {
        KeyIndex { keys, plain: keys.iter().map(|key| plain_name(key.text.as_bytes())).collect() }
    }

    fn exact(&self, wanted: &str) -> Option<usize> {
        self.keys.iter().position(|key| key.text == wanted)
    }

    fn like(&self, wanted: &str) -> impl Iterator<Item = usize> {
        let wanted = plain_name(wanted.as_bytes());
        (0..self.plain.len()).filter(move |&at| self.plain[at] == wanted)
    }

    fn first(&self, wanted: &str) -> Option<usize> {
        self.exact(wanted).or_else(|| self.like(wanted).next())
    }

    /// Unlike [`KeyIndex::first`], it fails for a tie.
    fn only(&self, wanted: &str) -> Result<Option<usize>, Kind> {
        self.exact(wanted).map_or_else(|| only(self.like(wanted)), |exact| Ok(Some(exact)))
    }

    /// The key for the first of the `given` names that has one.
    fn first_given(&self, given: &[String]) -> Option<Pick> {
        given.iter().enumerate().find_map(|(order, name)| {
            Some(Pick { position: self.first(name)?, name: Rank::Given(order) })
        })
    }
}

impl Pick {
    fn wanted(position: usize) -> Pick {
        Pick { position, name: Rank::Wanted }
    }
}

fn singular(plain: &str) -> &str {
    plain.strip_suffix('s').unwrap_or(plain)
}

/// The one match, if there is any. The error is for a tie.
fn only<T>(mut matches: impl Iterator<Item = T>) -> Result<Option<T>, Kind> {
    let first = matches.next();
    if matches.next().is_some() { Err(Kind::TwoColumns) } else { Ok(first) }
}
