//! The tags and entities in a statement that was saved as HTML.

use super::MAX_RECORD;

/// Longer than the name of any entity.
const MAX_ENTITY: usize = 40;

/// The character that a leading `<` or `&` stands for, and its length. A tag is a space. There is
/// no character if all the bytes are too few to tell.
pub fn decode(text: &[u8]) -> (Option<char>, usize) {
    let (len, limit) = match text[0] {
        b'<' => (tag_len(&text[..text.len().min(MAX_RECORD)]), MAX_RECORD),
        _ => (entity_len(&text[..text.len().min(MAX_ENTITY)]), MAX_ENTITY),
    };
    match (len, text[0]) {
        (None, _) if text.len() < limit => (None, text.len()),
        (None | Some(0), plain) => (Some(plain.into()), 1),
        (Some(len), b'<') => (Some(' '), len),
        (Some(len), _) => {
            let entity = String::from_utf8_lossy(&text[..len]);
            match htmlize::unescape(entity).parse() {
                Ok(character) => (Some(character), len),
                Err(_) => (Some('&'), 1),
            }
        }
    }
}

/// The length of the entity, or 0 if it is none.
fn entity_len(text: &[u8]) -> Option<usize> {
    let end =
        1 + text[1..].iter().position(|&byte| !byte.is_ascii_alphanumeric() && byte != b'#')?;
    Some(if text[end] == b';' { end + 1 } else { 0 })
}

/// The length of the tag or comment, or 0 if it is none. This is strict, so that `i<n` hides no case.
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
