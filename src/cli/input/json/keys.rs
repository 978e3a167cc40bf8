//! Which keys of the records hold the code and the name of its set.

use super::Object;
use crate::cli::input::columns::{Others, Pick, Rank};
use crate::cli::input::report::{Error, Kind, Remark};
use crate::cli::input::rules::{Columns, Role, Rules};

/// The keys that one record has picked for all.
#[derive(Clone, PartialEq)]
pub struct Keys {
    pub code: String,
    /// The key that names each record's set, if those are read.
    pub set: Option<String>,
    /// Which of the names that the user gave these are.
    pub found: Columns,
    /// What the user should know about this choice.
    pub remarks: Vec<Remark>,
}

impl Keys {
    /// Fails for a record that can't be the model of the others.
    pub fn pick(model: &Object<'_>, rules: &Rules<'_>) -> Result<Keys, Error> {
        let about_model = |kind| model.cursor.error_about(model.cursor.rest(), kind);
        let code = model.pick(rules).map_err(about_model)?;
        let code = code.ok_or_else(|| about_model(no_key(model, rules)))?;
        model.expect_none_of(rules.appended)?;
        let names = Vec::from_iter(model.keys().map(str::as_bytes));
        let Others { sets, remarks, .. } = rules.pick_others(&names, code).map_err(about_model)?;

        let key = |pick: Pick| model.member(pick).0.to_owned();
        let read_sets = sets.filter(|_| rules.reads_sets);
        let found = Columns {
            column: code.name.is_given(),
            set_column: read_sets.is_some_and(|sets| sets.name.is_given()),
            start_column: false,
        };
        let mut keys = Keys { code: key(code), set: read_sets.map(key), found, remarks };
        if code.name == Rank::OtherRole {
            keys.remarks.push(Remark::OtherRole);
        }
        if rules.role == Role::Targets {
            rules.expect_found(found, model.cursor.here())?;
            match (sets, rules.reads_sets) {
                (None, true) => return Err(model.cursor.error(Kind::NoSetColumn)),
                (Some(_), false) => keys.remarks.push(Remark::TargetsOfSets),
                _ => {}
            }
            if code.name != Rank::OtherRole && model.keys().any(|key| key == "deadends") {
                keys.remarks.push(Remark::CasesAsTargets);
            }
        }
        Ok(keys)
    }

    #[inline(always)]
    pub fn is_set(&self, key: &[u8]) -> bool {
        self.set.as_ref().is_some_and(|set| key == set.as_bytes())
    }

    #[inline(always)]
    pub fn is_unread_start(&self, key: &[u8], rules: &Rules<'_>) -> bool {
        rules.is_key_like_a_start(key) && key != self.code.as_bytes() && !self.is_set(key)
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
