//! The end of a text, for fast paths that load a fixed number of bytes.

/// The first bytes of a text, with zeros for those that it lacks.
#[cold]
pub fn padded<const LEN: usize>(text: &[u8]) -> [u8; LEN] {
    let (mut bytes, len) = ([0; LEN], text.len().min(LEN));
    bytes[..len].copy_from_slice(&text[..len]);
    bytes
}
