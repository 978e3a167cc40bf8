//! Columns that are not read, although they may hold a lock's codes. A code in one is an error:
//!
//! ```text
//! set,deadend,door_start,start_year
//! front,0001,1003,2019                  `door_start` is watched, and `start_year` is not
//! ```
//!
//! Keys and labels count as columns do, and a nested key counts under its path, as `settings.start`. Each
//! further word in these rules would refuse more plain data.

use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;

use super::columns::{Meaning, Noun, Rank, Spelling, is_no_name};
use super::limits::MAX_GIVEN;
use super::report::{Error, Kind, Place, Sign, Watch, WatchedColumn};
use super::rules::{Role, Rules, Subject, ZERO_FRACTION};
use super::syntax::CellSyntax;
use super::text::digits::{leading_digits, load_at};
use super::text::is_quote;
use crate::cli::shared::shorten;

/// A name that ends in one of these is never watched.
const PLAIN_DATA: [&str; 5] = ["id", "date", "time", "year", "count"];

/// What is read beside a column that is not.
#[derive(Clone, Copy)]
pub struct Beside {
    /// Why the column of the codes was picked.
    pub codes: Rank,
    pub is_after_codes: bool,
    pub has_start: bool,
}

/// The watched columns of a header, or keys of an object, in order.
#[derive(Clone, PartialEq)]
pub struct Watched(pub Arc<[WatchedColumn]>);

impl Watched {
    /// Fails if the `cell` at any watched position holds codes, of so many `cells`. The error names them all.
    #[inline(always)]
    pub fn expect_no_codes<'a>(
        &self,
        cells: usize,
        cell: impl Fn(usize) -> &'a [u8],
        place: impl FnOnce(usize) -> Place,
        rules: &Rules<'_>,
    ) -> Result<(), Error> {
        let mut with_codes =
            self.0.iter().take_while(|column| column.position < cells).filter(|column| {
                let cell = cell(column.position);
                rules.holds_codes_at(cell, 0..cell.len(), column.sign)
            });
        let Some(first) = with_codes.next() else {
            return Ok(());
        };
        let columns = [first].into_iter().chain(with_codes).cloned().collect();
        let text = CellSyntax::Json.content(cell(first.position));
        Err(place(first.position).error(Kind::Watched(columns), text))
    }
}

impl WatchedColumn {
    pub(super) fn new(position: usize, column: &Meaning<'_>, watch: Watch) -> WatchedColumn {
        WatchedColumn {
            position,
            name: shorten(column.name),
            watch,
            sign: sign_under(column, watch),
        }
    }
}

fn sign_under(column: &Meaning<'_>, watch: Watch) -> Sign {
    match (watch, column.noun) {
        (Watch::LeadingZero { .. }, _) => Sign::LeadingZero,
        (_, Noun::Start | Noun::Deadend | Noun::Deadends) => Sign::AnyNumber,
        _ => Sign::Code,
    }
}

