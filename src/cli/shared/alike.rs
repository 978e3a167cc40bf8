//! Which set a name means. This is the one rule for names, in both commands and in Python.
//!
//! | Beside `Hall 1`, the name `hall-01` is | `Strict` | `Exact` | `Loose` |
//! | --- | --- | --- | --- |
//! | as a set's name ([`NameIndex::add`]) | an error | another set | the same set |
//! | as a row's name ([`NameIndex::find`]) | an error | absent | that set |
//!
//! `Münster` and `Munster` are two towns. So even `Loose` never joins two sets that differ in an accent,
//! although a row may leave its set's accents out.

use std::hash::BuildHasher;
use std::{fmt, str};

use bstr::ByteSlice;
use foldhash::HashMap;
use hashbrown::HashTable;

use super::excerpt::{quote, shorten};
use super::likeness::{differ_in_accents, likeness};
use super::name::SetName;

/// A long name is quoted from this many characters before its first difference.
const CHARACTERS_BEFORE: usize = 25;

/// What alike names mean: `--match-names`, and `match_names` in Python.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Matching {
    // The user has not said, so they are an error.
    #[default]
    #[cfg_attr(feature = "cli", value(skip))]
    Strict,
    Exact,
    Loose,
}

/// The names of some sets. Each set has a position, in the order in which they were added.
pub struct NameIndex {
    matching: Matching,
    names: Vec<SetName>,
    by_name: HashTable<usize>,
    /// It stays empty under [`Matching::Exact`].
    by_likeness: HashMap<String, Alike>,
}

/// What gives a name: a set, or a row that asks for one.
#[derive(Clone, Copy, PartialEq)]
enum Giver {
    Set,
    Row,
}

/// The positions of the first two sets with one likeness. Only stored sets can have a second.
#[derive(Clone, Copy)]
struct Alike {
    first: usize,
    second: Option<usize>,
}

/// Why it is in doubt which set a name means.
#[derive(Clone, Debug)]
pub enum NameError {
    Alike { name: SetName, known: SetName },
    AlikeToSeveral { name: SetName, known: [SetName; 2] },
    OtherAccents { name: SetName, known: SetName },
    NoLetterOrDigit(SetName),
    NotUtf8(SetName),
}

impl NameIndex {
    pub fn new(matching: Matching) -> NameIndex {
        let (by_name, by_likeness) = Default::default();
        NameIndex { matching, names: Vec::new(), by_name, by_likeness }
    }

    pub fn matching(&self) -> Matching {
        self.matching
    }

    /// The name of each set, in the spelling that came first.
    pub fn names(&self) -> &[SetName] {
        &self.names
    }

    /// The position of the set that an input gives this name. A new set gets the next one.
    pub fn add(&mut self, name: SetName) -> Result<usize, NameError> {
        if let Some(position) = self.find_equal(&name) {
            return Ok(position);
        }
        let likeness = self.likeness(&name);
        let known = self.find_alike(&name, likeness.as_deref(), Giver::Set)?;
        Ok(known.unwrap_or_else(|| self.push(name, likeness)))
    }

    /// [`NameIndex::add`] for a table of a folder or a pickle. It is a set of its own beside alike ones.
    pub fn add_stored(&mut self, name: SetName) -> usize {
        self.find_equal(&name).unwrap_or_else(|| {
            let likeness = self.likeness(&name);
            self.push(name, likeness)
        })
    }

    /// The position of the set that a row's name means. There is none only if that set is surely absent.
    pub fn find(&self, name: &SetName) -> Result<Option<usize>, NameError> {
        self.find_for(name, Giver::Row)
    }

    /// The position of the set that [`NameIndex::add`] would join this one with.
    pub(super) fn find_same_set(&self, name: &SetName) -> Result<Option<usize>, NameError> {
        self.find_for(name, Giver::Set)
    }

