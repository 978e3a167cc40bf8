//! Finding the delimiters and line ends of CSV with vector instructions.
//!
//! They give masks of 64 bytes at a time, with a bit for each byte:
//!
//! ```text
//! text         7,"a,b",0201␊
//! quotes       0010001000000
//! inside       0011110000000     each bit is the parity of the quotes up to it
//! separators   0100000100001     those that are not inside
//! ```

use multiversion::multiversion;
use wide::u8x16;

pub const CHUNK: usize = u64::BITS as usize;
/// Offsets are written this many at a time, wanted or not, which spares a branch for each.
const GROUP: usize = 12;

/// Puts into `offsets` where the cells end in the whole chunks from `row` on, and gives their
/// number. It stops at a quote in the middle of a cell, which is text that the parities don't know.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn find(text: &[u8], row: usize, delimiter: u8, offsets: &mut Vec<u32>) -> usize {
    offsets.resize(offsets.len().max(text.len() - row + GROUP), 0);
    let (offsets, mut count) = (offsets.as_mut_slice(), 0);
    // What the last byte of the chunk before was: inside quotes, a CR, or one that may precede a quote.
    let (mut was_inside, mut was_cr, mut may_open) = (0_u64, 0, 1);
    for (chunk, first) in
        text[row..].as_chunks::<CHUNK>().0.iter().zip((row as u32..).step_by(CHUNK))
    {
        let [delimiters, crs, lfs, quotes] =
            [delimiter, b'\r', b'\n', b'"'].map(|byte| mask(chunk, byte));
        let marks = delimiters | crs | lfs | quotes;
        let (mut ends, mut strays) = (delimiters | crs | lfs & !(crs << 1 | was_cr), 0);
        if quotes | was_inside != 0 {
            let inside = parities(quotes) ^ was_inside.wrapping_neg();
            strays = quotes & inside & !(marks << 1 | may_open);
            let before_strays = strays.wrapping_sub(1) & !strays;
            (ends, was_inside) = (ends & !inside & before_strays, inside >> 63);
        }
        (was_cr, may_open) = (crs >> 63, marks >> 63);

        let mut at = count;
        count += ends.count_ones() as usize;
        while at < count {
            for offset in &mut offsets[at..at + GROUP] {
                *offset = first + ends.trailing_zeros();
                ends &= ends.wrapping_sub(1);
            }
            at += GROUP;
        }
        if strays != 0 {
            break;
        }
    }
    count
}

#[inline(always)]
fn mask(chunk: &[u8; CHUNK], byte: u8) -> u64 {
    let quarter =
        |&bytes: &[u8; 16]| u64::from(u8x16::from(bytes).simd_eq(u8x16::splat(byte)).to_bitmask());
    chunk.as_chunks().0.iter().rfold(0, |mask, bytes| mask << 16 | quarter(bytes))
}

/// Makes each bit the parity of the bits up to it.
#[inline(always)]
fn parities(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_end_outside_quotes_and_before_a_stray_one() {
        let text =
            format!("7,\"a,\"\"{}\n\",0201\r\n5\" x,\"a\",b\n{}", "b".repeat(70), " ".repeat(200));
        let mut offsets = Vec::new();
        let count = find(text.as_bytes(), 0, b',', &mut offsets);
        assert_eq!(offsets[..count], [1, 79, 84]);
        assert_eq!(parities(0b0010010), 0b0001110);
    }
}
