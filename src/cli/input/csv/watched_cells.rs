//! The fast path past the watched cells of plain rows. It takes time for the cells that a row has, however
//! wide the header is.
//!
//! In even rows, whole columns are ruled out first: those that are blank, as a spreadsheet leaves many, and
//! those in which only a leading zero counts but none stands. Such zeros are found with vector instructions:
//!
//! ```text
//! text     1004,front,0201,2026-05-01␊
//! found    000000000001000000000000000     a 0 after no digit, with two more digits after it
//! ```

use multiversion::multiversion;
use wide::u8x16;

use super::segment::Segment;
use super::separators::{CHUNK, chunk_at, mask, mask_where};
use crate::cli::input::batch::Record;
use crate::cli::input::report::{Sign, WatchedColumn};
use crate::cli::input::rules::Rules;

/// How many digits after the 0 are checked. Chunks overlap by as many bytes.
const LOOK_AHEAD: usize = 2;
const STEP: usize = CHUNK - LOOK_AHEAD;
/// To look at one cell costs about as much as to search so many bytes for zeros.
const BYTES_A_CELL: usize = 32;
/// So many zeros don't show yet that they are common.
const FEW_ZEROS: usize = 8;
/// So many columns are looked at more quickly than they are found to be blank.
const FEW_COLUMNS: usize = 4;

/// How many of the even `rows` come before the first with codes in a `watched` cell.
pub fn clean_even_rows(
    segment: Segment<'_>,
    rows: &[Record],
    watched: &[WatchedColumn],
    rules: &Rules<'_>,
) -> usize {
    let mut columns = Vec::from_iter(watched);
    if columns.len() > FEW_COLUMNS {
        let filled = filled_columns(segment);
        columns.retain(|column| filled[column.position] != 0);
    }
    let needs_zero = |column: &WatchedColumn| column.sign == Sign::LeadingZero;
    let cells = rows.len() * columns.iter().filter(|column| needs_zero(column)).count();
    let len = rows.last().map_or(0, |last| last.span.end as usize - segment.start);
    if cells * BYTES_A_CELL > len
        && let Some(has_zero) = columns_with_zeros(segment, rules.wheels)
    {
        columns.retain(|column| !needs_zero(column) || has_zero[column.position]);
    }
    if columns.is_empty() {
        return rows.len();
    }
    let mut cells = rows.iter().zip(segment.ends.chunks_exact(segment.columns.width));
    let has_codes =
        |(row, ends)| has_codes(segment.text, row, ends, columns.iter().copied(), rules);
    cells.position(has_codes).unwrap_or(rows.len())
}

/// The same for uneven `rows`, whose ends begin at the `firsts`.
pub fn clean_uneven_rows(
    segment: Segment<'_>,
    rows: &[Record],
    firsts: &[u32],
    watched: &[WatchedColumn],
    rules: &Rules<'_>,
) -> usize {
    if watched.is_empty() {
        return rows.len();
    }
    let has_codes = |(row, &first): (&Record, &u32)| {
        let len = segment.columns.width - row.missing_cells as usize;
        has_codes(segment.text, row, &segment.ends[first as usize..][..len], watched.iter(), rules)
    };
    rows.iter().zip(firsts).position(has_codes).unwrap_or(rows.len())
}

/// Whether a `row`, whose cells have these `ends`, has codes in one of the `columns`, which are in order.
#[inline(always)]
fn has_codes<'a>(
    text: &[u8],
    row: &Record,
    ends: &[u32],
    columns: impl Iterator<Item = &'a WatchedColumn>,
    rules: &Rules<'_>,
) -> bool {
    for &WatchedColumn { position, sign, .. } in columns {
        let Some(&end) = ends.get(position) else { break };
        let start = if position == 0 { row.span.start } else { ends[position - 1] + 1 };
        if start < end && rules.holds_codes_at(text, start as usize..end as usize, sign) {
            return true;
        }
    }
    false
}

/// For each column of a `segment` of even rows, 0 if all its cells are empty. The first never counts as that.
#[multiversion(targets("x86_64+avx2"))]
fn filled_columns(segment: Segment<'_>) -> Vec<u32> {
    let mut filled = vec![0; segment.columns.width];
    filled[0] = 1;
    for ends in segment.ends.chunks_exact(segment.columns.width) {
        for ((filled, end), before) in filled[1..].iter_mut().zip(&ends[1..]).zip(ends) {
            *filled |= end - before - 1;
        }
    }
    filled
}

/// For each column of a `segment` of even rows, whether a cell of it may hold a code that begins with 0.
/// It gives up where those are common, as among phone numbers.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn columns_with_zeros(segment: Segment<'_>, wheels: usize) -> Option<Vec<bool>> {
    let Segment { text, start, ends, columns, .. } = segment;
    let mut has_any = vec![false; columns.width];
    let (mut was_digit, mut zeros) = (0, 0);
    for at in (start..ends.last().map_or(0, |&end| end as usize)).step_by(STEP) {
        let chunk = &chunk_at(text, at);
        let digits =
            mask_where(chunk, |bytes| (bytes - u8x16::splat(b'0')).simd_lt(u8x16::splat(10)));
        let mut found = mask(chunk, b'0') & !(digits << 1 | was_digit) & u64::MAX >> LOOK_AHEAD;
        if wheels > LOOK_AHEAD {
            found &= digits >> 1 & digits >> 2;
        }
        was_digit = digits >> (STEP - 1) & 1;
        zeros += found.count_ones() as usize;
        if zeros > FEW_ZEROS + (at - start) / BYTES_A_CELL {
            return None;
        }
        while found != 0 {
            let zero = at as u32 + found.trailing_zeros();
            has_any[ends.partition_point(|&end| end < zero) % columns.width] = true;
            found &= found - 1;
        }
    }
    Some(has_any)
}
