//! A user's text as a message quotes it.

use bstr::ByteSlice;

const QUOTED_CHARACTERS: usize = 40;

/// The beginning of `text`, with `...` if there is more.
pub fn shorten(text: &[u8]) -> String {
    let mut characters = text.chars();
    let shown: String = characters.by_ref().take(QUOTED_CHARACTERS).collect();
    shown + characters.next().map_or("", |_| "...")
}
