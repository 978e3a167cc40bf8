//! Text as one cell of CSV.

use bstr::ByteSlice;
use locktable::cli::input::is_one_quoted_cell;
use locktable::cli::print::is_formula;

/// Adds a name of our own, in quotes if it holds anything that could be taken for a delimiter.
pub fn name(text: &mut Vec<u8>, name: &str, delimiter: u8) {
    match name.bytes().any(|byte| byte == delimiter || b"\",;\t\r\n".contains(&byte)) {
        true => quoted(text, name.as_bytes()),
        false => text.extend(name.as_bytes()),
    }
}

/// Adds what `write` writes, in quotes if it holds the delimiter: -1 does under `sep=-`, and a route
/// does between spaces. It must hold no quote, and none of the usual delimiters.
#[inline]
pub fn answer(text: &mut Vec<u8>, delimiter: u8, write: impl FnOnce(&mut Vec<u8>)) {
    let start = text.len();
    write(text);
    if !matches!(delimiter, b',' | b';' | b'\t') && text[start..].contains(&delimiter) {
        text.insert(start, b'"');
        text.push(b'"');
    }
}

/// Adds a word from a single column, as it is if a reader of CSV would take it for one cell.
pub fn word(text: &mut Vec<u8>, word: &[u8], delimiter: u8) {
    let is_cell = match word {
        [b'"', ..] => is_one_quoted_cell(word),
        // This is how a spreadsheet keeps leading zeros.
        [b'=', b'"', digits @ .., b'"'] => digits.iter().all(u8::is_ascii_digit),
        _ => !word.contains(&delimiter) && !word.contains(&b'"'),
    };
    if is_cell { text.extend(word) } else { quoted(text, word) }
}

/// Adds a bad word, so that no spreadsheet takes it for a formula or for several cells.
pub fn inert(text: &mut Vec<u8>, word: &str) {
    match word.chars().all(char::is_alphanumeric) {
        true => text.extend(word.as_bytes()),
        false if is_formula(word) => quoted(text, format!("'{word}").as_bytes()),
        false => quoted(text, word.as_bytes()),
    }
}

fn quoted(text: &mut Vec<u8>, content: &[u8]) {
    text.push(b'"');
    text.extend(content.replace("\"", "\"\""));
    text.push(b'"');
}
