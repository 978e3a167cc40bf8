//! The members of a lone object: which one holds the list, and what the others say.

use crate::cli::input::columns::{Meaning, Noun, Rank};
use crate::cli::input::json::{Key, Member};
use crate::cli::input::limits::{MAX_CASE, WINDOW};
use crate::cli::input::names_found::NamesFound;
use crate::cli::input::pasted::{Candidate, best_list};
use crate::cli::input::picks::{Pick, Picks};
use crate::cli::input::report::{Error, Kind, Notes, Place, Remark, Sign};
use crate::cli::input::rules::{Rules, Subject};
use crate::cli::input::syntax::CellSyntax;
use crate::cli::input::text::{Cursor, Step};

/// A nested key is compared with so many of the latest.
const RECENT: usize = 16;

/// Why a member is taken to hold the list.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    /// Its key has been picked, as `deadends` is.
    Picked(Rank),
    /// No key has, but it has the best list: `"jams": [...]`, or `"lock": {"deadends": [...]}`.
    Found(Rank),
}

/// Those that have come so far and can make a difference.
#[derive(Clone, PartialEq)]
pub struct Members {
    holder: Holder,
    kept: Vec<Kept>,
    /// Which of them is the holder.
    holder_at: usize,
    bytes: usize,
}

#[derive(Clone, PartialEq)]
struct Kept {
    key: Key,
    /// That of the holder is left out.
    value: Vec<u8>,
    place: Place,
}

#[derive(Clone, Default, PartialEq)]
pub struct Verdict {
    pub found: NamesFound,
    pub start: Option<(u32, Place)>,
}

impl Holder {
    pub fn rank(self) -> Rank {
        match self {
            Holder::Picked(rank) | Holder::Found(rank) => rank,
        }
    }

    /// Where the list's parser begins. A list that was found is read with its labels, of which the key is one.
    pub fn begin_of_list<'a>(self, member: &Member<'a>) -> Cursor<'a> {
        match self {
            Holder::Picked(_) => {
                member.begin.moved_to(member.begin.range_of(member.value.text).start)
            }
            Holder::Found(_) => member.begin,
        }
    }

    /// The rules for that parser, in an object that is read by these.
    pub fn rules_of_list<'a>(self, rules: &Rules<'a>) -> Rules<'a> {
        match self {
            Holder::Picked(_) => rules.of_inner_list(),
            Holder::Found(_) => *rules,
        }
    }
}

/// The best list in a `member`, and the claim that it gives the member. A remark makes none, and nor does
/// the last word of a key such as `old deadends`.
pub fn list_in<'a>(
    member: &Member<'a>,
    key: &Meaning<'_>,
    rules: &Rules<'_>,
) -> Step<Option<(Candidate<'a>, Rank)>> {
    if key.noun == Noun::Ignored {
        return Ok(None);
    }
    let Member { begin, value, .. } = member;
    let len = if value.is_long { usize::MAX } else { begin.range_of(value.text).end - begin.at };
    let best = best_list(begin.limited_to(len.min(WINDOW)), false, rules)?;
    Ok(best.map(|best| {
        let is_deeper = best.list.depth() > 0 && !best.list.is_in_string;
        let rank = if is_deeper { best.name } else { key.codes };
        (best, rank)
    }))
}

impl Members {
    pub fn new(holder: Holder) -> Members {
        Members { holder, kept: Vec::new(), holder_at: 0, bytes: 0 }
    }

    /// Adds the `member` at the cursor, which holds the list.
    pub fn add_holder(&mut self, member: &Member<'_>, cursor: &mut Cursor<'_>) -> Step<()> {
        self.holder_at = self.kept.len();
        self.keep(Key::new(member.key.clone()), b"", cursor)
    }