    pub fn find_equal(&self, name: &SetName) -> Option<usize> {
        let hash = self.by_likeness.hasher().hash_one(name);
        self.by_name.find(hash, |&position| self.names[position] == *name).copied()
    }

    fn likeness(&self, name: &SetName) -> Option<String> {
        (self.matching != Matching::Exact).then(|| likeness(name)).flatten()
    }

    fn find_for(&self, name: &SetName, giver: Giver) -> Result<Option<usize>, NameError> {
        if let Some(position) = self.find_equal(name) {
            return Ok(Some(position));
        }
        if !is_utf8(name) {
            return Err(NameError::NotUtf8(name.clone()));
        }
        self.find_alike(name, self.likeness(name).as_deref(), giver)
    }

    /// For a name that is equal to none.
    fn find_alike(
        &self,
        name: &SetName,
        likeness: Option<&str>,
        giver: Giver,
    ) -> Result<Option<usize>, NameError> {
        if self.matching == Matching::Exact {
            return Ok(None);
        }
        let likeness = likeness.ok_or_else(|| NameError::NoLetterOrDigit(name.clone()))?;
        let Some(&Alike { first, second }) = self.by_likeness.get(likeness) else {
            return Ok(None);
        };
        let known = &self.names[first];
        if let Some(unreadable) = [name, known].into_iter().find(|name| !is_utf8(name)) {
            return Err(NameError::NotUtf8(unreadable.clone()));
        }
        match (second, self.matching) {
            (None, _) if giver == Giver::Set && differ_in_accents(name, known) => {
                Err(NameError::OtherAccents { name: name.clone(), known: known.clone() })
            }
            (None, Matching::Loose) => Ok(Some(first)),
            (None, _) => Err(NameError::Alike { name: name.clone(), known: known.clone() }),
            (Some(second), _) => Err(NameError::AlikeToSeveral {
                name: name.clone(),
                known: [known.clone(), self.names[second].clone()],
            }),
        }
    }

    fn push(&mut self, name: SetName, likeness: Option<String>) -> usize {
        let position = self.names.len();
        self.names.push(name);
        let hash_of = |&position: &usize| self.by_likeness.hasher().hash_one(&self.names[position]);
        self.by_name.insert_unique(hash_of(&position), position, hash_of);
        if let Some(likeness) = likeness {
            self.by_likeness
                .entry(likeness)
                .and_modify(|alike| alike.second = alike.second.or(Some(position)))
                .or_insert(Alike { first: position, second: None });
        }
        position
    }
}

fn is_utf8(name: &SetName) -> bool {
    str::from_utf8(name.as_bytes()).is_ok()
}

impl NameError {
    /// The message, in which `setting` tells how the user asks for `exact` or `loose`.
    pub fn explain(&self, setting: impl Fn(&str) -> String) -> String {
        let (exact, loose) = (setting("exact"), setting("loose"));
        match self {
            NameError::Alike { name, known } => {
                let [known, name] = shorten_pair(known, name);
                format!(
                    "the names {known} and {name} are alike; use {loose} if they mean one set, or {exact} if two"
                )
            }
            NameError::AlikeToSeveral { name, known: [first, second] } => {
                let [first, second] = shorten_pair(first, second);
                format!(
                    "the name {name:?} is alike to both {first} and {second}; spell it as one of them, or use {exact} if it means a third set"
                )
            }
            NameError::OtherAccents { name, known } => {
                let [known, name] = shorten_pair(known, name);
                format!(
                    "the names {known} and {name} are alike, but differ in an accent or a stroke; correct one if they mean one set, or use {exact} if two"
                )
            }
            NameError::NoLetterOrDigit(name) => format!(
                "the name {name:?} has no letter or digit; write the name out, or use {exact} if this is it"
            ),
            NameError::NotUtf8(name) => {
                format!("the name {name:?} is not UTF-8; save the file that has it as UTF-8")
            }
        }
    }
}

