//! Codes and answers as text, without the cost of `fmt`, for output by the million.

use crate::code::Code;

#[inline]
pub fn code(text: &mut Vec<u8>, code: Code) {
    push_first(text, code.ascii(), code.wheels());
}

/// The moves, or -1 if there is no route.
#[inline]
pub fn moves(text: &mut Vec<u8>, moves: Option<u32>) {
    match moves {
        None => text.extend(b"-1"),
        Some(moves @ ..100) => {
            let digits = [b'0' + (moves / 10) as u8, b'0' + (moves % 10) as u8];
            // No branch on the number of digits, which nothing could predict.
            let skipped = usize::from(moves < 10);
            push_first(text, [digits[skipped], digits[1]], 2 - skipped);
        }
        Some(moves) => text.extend(itoa::Buffer::new().format(moves).as_bytes()),
    }
}

/// Copies all the bytes and takes some back, which beats a copy of a length not known in advance.
#[inline]
fn push_first<const N: usize>(text: &mut Vec<u8>, bytes: [u8; N], len: usize) {
    let end = text.len() + len;
    text.extend_from_slice(&bytes);
    text.truncate(end);
}