    /// Adds any other. It fails for one that could as well hold the list.
    pub fn add(
        &mut self,
        member: &Member<'_>,
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<()> {
        let (key, value) = (rules.meaning(member.key.as_bytes()), member.value.text);
        if let Some(kind) = self.rivalry(member, &key, rules)? {
            return Err(cursor.error(kind).into());
        }
        let is_list = value[0] == b'[' && rules.holds_codes(value, Sign::Code);
        if is_list && key.noun != Noun::Ignored || key.codes.names_the_codes() {
            notes.add(Remark::SkippedCodes, || cursor.here());
        }
        let sign = self.rules_of_keys(rules).strictest_sign(&key);
        if key.has_a_say() || sign.is_some_and(|sign| rules.holds_codes(value, sign)) {
            self.keep(Key::new(member.key.clone()), value, cursor)?;
        }
        Ok(())
    }

    /// Adds a nested `key` whose `value` holds codes. One of an array's many is enough.
    pub fn add_nested(&mut self, key: Key, value: &[u8], cursor: &mut Cursor<'_>) -> Step<()> {
        match self.kept.iter().rev().take(RECENT).any(|kept| kept.key == key) {
            true => Ok(()),
            false => self.keep(key, value, cursor),
        }
    }

    /// Picks among the keys so far, and fails for codes under a watched one.
    pub fn judge(&self, rules: &Rules<'_>) -> Result<Verdict, Error> {
        let (kept, rules) = (&self.kept, &self.rules_of_keys(rules));
        let meanings = Vec::from_iter(kept.iter().map(|member| member.key.meaning(rules)));
        let Meaning { codes: rank, noun, .. } = meanings[self.holder_at];
        let codes = Pick { position: self.holder_at, rank, noun };
        let picks = Picks::beside(codes, &meanings, CellSyntax::Json, rules).map_err(|kind| {
            let others = kept.iter().filter(|member| !member.value.is_empty());
            let keys = Vec::from_iter(others.map(|member| member.key.path())).join(",");
            kept[self.holder_at].place.clone().error_in_names(kind, keys)
        })?;
        picks.watched.expect_no_codes(
            kept.len(),
            |at| &kept[at].value,
            |at| kept[at].place.clone(),
            rules,
        )?;

        let mut verdict = Verdict { found: picks.found, start: None };
        if let Some(Kept { value, place, .. }) = picks.start.map(|start| &kept[start.position]) {
            let start = CellSyntax::Json.start(value, rules, || place.clone())?;
            verdict.start = start.map(|start| (start, place.clone()));
        }
        Ok(verdict)
    }

    /// The object of one lock is held to the rules for a file of sets, if it could stand in one.
    fn rules_of_keys<'a>(&self, rules: &Rules<'a>) -> Rules<'a> {
        match (self.holder, rules.subject) {
            (Holder::Picked(_), Subject::OneLock) => Rules { subject: Subject::Sets, ..*rules },
            _ => *rules,
        }
    }

    /// The error for a `member` with this `key`, if it could as well hold the list.
    fn rivalry(
        &self,
        member: &Member<'_>,
        key: &Meaning<'_>,
        rules: &Rules<'_>,
    ) -> Step<Option<Kind>> {
        Ok(match self.holder {
            Holder::Picked(rank) => (!rank.beats(key.codes)).then_some(Kind::SecondList),
            Holder::Found(_) if key.codes.is_asked_for() => Some(Kind::SecondList),
            Holder::Found(rank) => match list_in(member, key, rules)? {
                Some((_, other)) if rank.beats(other) && !other.names_the_codes() => None,
                Some((best, _)) if best.list.depth() > 0 => {
                    Some(Kind::MayWrap(Kind::SecondList.into()))
                }
                other => other.map(|_| Kind::SecondList),
            },
        })
    }

    fn keep(&mut self, key: Key, value: &[u8], cursor: &mut Cursor<'_>) -> Step<()> {
        let place = cursor.count_to_here();
        self.bytes += size_of::<Kept>() + key.path().len() + value.len() + place.name.len();
        if self.bytes > MAX_CASE {
            return Err(place.error(Kind::ManyMembers, "").into());
        }
        self.kept.push(Kept { key, value: value.to_vec(), place });
        Ok(())
    }
}