impl Rules<'_> {
    /// Why a `column` that is not read is watched, if it is.
    pub(super) fn watch(&self, column: &Meaning<'_>, beside: Beside) -> Option<Watch> {
        let is_plain_data = PLAIN_DATA.iter().any(|ending| column.plain.ends_with(ending));
        // As `Pin` is beside `pin`, under `--column pin`.
        let is_settled_by_a_flag = column.codes.is_given() && column.codes.is_like(beside.codes)
            || [column.sets, column.start].into_iter().flatten().any(Rank::is_given);
        match self.role() {
            _ if column.noun == Noun::Ignored || is_plain_data || is_settled_by_a_flag => None,
            Role::Deadends => self.watch_beside_deadends(column, beside),
            Role::Targets if column.root.is_some() => None,
            Role::Targets => self.watch_beside_targets(column, beside),
        }
    }

    /// The strictest sign that a key could be watched for, whatever stands beside it.
    pub(super) fn strictest_sign(&self, key: &Meaning<'_>) -> Option<Sign> {
        let orders = 0..self.columns.len().min(MAX_GIVEN) as u8;
        let given = orders.map(|order| Rank::Given(order, Spelling::Exact));
        let beside = |codes| Beside { codes, is_after_codes: true, has_start: false };
        let watches = given.chain([Rank::Codes]).filter_map(|codes| self.watch(key, beside(codes)));
        watches.map(|watch| sign_under(key, watch)).min()
    }

    fn watch_beside_deadends(&self, column: &Meaning<'_>, beside: Beside) -> Option<Watch> {
        let name = column.plain.as_str();
        let lacks_start = !beside.has_start && self.start_column.is_none();
        let is_of_targets =
            name.starts_with("target") || self.gives_both && column.codes == Rank::Codes;

        if lacks_start && (name.contains("start") || name.contains("initial")) {
            Some(Watch::Start) // door_start, Initial Position
        } else if self.subject == Subject::Cases {
            None
        } else if name.contains("deadend") || self.is_numbered_like(name, beside.codes) {
            Some(Watch::MoreDeadends) // more_deadends, Jam 2 beside Jam 1
        } else if column.root.is_some() {
            None
        } else if beside.is_after_codes && is_no_name(name) {
            Some(Watch::NoName) // Unnamed: 3
        } else if self.subject == Subject::Sets && column.noun != Noun::Name && !is_of_targets {
            Some(Watch::LeadingZero { has_start_flag: self.start_column.is_some() }) // from, Anfang
        } else {
            None
        }
    }

    fn watch_beside_targets(&self, column: &Meaning<'_>, beside: Beside) -> Option<Watch> {
        let name = column.plain.as_str();
        let is_of_a_lock =
            name.contains("start") || matches!(column.noun, Noun::Deadend | Noun::Deadends);

        if is_of_a_lock && self.gives_both {
            None
        } else if column.noun == Noun::Start && self.found_elsewhere.start {
            Some(Watch::SecondStart) // start, where the sets have one too
        } else if matches!(column.noun, Noun::Start | Noun::Deadend | Noun::Deadends) {
            Some(Watch::AmongTargets) // start, deadends
        } else if name.contains("start") {
            Some(Watch::StartAmongTargets) // door_start
        } else if beside.codes == Rank::Codes
            && (name.starts_with("target") || name.starts_with("deadend"))
        {
            Some(Watch::BesideCode) // target_x beside code
        } else {
            None
        }
    }

    /// Whether a `name` is that of the `codes`, but for its number.
    fn is_numbered_like(&self, name: &str, codes: Rank) -> bool {
        let letters =
            |name: &str| String::from_iter(name.chars().filter(|one| one.is_alphabetic()));
        match codes {
            _ if name.is_empty() => false,
            Rank::Given(at, _) => {
                letters(name)
                    == letters(&self.column_name(self.columns[usize::from(at)].as_bytes()))
            }
            Rank::Codes => matches!(&*letters(name), "code" | "codes"),
            _ => false,
        }
    }

    /// The fast path of [`Rules::holds_codes`], for a `cell` of the text. A number, a word, a date or a time
    /// shows in its first eight bytes.
    #[inline(always)]
    pub(super) fn holds_codes_at(&self, text: &[u8], cell: Range<usize>, sign: Sign) -> bool {
        let quotes =
            usize::from(cell.len() > 1 && text[cell.start] == b'"' && text[cell.end - 1] == b'"');
        let (start, len) = (cell.start + quotes, cell.len() - 2 * quotes);
        let head = load_at(text, start).to_le_bytes();
        let digits = leading_digits(u64::from_le_bytes(head)).min(len);
        // As in `0113 496 0000`.
        let has_short_second_word = || {
            let next = start + digits + 1;
            (1..self.wheels).contains(&leading_digits(load_at(text, next)).min(start + len - next))
        };
        match head.get(digits) {
            _ if digits > self.wheels || len == 0 => false,
            _ if digits == len => self.shows(sign, &head[..len]),
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'/' | b':') => false,
            Some(b'.') if matches!(head.get(digits + 1), Some(b'1'..=b'9')) => false,
            Some(b' ') if sign == Sign::LeadingZero && has_short_second_word() => false,
            _ => self.holds_codes(&text[cell], sign),
        }
    }

    /// Whether a cell or a value is a code or a list of them, and one of those shows this `sign`.
    pub(super) fn holds_codes(&self, cell: &[u8], sign: Sign) -> bool {
        let is_gap = |mark: char| {
            matches!(mark, ',' | ';' | '=' | '\\' | '[' | ']' | '(' | ')' | '{' | '}')
                || mark.is_whitespace()
                || is_quote(mark)
        };
        let fewest_digits = if sign == Sign::LeadingZero { self.wheels } else { 1 };
        let (mut words, mut digits, mut has_sign) = (0, 0, false);
        for word in cell.fields_with(is_gap) {
            let number = word.strip_suffix(ZERO_FRACTION).unwrap_or(word);
            let fits = (fewest_digits..=self.wheels).contains(&number.len());
            if !fits || !number.iter().all(u8::is_ascii_digit) {
                return false;
            }
            words += 1;
            digits += number.len();
            has_sign |= self.shows(sign, number);
        }
        // As `[0, 0, 0, 3]` is.
        let is_split_code = sign != Sign::LeadingZero && words == self.wheels && digits == words;
        has_sign || is_split_code
    }

    /// Whether a `number` that has no more digits than the wheels shows the `sign`.
    #[inline]
    fn shows(&self, sign: Sign, number: &[u8]) -> bool {
        match sign {
            Sign::AnyNumber => true,
            Sign::Code => self.pad || self.is_long_enough(number),
            Sign::LeadingZero => number.len() == self.wheels && number.starts_with(b"0"),
        }
    }
}
