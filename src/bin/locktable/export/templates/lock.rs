// <generated>
// </generated>

/// The text is not a code of this lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadCode;

impl core::fmt::Display for BadCode {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(formatter, "not a code of {} digits", START.len())
    }
}

impl core::error::Error for BadCode {}

/// The fewest turns from the start to `code`, or `None` if there is no route.
///
/// # Errors
///
/// If `code` is not one ASCII digit for each wheel.
pub const fn moves(code: &str) -> Result<Option<u32>, BadCode> {
    let code = code.as_bytes();
    if code.len() != START.len() {
        return Err(BadCode);
    }
    let (mut wheel, mut index, mut moves) = (0, 0, 0);
    while wheel < code.len() {
        if !code[wheel].is_ascii_digit() {
            return Err(BadCode);
        }
        index = index * 10 + (code[wheel] - b'0') as u32;
        let apart = code[wheel].abs_diff(START[wheel]) as u32;
        moves += if apart <= 5 { apart } else { 10 - apart };
        wheel += 1;
    }

    // In u32, since a usize of 16 bits can count the bytes of a table but not its bits.
    let bit = index * CUT_OFF.count_ones();
    let (mut bytes, mut entry) = (ENTRY_BITS.div_ceil(8), 0);
    while bytes > 0 {
        bytes -= 1;
        entry = (entry << 8) | ENTRIES[(bit / 8) as usize + bytes] as u32;
    }
    Ok(match (entry >> (bit % 8)) & CUT_OFF {
        0 | CUT_OFF => None,
        entry => Some(moves + 2 * (entry - 1)),
    })
}

// An entry for each code, lowest bits first: 0 for a deadend, all ones for a
// code that is cut off, and otherwise 1 + half of its detour.
const CUT_OFF: u32 = u32::MAX >> (32 - ENTRY_BITS);
// <generated>
const START: &[u8] = b"0";
const ENTRY_BITS: usize = 2;
static ENTRIES: &[u8] = b"\x55\x55\x05";
// </generated>
