//! What the keys of one object in a file of sets hold. No other object has a say in this.
//!
//! ```text
//! {"name": "front", "deadends": ["0001", "0009"], "start": "0005"}      a whole set
//! {"set": "front", "deadend": "0001", "name": "who found it"}           a row
//! ```

use super::{Members, Object};
use crate::cli::input::columns::{Noun, Picks, Rank, best, pick_codes, plain_name};
use crate::cli::input::report::Kind;
use crate::cli::input::rules::Rules;
use crate::cli::shared::shorten;

#[derive(Clone, Copy)]
pub struct SetKeys {
    /// Its pick of the sets is the key of its name.
    pub picks: Picks,
    /// It is a set of its own, and not one of the rows that come to a set.
    pub is_whole: bool,
}

impl SetKeys {
    #[inline(always)]
    pub fn pick(members: &Members<'_>, rules: &Rules<'_>) -> Result<SetKeys, Kind> {
        let meanings = &members.meanings;
        let codes = match pick_codes(meanings)? {
            Some(codes) if codes.rank == Rank::OtherRole => {
                return Err(Kind::OtherRole(rules.role));
            }
            Some(codes) => codes,
            None => {
                let wanted = rules.columns.first().map_or("deadends", String::as_str);
                return Err(Kind::NoKey(shorten(wanted.as_bytes())));
            }
        };
        let picks = rules.pick_beside(codes, meanings)?;
        let noun = meanings[codes.position].noun;
        let is_whole = picks.sets.is_none() && !matches!(noun, Noun::Deadend | Noun::Code);

        let name = || {
            best(meanings, |at, meaning| {
                (meaning.noun == Noun::Name && at != codes.position).then_some(Rank::Wanted)
            })
        };
        let is_list = || noun == Noun::Deadends || members.value(codes).starts_with(b"[");
        let sets = match picks.sets {
            Some(set) if !set.rank.is_given() && is_list() && name()?.is_some() => {
                return Err(Kind::SetAndName);
            }
            Some(set) => Some(set),
            None => name()?,
        };
        Ok(SetKeys { picks: Picks { sets, ..picks }, is_whole })
    }
}

/// Whether the keys are the names of sets, as in `{"front": ["0001"], "back": []}`. With a known name
/// among them, they are more likely the columns of a table.
pub fn is_map_of_sets(object: &Object<'_>, rules: &Rules<'_>) -> bool {
    object.members().all(|(key, value)| {
        let meaning = rules.meaning(key.as_bytes());
        let is_known = meaning.codes != Rank::Unknown
            || meaning.sets.or(meaning.start).is_some()
            || matches!(plain_name(key.as_bytes()).as_str(), "sets" | "name" | "names");
        !is_known && value.starts_with(b"[")
    })
}
