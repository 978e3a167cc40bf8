//! One label, and how far its values have come.

use arrayvec::ArrayString;

use crate::cli::input::columns::Rank;
use crate::cli::input::names_found::Names;

#[derive(Clone, Copy, PartialEq)]
pub struct Label {
    pub name: Rank,
    /// The known or given name that gives it that rank.
    pub known_as: Names,
    /// Its last few words, as in `Initial position`.
    pub text: ArrayString<64>,
    pub values: Values,
    /// Whether a single bare code after it makes a list. That is so for `deadends: 0201`, but after
    /// `Number of deadends:` or `Code:` the number may well be something else.
    pub takes_one_code: bool,
    /// It stands inside a quoted string.
    pub is_in_string: bool,
    /// How many brackets were open where it stands. It ends with the innermost of them.
    pub depth: usize,
}

/// The state of a label. The parent module has the table of its transitions.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    /// None has come yet.
    Awaited,
    /// Some have come, and more may follow on this line.
    Coming,
    /// Their line has ended, so only a bullet can bring more.
    Paused,
}

impl Label {
    pub fn with(self, values: Values) -> Label {
        Label { values, ..self }
    }

    pub fn awaits_value(&self) -> bool {
        self.values == Values::Awaited
    }

    /// What becomes of it at the end of a line, unless its mark was the last thing there.
    pub fn after_line_end(self) -> Option<Label> {
        (!self.awaits_value()).then(|| self.with(Values::Paused))
    }

    /// What becomes of it at a bullet. A list in YAML may well have only one item.
    pub fn after_bullet(self) -> Label {
        let values = if self.awaits_value() { Values::Awaited } else { Values::Coming };
        Label { values, takes_one_code: true, ..self }
    }
}
