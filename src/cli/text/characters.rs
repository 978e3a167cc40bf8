//! What each character means in a list.

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Separator,
    LineEnd,
    Comment,
    Open,
    Close,
    /// `=` or `:`, which make the word before them a label.
    Label,
    Word,
}

#[inline]
pub fn class(character: char) -> Class {
    match character {
        '0'..='9' | '"' => Class::Word,
        '\n' | '\r' | '\x0b' | '\x0c' | '\u{85}' | '\u{2028}' | '\u{2029}' => Class::LineEnd,
        ',' | ';' | '，' | '；' | '、' => Class::Separator,
        '•' | '◦' | '‣' | '▪' => Class::Separator,
        // Spaces of no width, and a BOM, which joined files have in the middle too.
        '\u{200b}' | '\u{feff}' => Class::Separator,
        '#' => Class::Comment,
        '[' | '{' | '(' => Class::Open,
        ']' | '}' | ')' => Class::Close,
        '=' | ':' | '：' => Class::Label,
        _ if character.is_whitespace() => Class::Separator,
        _ => Class::Word,
    }
}

pub fn closer_of(opener: char) -> char {
    match opener {
        '[' => ']',
        '{' => '}',
        _ => ')',
    }
}

pub fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '`' | '‘'..='‟' | '«' | '»' | '‹' | '›' | '「'..='』' | '＂' | '＇')
}

/// The bullets that could also be part of a mistyped code, and so count only before a space.
pub fn is_bullet(word: &[u8]) -> bool {
    ["-", "*", "+", "–", "—", "·"]
        .iter()
        .any(|bullet| bullet.as_bytes() == word)
}

/// What spreadsheets write in place of a value. Taken for a comment, it would hide a lost code.
pub const ERROR_VALUES: [&str; 7] = [
    "#N/A", "#REF!", "#VALUE!", "#DIV/", "#NAME?", "#NUM!", "#NULL!",
];

/// The first character and its length, or `None` if the bytes end before it does.
/// A byte that is not UTF-8 counts as one replacement character.
#[inline(always)]
pub fn first_character(bytes: &[u8]) -> Option<(char, usize)> {
    match *bytes.first()? {
        ascii @ ..0x80 => Some((ascii.into(), 1)),
        _ => first_wide_character(&bytes[..bytes.len().min(4)]),
    }
}

fn first_wide_character(bytes: &[u8]) -> Option<(char, usize)> {
    match bytes.utf8_chunks().next()?.valid().chars().next() {
        Some(character) => Some((character, character.len_utf8())),
        None => str::from_utf8(bytes)
            .err()?
            .error_len()
            .map(|_| (char::REPLACEMENT_CHARACTER, 1)),
    }
}

/// The length of the quotes that `word` begins with, such as `"`, `\"` or `="`.
pub fn opening_quotes(word: &[u8]) -> usize {
    let mut len = 0;
    loop {
        let escapes = word[len..]
            .iter()
            .take_while(|byte| matches!(byte, b'\\' | b'='))
            .count();
        match first_character(&word[len + escapes..]) {
            Some((character, width)) if is_quote(character) => len += escapes + width,
            _ => return len,
        }
    }
}

/// The length of the quotes that `word` ends with, and of what may follow a string in source code
/// or prose.
pub fn closing_quotes(word: &[u8]) -> usize {
    // Where round brackets are marks, a word ends before them.
    let call = word.strip_suffix(b"()").unwrap_or(word);
    let tails = [".to_string", ".to_owned", ".into", ".", "**"];
    let tail = tails
        .iter()
        .find_map(|tail| call.strip_suffix(tail.as_bytes()));
    let (mut rest, mut len) = (tail.unwrap_or(word), 0);
    while let Some(start) = rest.iter().rposition(|byte| !matches!(byte, 0x80..0xc0)) {
        match first_character(&rest[start..]) {
            Some((last, width)) if is_quote(last) && start + width == rest.len() => {}
            _ => break,
        }
        let escapes = rest[..start]
            .iter()
            .rev()
            .take_while(|&&byte| byte == b'\\')
            .count();
        rest = &rest[..start - escapes];
        len = word.len() - rest.len();
    }
    len
}

/// Whether at least half of the word is digits, of any script.
pub fn is_code_like(word: &[u8]) -> bool {
    let word = String::from_utf8_lossy(word);
    2 * word
        .chars()
        .filter(|character| character.is_numeric())
        .count()
        >= word.chars().count()
}
