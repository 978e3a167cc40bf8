//! Which names a text is read by, and which others it has. A flag applies to the deadends and to the
//! targets alike, so a name that was meant for one file can take a column of the other:
//!
//! ```text
//! doors.csv   id,deadend
//! orders.csv  id,set,target       under `--set-column id`, each order's own id would be its door
//! ```
//!
//! So it is an error if both are read by the same given name, and either has another that would do.

use std::ops::BitOr;

use super::limits::MAX_GIVEN;
use super::report::{Rival, SharedName, Whose};

/// The names that are read without a flag.
const KNOWN: [&str; 7] = ["set", "deadend", "deadends", "target", "targets", "code", "codes"];
const _: () = assert!(MAX_GIVEN + KNOWN.len() <= u64::BITS as usize);

/// Some names, with a bit for each: first those given with a flag, and then the known ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Names(u64);

/// The names for one purpose in a text. Each object of a file may have its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReadBy {
    /// The given names that it is read by.
    given: Names,
    /// Some of it is read by a name that was not given, or by none.
    is_partly_by_default: bool,
    /// All that it could be read by.
    present: Names,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NamesFound {
    pub codes: ReadBy,
    pub sets: ReadBy,
    /// It has a column of starts, which is that of `--start-column` if the flag is given.
    pub start: bool,
}

impl Names {
    pub const NONE: Names = Names(0);
    const ALL_GIVEN: Names = Names((1 << MAX_GIVEN) - 1);

    /// The name that a flag gives after so many others.
    pub(super) const fn given(order: u8) -> Names {
        Names(1 << order)
    }

    pub(super) fn known(plain: &str) -> Names {
        Names(KNOWN.iter().position(|&known| known == plain).map_or(0, |at| 1 << (MAX_GIVEN + at)))
    }

    fn among(self, others: Names) -> Names {
        Names(self.0 & others.0)
    }

    fn without(self, others: Names) -> Names {
        Names(self.0 & !others.0)
    }

    fn first(self) -> Option<Names> {
        (self != Names::NONE).then(|| Names(1 << self.0.trailing_zeros()))
    }

    fn has(self, name: Names) -> bool {
        self.among(name) != Names::NONE
    }

    /// The text of this one name, where a flag has `given` these.
    fn text(self, given: &[String]) -> String {
        let bit = self.0.trailing_zeros() as usize;
        given.get(bit).cloned().unwrap_or_else(|| KNOWN[bit - MAX_GIVEN].to_owned())
    }
}

impl ReadBy {
    pub const NOTHING: ReadBy =
        ReadBy { given: Names::NONE, is_partly_by_default: false, present: Names::NONE };
    /// For a text whose names are not known yet, and will be checked once they are.
    pub const PRESUMED: ReadBy = ReadBy { given: Names::ALL_GIVEN, ..ReadBy::NOTHING };

    /// For a text that is read by the name `used`.
    pub(super) fn new(used: Names) -> ReadBy {
        let given = used.among(Names::ALL_GIVEN);
        ReadBy { given, is_partly_by_default: given == Names::NONE, present: used }
    }

    /// The same for a text that has these `names` too.
    pub(super) fn beside(self, names: Names) -> ReadBy {
        ReadBy { present: self.present | names, ..self }
    }

    pub(super) fn is_ever_given(self) -> bool {
        self.given != Names::NONE
    }

    pub(super) fn is_always_given(self) -> bool {
        self.is_ever_given() && !self.is_partly_by_default
    }

    /// The doubt about targets that are read so, beside these `deadends`, where a `flag` has `given` these names.
    pub(super) fn doubt_beside(
        self,
        deadends: ReadBy,
        flag: &'static str,
        given: &[String],
    ) -> Option<SharedName> {
        let shared = self.given.among(deadends.given).first()?;
        let rival_in = |file: ReadBy| file.present.without(shared).first();
        let rival = rival_in(self).or(rival_in(deadends))?;
        let whose = match (deadends.present.has(rival), self.present.has(rival)) {
            (true, true) => Whose::Both,
            (true, false) => Whose::Deadends,
            (false, _) => Whose::Targets,
        };
        let rival = Rival { name: rival.text(given), is_given: Names::ALL_GIVEN.has(rival), whose };
        Some(SharedName { flag, name: shared.text(given), rival })
    }
}

impl NamesFound {
    pub const NONE: NamesFound =
        NamesFound { codes: ReadBy::NOTHING, sets: ReadBy::NOTHING, start: false };

    /// For a list that has no other columns.
    pub fn of_codes(codes: ReadBy) -> NamesFound {
        NamesFound { codes, ..NamesFound::NONE }
    }
}

impl BitOr for Names {
    type Output = Names;

    #[inline]
    fn bitor(self, other: Names) -> Names {
        Names(self.0 | other.0)
    }
}

impl BitOr for ReadBy {
    type Output = ReadBy;

    #[inline]
    fn bitor(self, other: ReadBy) -> ReadBy {
        ReadBy {
            given: self.given | other.given,
            is_partly_by_default: self.is_partly_by_default | other.is_partly_by_default,
            present: self.present | other.present,
        }
    }
}

/// What two parts of one text come to.
impl BitOr for NamesFound {
    type Output = NamesFound;

    #[inline]
    fn bitor(self, other: NamesFound) -> NamesFound {
        NamesFound {
            codes: self.codes | other.codes,
            sets: self.sets | other.sets,
            start: self.start | other.start,
        }
    }
}
