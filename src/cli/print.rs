//! Codes and answers as text, without the cost of `fmt`, for output by the million.

use crate::Code;

/// The text of each number below 10,000, with leading zeros.
static FOUR_DIGITS: [[u8; 4]; 10_000] = {
    let mut texts = [[0; 4]; 10_000];
    let mut number = 0;
    while number < 10_000 {
        let digits = [number / 1000, number / 100 % 10, number / 10 % 10, number % 10];
        texts[number] = (u32::from_le_bytes([
            digits[0] as u8,
            digits[1] as u8,
            digits[2] as u8,
            digits[3] as u8,
        ]) | 0x3030_3030)
            .to_le_bytes();
        number += 1;
    }
    texts
};

/// The digits of the code with this index, followed by filler.
#[inline(always)]
pub fn digits(index: u32, wheels: usize) -> [u8; Code::MAX_WHEELS] {
    let four = |number: u32| u64::from(u32::from_le_bytes(FOUR_DIGITS[number as usize]));
    let eight = four(index / 10_000) | four(index % 10_000) << 32;
    (eight >> (8 * (Code::MAX_WHEELS - wheels))).to_le_bytes()
}

#[inline]
pub fn code(text: &mut Vec<u8>, code: Code) {
    index(text, code.index(), code.wheels());
}

/// The code with this index.
#[inline]
pub fn index(text: &mut Vec<u8>, index: u32, wheels: usize) {
    // Copying all the bytes and taking some back beats a copy of a length not known in advance.
    let end = text.len() + wheels;
    text.extend_from_slice(&digits(index, wheels));
    text.truncate(end);
}

/// The moves, which are -1 if there is no route.
#[inline]
pub fn moves(text: &mut Vec<u8>, moves: i32) {
    match moves {
        0..100 => {
            // No branch on the number of digits, which nothing could predict.
            let len = 1 + usize::from(moves >= 10);
            let end = text.len() + len;
            text.extend_from_slice(&digits(moves.cast_unsigned(), len));
            text.truncate(end);
        }
        _ => text.extend(itoa::Buffer::new().format(moves).as_bytes()),
    }
}

/// Whether a spreadsheet would compute a cell that holds this text.
pub fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}
