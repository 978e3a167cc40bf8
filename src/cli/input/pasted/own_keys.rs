//! The other keys of a lone JSON object around a list, such as the start in
//! `{"deadends": ["0001"], "start": "0003"}`. The object may be of any size, so it is never parsed whole.

use std::mem;

use crate::cli::input::columns::{Noun, Rank};
use crate::cli::input::limits::MAX_WORD;
use crate::cli::input::picks::{Pick, Picks};
use crate::cli::input::report::{Error, Kind, Place};
use crate::cli::input::rules::{Rules, Subject};
use crate::cli::input::syntax::CellSyntax;
use crate::cli::input::text::{Cursor, Step};
use crate::cli::shared::SetName;

/// So that memory stays bounded, an object with more keys that matter is judged in parts.
const MOST_MEMBERS: usize = 1024;

#[derive(Clone, Default, PartialEq)]
pub struct OwnKeys {
    pub has_start_key: bool,
    pub start: Option<(u32, Place)>,
    set: Option<SetName>,
    /// Those that matter, since the last were judged.
    members: Vec<Member>,
    /// The latest, which may yet turn out to hold the list.
    current: Option<Member>,
    /// Which of the `members` does.
    list: Option<usize>,
}

#[derive(Clone, PartialEq)]
struct Member {
    key: Vec<u8>,
    value: Vec<u8>,
    place: Place,
}

impl OwnKeys {
    /// Takes the member with this `key`, whose value comes `after` it. The list's label has the rank `codes`.
    pub fn take(
        &mut self,
        key: &[u8],
        after: Cursor<'_>,
        codes: Rank,
        rules: &Rules<'_>,
    ) -> Step<()> {
        let meaning = rules.meaning(key);
        let mut member = None;
        if meaning.has_a_say() || rules.strictest_watch(&meaning).is_some() {
            let value = value_at(after)?.to_vec();
            member = Some(Member { key: key.to_vec(), value, place: after.here() });
        }
        self.members.extend(mem::replace(&mut self.current, member));
        if self.members.len() == MOST_MEMBERS {
            self.judge(codes, rules)?;
        }
        Ok(())
    }

    /// Makes the latest member that of the list, whose value is read and so is not judged.
    pub fn enter_list(&mut self, place: Place) {
        self.list = Some(self.members.len());
        self.current = Some(Member { key: Vec::new(), value: Vec::new(), place });
    }

    /// Takes the end of the object, or of the text.
    pub fn end(&mut self, codes: Rank, rules: &Rules<'_>) -> Result<(), Error> {
        self.members.extend(self.current.take());
        self.judge(codes, rules)
    }

    /// Picks among the keys that have been taken, beside a list whose label has the rank `codes`.
    pub fn judge(&mut self, codes: Rank, rules: &Rules<'_>) -> Result<(), Error> {
        let members = mem::take(&mut self.members);
        let list_position = self.list.take().unwrap_or(members.len());
        let Some(last) = members.last() else {
            return Ok(());
        };
        let mut meanings = rules.meanings(members.iter().map(|member| &*member.key));
        meanings.push(rules.meaning(b""));
        let list = Pick { position: list_position, rank: codes, noun: Noun::Unknown };
        let picks = Picks::beside(list, &meanings, CellSyntax::Json, rules);
        let picks = picks.map_err(|kind| {
            let keys = members.iter().map(|member| &*member.key).filter(|key| !key.is_empty());
            last.place.clone().error(kind, Vec::from_iter(keys).join(&b','))
        })?;
        picks.watched.expect_no_codes(
            |at| members.get(at).map_or(&[][..], |member| &member.value),
            |at| members[at].place.clone(),
            rules,
        )?;

        self.has_start_key |= picks.found.start;
        picks.start.map_or(Ok(()), |start| self.add_start(&members[start.position], rules))?;
        let set = picks.sets.filter(|_| rules.subject == Subject::OneLock);
        set.map_or(Ok(()), |set| self.add_set(&members[set.position]))
    }

    fn add_start(
        &mut self,
        Member { value, place, .. }: &Member,
        rules: &Rules<'_>,
    ) -> Result<(), Error> {
        let Some(start) = CellSyntax::Json.start(value, rules, || place.clone())? else {
            return Ok(());
        };
        match *self.start.get_or_insert((start, place.clone())) {
            (first, _) if first != start => Err(rules.second_start(first, start, place.clone())),
            _ => Ok(()),
        }
    }

    /// Further objects may follow the one with the list, but they must not name another set.
    fn add_set(&mut self, Member { value, place, .. }: &Member) -> Result<(), Error> {
        let Some(name) = CellSyntax::Json.name(value) else {
            return Ok(());
        };
        match self.set.get_or_insert(name.clone()) {
            first if *first != name => {
                Err(place.clone().error(Kind::SecondSet(first.clone()), name.as_bytes()))
            }
            _ => Ok(()),
        }
    }
}

/// The value that comes next, or as much of it as a word may have.
fn value_at<'a>(mut cursor: Cursor<'a>) -> Step<&'a [u8]> {
    cursor.skip_blanks()?;
    let cursor = cursor.limited_to(MAX_WORD);
    let rest = cursor.rest();
    let len = match rest {
        [b'[', ..] => memchr::memchr(b']', rest).map(|close| close + 1),
        [b'"', inside @ ..] => memchr::memchr(b'"', inside).map(|close| close + 2),
        _ => rest.iter().position(|byte| b",}\r\n".contains(byte)),
    };
    len.map_or_else(|| cursor.expect_last().map(|()| rest), |len| Ok(rest[..len].trim_ascii_end()))
}
