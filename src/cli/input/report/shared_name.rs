//! The message for two files that are read by one name, although another would do for one of them.

use std::fmt;

use crate::cli::shared::quote;

#[derive(Clone, Debug)]
pub struct SharedName {
    /// The flag that gives the name.
    pub flag: &'static str,
    pub name: String,
    pub rival: Rival,
}

/// The other name that would do.
#[derive(Clone, Debug)]
pub struct Rival {
    pub name: String,
    /// The flag gives it too.
    pub is_given: bool,
    pub whose: Whose,
}

/// Which of the two files has a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whose {
    Deadends,
    Targets,
    Both,
}

impl fmt::Display for SharedName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SharedName { flag, name, rival } = self;
        let whose = match rival.whose {
            Whose::Deadends => "the deadends",
            Whose::Targets => "the targets",
            Whose::Both => "both",
        };
        write!(
            out,
            "the deadends and the targets would both be read by {}, but {whose} have {} too; ",
            quote(name),
            quote(&rival.name)
        )?;

        let [shared, other] = [name, &rival.name].map(|name| as_argument(name));
        match (rival.whose, rival.is_given) {
            (Whose::Both, true) => write!(
                out,
                "give {flag} only the one that both are to be read by, or else rename a column"
            ),
            (Whose::Both, false) => write!(
                out,
                "to read both by that, leave out {flag} {shared}; if it means nothing, use --ignore-column {other}; or else rename a column"
            ),
            (_, true) => write!(
                out,
                "to read {whose} by that, swap the names: {flag} {other} {flag} {shared}"
            ),
            (_, false) => write!(
                out,
                "to read {whose} by that, use {flag} {other} {flag} {shared}, or else use --ignore-column {other}"
            ),
        }
    }
}

/// A name as it is typed after a flag.
fn as_argument(name: &str) -> String {
    let is_one_word =
        !name.is_empty() && name.chars().all(|one| one.is_alphanumeric() || one == '_');
    if is_one_word { name.to_owned() } else { quote(name) }
}
