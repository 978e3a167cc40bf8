//! Codes and answers as text, without the cost of `fmt`, for output by the million.

use crate::code::Code;

#[inline]
pub fn code(text: &mut Vec<u8>, code: Code) {
    // Eight bytes are quicker to copy than a number known only at run time.
    text.extend_from_slice(&code.ascii());
    text.truncate(text.len() - Code::MAX_WHEELS + code.wheels());
}

/// The moves, or -1 if there is no route.
#[inline]
pub fn moves(text: &mut Vec<u8>, moves: Option<u32>) {
    text.extend_from_slice(
        itoa::Buffer::new()
            .format(moves.map_or(-1, i64::from))
            .as_bytes(),
    );
}
