//! Columns and keys that are not read, although their names suggest that they should be. A code in one is
//! an error.

use std::sync::Arc;

use super::columns::{Meaning, Noun, Rank};
use super::report::{Error, Kind, Place, Watch};
use super::rules::{Role, Rules};

/// What is read beside a column that is not.
#[derive(Clone, Copy)]
pub struct Beside {
    /// Why the column of the codes was picked.
    pub codes: Rank,
    pub has_start: bool,
}

/// The watched columns of a header, or keys of an object.
#[derive(Clone, Default, PartialEq)]
pub struct Watched(pub Arc<[WatchedColumn]>);

#[derive(PartialEq)]
pub struct WatchedColumn {
    pub position: usize,
    name: Vec<u8>,
    pub watch: Watch,
}

impl Watched {
    pub fn among<'a>(
        unread: impl Iterator<Item = (usize, &'a Meaning<'a>)>,
        beside: Beside,
        rules: &Rules<'_>,
    ) -> Watched {
        let watched = unread.filter_map(|(position, meaning)| {
            let watch = rules.watch(meaning, beside)?;
            Some(WatchedColumn { position, name: meaning.name.to_vec(), watch })
        });
        Watched(watched.collect())
    }

    /// Fails if the `cell` at a watched position holds codes.
    pub fn expect_no_codes<'a>(
        &self,
        cell: impl Fn(usize) -> &'a [u8],
        place: impl FnOnce(usize) -> Place,
        rules: &Rules<'_>,
    ) -> Result<(), Error> {
        let Some(first) = self.0.iter().find(|column| rules.holds_codes(cell(column.position)))
        else {
            return Ok(());
        };
        let text = super::syntax::CellSyntax::Json.content(cell(first.position));
        Err(place(first.position).error(Kind::watched(&first.name, first.watch), text))
    }
}

impl Rules<'_> {
    /// Why a name that is not read suggests that it should be.
    pub(super) fn watch(
        &self,
        meaning: &Meaning<'_>,
        Beside { codes, has_start }: Beside,
    ) -> Option<Watch> {
        use Noun::{Deadend, Deadends, LikeCodes, LikeStart, Start, Target};
        match (meaning.noun, self.role) {
            (Start | LikeStart | Deadend | Deadends, Role::Targets) if self.gives_both => None,
            (Target, Role::Deadends) if self.gives_both => None,
            (Start | LikeStart, _) if has_start || self.start_column.is_some() => None,

            (Start, Role::Targets) if self.found_elsewhere.start => Some(Watch::SecondStart),
            (Start | Deadend | Deadends, Role::Targets) => Some(Watch::AmongTargets),
            (LikeStart, Role::Targets) => Some(Watch::LikeStartAmongTargets),
            (Start | LikeStart, Role::Deadends) => Some(Watch::Start),
            (Deadend | Deadends | Target | LikeCodes, _) if codes == Rank::Codes => {
                Some(Watch::BesideCode)
            }
            _ => None,
        }
    }

    /// The strictest watch that a key could be under, whatever stands beside it.
    pub(super) fn strictest_watch(&self, meaning: &Meaning<'_>) -> Option<Watch> {
        self.watch(meaning, Beside { codes: Rank::Codes, has_start: false })
    }
}
