//! The fast path past the columns in which only a code that begins with 0 counts, as most of a sheet of
//! sets are. Such codes are rare, so it looks for them with vector instructions, and not cell by cell:
//!
//! ```text
//! text     1004,front,0201,2026-05-01␊
//! found    000000000001000000000000000     a 0 after no digit, with two more digits after it
//! ```

use multiversion::multiversion;
use wide::u8x16;

use super::segment::Segment;
use super::separators::{CHUNK, mask, mask_where};
use crate::cli::input::report::{Sign, WatchedColumn};
use crate::cli::input::text::digits::padded;

/// How many digits after the 0 are checked. Chunks overlap by as many bytes.
const LOOK_AHEAD: usize = 2;
const STEP: usize = CHUNK - LOOK_AHEAD;

/// The `watched` columns whose cells must be checked one by one. Only in `even_rows` can any be ruled out.
pub fn to_be_checked<'a>(
    watched: &'a [WatchedColumn],
    even_rows: Option<Segment<'_>>,
    wheels: usize,
) -> Vec<&'a WatchedColumn> {
    let mut has_any = None;
    let may_hold_codes = |column: &&WatchedColumn| match (column.sign, even_rows) {
        (Sign::LeadingZero, Some(segment)) => {
            has_any.get_or_insert_with(|| columns_with_any(segment, wheels))[column.position]
        }
        _ => true,
    };
    watched.iter().filter(may_hold_codes).collect()
}

/// For each column of a `segment` of even rows, whether a cell of it may hold such a code.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn columns_with_any(segment: Segment<'_>, wheels: usize) -> Vec<bool> {
    let Segment { text, start, ends, columns, .. } = segment;
    let mut has_any = vec![false; columns.width];
    let mut was_digit = 0;
    for at in (start..ends.last().map_or(0, |&end| end as usize)).step_by(STEP) {
        let chunk = &text[at..].first_chunk().copied().unwrap_or_else(|| padded(&text[at..]));
        let digits =
            mask_where(chunk, |bytes| (bytes - u8x16::splat(b'0')).simd_lt(u8x16::splat(10)));
        let mut found = mask(chunk, b'0') & !(digits << 1 | was_digit) & u64::MAX >> LOOK_AHEAD;
        if wheels > LOOK_AHEAD {
            found &= digits >> 1 & digits >> 2;
        }
        was_digit = digits >> (STEP - 1) & 1;
        while found != 0 {
            let zero = at as u32 + found.trailing_zeros();
            has_any[ends.partition_point(|&end| end < zero) % columns.width] = true;
            found &= found - 1;
        }
    }
    has_any
}
