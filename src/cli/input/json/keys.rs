//! Which keys of the records hold the code and the name of its set.

use super::Object;
use crate::cli::input::columns::{Noun, Pick, Rank, pick_codes};
use crate::cli::input::report::{Error, Kind};
use crate::cli::input::rules::{Columns, Role, Rules};

/// The keys that one record has picked for all.
#[derive(Clone, PartialEq)]
pub struct Keys {
    pub code: String,
    /// The key that names the set, whether or not those are read.
    pub set: Option<String>,
    /// Which of the names that the user gave these are.
    pub found: Columns,
    /// Why the key of the code was picked.
    pub rank: Rank,
    /// That key is `deadends`, so a `name` beside it is that of a whole set.
    pub is_of_whole_sets: bool,
}

/// What the fast path does with the value of a key.
#[derive(Clone, Copy)]
pub enum Use {
    Code,
    Set,
    Start,
    Watched,
    /// It leaves the record to the real parser.
    Unusual,
    Nothing,
}

impl Keys {
    /// Fails for a record that can't be the model of the others.
    pub fn pick(model: &Object<'_>, rules: &Rules<'_>) -> Result<Keys, Error> {
        let about_model = |kind| model.cursor.error_about(model.cursor.rest(), kind);
        let meanings = model.meanings(rules);
        let codes = pick_codes(&meanings).map_err(about_model)?;
        let codes = codes.ok_or_else(|| about_model(no_key(model, rules)))?;
        let key = |pick: Pick| model.member(pick).0.to_owned();
        if codes.rank == Rank::OtherRole {
            return Err(model.cursor.error(Kind::OtherRole(rules.role)));
        }
        model.expect_none_of(rules.appended)?;

        let picks = rules.pick_beside(codes, &meanings).map_err(about_model)?;
        let found = rules.found(picks);
        if rules.role == Role::Targets {
            rules.expect_found(found, model.cursor.here())?;
            if rules.reads_sets && picks.sets.is_none() {
                return Err(model.cursor.error(Kind::NoSetColumn));
            }
        }
        Ok(Keys {
            code: key(codes),
            set: picks.sets.map(key),
            found,
            rank: codes.rank,
            is_of_whole_sets: meanings[codes.position].noun == Noun::Deadends,
        })
    }

    pub fn use_of(&self, key: &[u8], rules: &Rules<'_>) -> Use {
        let meaning = rules.meaning(key);
        let first_set = self.set.as_ref().filter(|_| rules.reads_sets).map(String::as_bytes);
        let may_tie = |first| meaning.sets.is_some() && meaning.sets <= rules.meaning(first).sets;
        match meaning.noun {
            _ if rules.appends(key) => Use::Unusual,
            _ if key == self.code.as_bytes() => Use::Code,
            _ if first_set == Some(key) => Use::Set,
            _ if first_set.is_some_and(may_tie) => Use::Unusual,
            Noun::Set if !rules.reads_sets => Use::Set,
            Noun::Name if rules.reads_one_lock() && self.is_of_whole_sets => Use::Set,
            _ if rules.reads_start && meaning.start.is_some_and(Rank::is_given) => Use::Start,
            Noun::Start if rules.reads_start && rules.start_column.is_some() => Use::Unusual,
            Noun::Start if rules.reads_start => Use::Start,
            noun if rules.watch(noun, self.rank, false).is_some() => Use::Watched,
            _ => Use::Nothing,
        }
    }
}

/// The error for an object with no known key. Only if it has a number can `--column` help.
fn no_key(object: &Object<'_>, rules: &Rules<'_>) -> Kind {
    let is_number = |value: &[u8]| !is_nested(value) && value.iter().any(u8::is_ascii_digit);
    match object.members().any(|(_, value)| is_number(value)) {
        true => rules.no_column(),
        false => Kind::NoCodeInObject,
    }
}

pub fn is_nested(value: &[u8]) -> bool {
    matches!(value, [b'[' | b'{', ..])
}
