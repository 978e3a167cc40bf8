//! The tags and entities in a statement that was saved as HTML.

use crate::cli::input::limits::KIB;

/// Longer than the name of any entity.
const MAX_ENTITY: usize = 40;
/// A `<` that finds no end within this many bytes begins no tag.
const MAX_TAG: usize = 64 * KIB;

/// The character that a leading `<` or `&` stands for, and its length. A tag is a space. There is
/// no character if all the bytes are too few to tell.
pub fn decode(text: &[u8]) -> (Option<char>, usize) {
    let is_tag = text[0] == b'<';
    let limit = if is_tag { MAX_TAG } else { MAX_ENTITY };
    let window = &text[..text.len().min(limit)];
    let len = if is_tag { tag_len(window) } else { entity_len(window) };
    match len {
        None if text.len() < limit => (None, text.len()),
        None | Some(0) => (Some(text[0].into()), 1),
        Some(len) if is_tag => (Some(' '), len),
        Some(len) => {
            let entity = String::from_utf8_lossy(&text[..len]);
            match htmlize::unescape(entity).parse() {
                Ok(character) => (Some(character), len),
                Err(_) => (Some('&'), 1),
            }
        }
    }
}

/// The length of the entity: 0 if it is none, and `None` if the text ends too soon to tell.
fn entity_len(text: &[u8]) -> Option<usize> {
    let end =
        1 + text[1..].iter().position(|&byte| !byte.is_ascii_alphanumeric() && byte != b'#')?;
    Some(if text[end] == b';' { end + 1 } else { 0 })
}

/// [`entity_len`] for a tag or a comment. This is strict, so that `i<n` hides no case.
fn tag_len(text: &[u8]) -> Option<usize> {
    if b"<!--".starts_with(&text[..text.len().min(4)]) {
        return memchr::memmem::find(text, b"-->").map(|end| end + 3);
    }
    if !matches!(text.get(1)?, b'/' | b'a'..=b'z' | b'A'..=b'Z') {
        return Some(0);
    }
    let mut at = 2;
    loop {
        match *text.get(at)? {
            b'>' => return Some(at + 1),
            quote @ (b'"' | b'\'') if text[at - 1] == b'=' => {
                at += 1 + memchr::memchr(quote, &text[at + 1..])?
            }
            byte if byte.is_ascii_alphanumeric()
                || byte.is_ascii_whitespace()
                || b"-_:=/".contains(&byte) => {}
            _ => return Some(0),
        }
        at += 1;
    }
}