/// In the words of the commands.
impl fmt::Display for NameError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.explain(|value| format!("--match-names {value}")))
    }
}

impl std::error::Error for NameError {}

/// Both names in quotes, shortened so that their first difference stays in sight.
fn shorten_pair(one: &SetName, other: &SetName) -> [String; 2] {
    let [one, other] = [one, other].map(|name| name.as_bytes().to_str_lossy());
    let in_common = one.chars().zip(other.chars()).take_while(|(one, other)| one == other).count();
    let skipped = in_common.saturating_sub(CHARACTERS_BEFORE);
    [one, other].map(|name| {
        let shown = shorten(String::from_iter(name.chars().skip(skipped)).as_bytes());
        quote(&if skipped > 0 { format!("...{shown}") } else { shown })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALL: [Matching; 3] = [Matching::Strict, Matching::Exact, Matching::Loose];

    fn name(text: impl AsRef<[u8]>) -> SetName {
        SetName::new(text.as_ref()).unwrap()
    }

    fn stored(matching: Matching, names: &[&[u8]]) -> NameIndex {
        let mut index = NameIndex::new(matching);
        names.iter().for_each(|text| _ = index.add_stored(name(text)));
        index
    }

    /// What each of [`ALL`] finds, with `Err(())` for a doubt.
    fn found(names: &[&[u8]], asked: &[u8]) -> [Result<Option<usize>, ()>; 3] {
        ALL.map(|matching| stored(matching, names).find(&name(asked)).map_err(drop))
    }

    #[test]
    fn a_set_s_alike_name_is_an_error_another_set_or_the_same() {
        let added = |text| ALL.map(|matching| stored(matching, &[b"Hall 1"]).add(name(text)).ok());
        assert_eq!(added("hall-01"), [None, Some(1), Some(0)]);
        assert_eq!(added("Hall 1"), [Some(0); 3]);
        assert_eq!(added("Hall 2"), [Some(1); 3]);
        assert_eq!(added("\""), [None, Some(1), None]);
    }

    #[test]
    fn only_a_row_may_differ_in_its_accents() {
        let names = &["Café".as_bytes()];
        let added = |text| ALL.map(|matching| stored(matching, names).add(name(text)).ok());
        assert_eq!(added("Cafe"), [None, Some(1), None]);
        assert_eq!(added("CAFÉ"), [None, Some(1), Some(0)]);
        assert_eq!(found(names, b"cafe"), [Err(()), Ok(None), Ok(Some(0))]);
    }

    #[test]
    fn a_row_s_name_is_absent_only_beyond_doubt() {
        let names: &[&[u8]] = &[b"Hall 1", b"a", b"A", b"-", b"T\xfcr"];
        assert_eq!(found(names, b"Hall 2"), [Ok(None); 3]);
        assert_eq!(found(names, b"hall-01"), [Err(()), Ok(None), Ok(Some(0))]);
        for equal in 0..names.len() {
            assert_eq!(found(names, names[equal]), [Ok(Some(equal)); 3]);
        }
        for in_doubt in ["a.", "+", "Tür"] {
            assert_eq!(found(names, in_doubt.as_bytes()), [Err(()), Ok(None), Err(())]);
        }
        assert_eq!(found(names, b"B\xfcro"), [Err(()); 3]);
    }

    #[test]
    fn names_in_another_encoding_are_never_joined() {
        let error = stored(Matching::Loose, &[b"\xe0"]).add(name(b"\xe1")).unwrap_err();
        assert!(error.to_string().contains("UTF-8"), "{error}");
    }

    #[test]
    fn the_message_shows_where_long_names_differ() {
        let [known, name] = ["x", "X"].map(|last| name("a".repeat(100) + last));
        let end = "a".repeat(CHARACTERS_BEFORE);
        let message = NameError::Alike { name, known }.to_string();
        assert!(message.contains(&format!(r#""...{end}x" and "...{end}X""#)), "{message}");
    }
}
