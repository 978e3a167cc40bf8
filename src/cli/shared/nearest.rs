//! The name that was most likely meant by one that no set has.

use super::name::{SetName, fold};

/// Longer names are not compared, as the work grows with the square of their length.
const LONGEST: usize = 200;

/// The first of the `names` that takes the fewest slips of the finger, if that is at most one for
/// every three characters.
pub fn nearest<'a>(name: &SetName, names: &'a [SetName]) -> Option<&'a SetName> {
    let folded = |name: &SetName| {
        (name.as_bytes().len() <= LONGEST).then(|| fold(&String::from_utf8_lossy(name.as_bytes())))
    };
    let typed = folded(name)?;
    let slips = |known| Some((strsim::osa_distance(&typed, &folded(known)?), known));
    let (fewest, nearest) = names.iter().filter_map(slips).min_by_key(|&(slips, _)| slips)?;
    (fewest <= typed.chars().count() / 3).then_some(nearest)
}

/// What a message advises for a name that no set has, given the [`nearest`] one.
pub fn spelling_advice(nearest: Option<&SetName>) -> String {
    match nearest {
        Some(nearest) => format!("check the spelling: the nearest name is {nearest:?}"),
        None => "check the spelling".to_owned(),
    }
}
