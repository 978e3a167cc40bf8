//! Codes between separators: to the end of the text, to a closing bracket, or to the next label.

use super::batch::{Batch, Record};
use super::repeats::Stretch;
use super::rows::SkippedRows;
use crate::cli::input::cursor::{Cursor, Step};
use crate::cli::input::error::Kind;
use crate::cli::input::labels::begins_a_label;
use crate::cli::input::note::{Notes, Remark};
use crate::cli::input::rules::{Origin, Rules};
use crate::cli::input::tokens::{Syntax, Token, Word};

/// A line of more words than this is no single cell.
const CELL_WORDS: usize = 8;

#[derive(Default)]
pub struct Words {
    closer: Option<char>,
    ends_at_label: bool,
    /// Each line is a cell of a spreadsheet's column.
    is_column: bool,
    /// Under a header, the rows that are skipped.
    skipped: Option<SkippedRows>,
    /// The first word may be the start of a header that names no known column.
    may_be_header: bool,
    line_has_word: bool,
    /// A lone quote has come, and only spaces since.
    is_after_quote: bool,
}

impl Words {
    pub fn bare(is_column: bool, may_be_header: bool) -> Words {
        Words { is_column, may_be_header, ..Words::default() }
    }

    pub fn under_header(rules: &Rules<'_>) -> Words {
        Words { is_column: true, skipped: Some(SkippedRows::new(rules)), ..Words::default() }
    }

    /// The list in a bracket that `closer` ends, or else after a label.
    pub fn inside(closer: Option<char>) -> Words {
        Words { closer, ends_at_label: closer.is_none(), ..Words::default() }
    }

    /// Adds to `batch` until the list ends.
    pub fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        rules: &Rules<'_>,
        batch: &mut Batch,
        notes: &mut Notes,
    ) -> Step<()> {
        let keeps_rows = self.skipped.is_some() && !rules.appended.is_empty();
        // Where the last word ended, if it was a code.
        let mut last_end = None;
        loop {
            let before = *cursor;
            let token = cursor.token(Syntax::Codes(self.closer))?;
            let is_after_quote = self.is_after_quote;
            if token != Token::Space {
                self.is_after_quote = token == Token::Quotes(1) && !is_after_quote;
            }
            let word = match (token, self.closer) {
                (Token::Word(word), _) => word,
                (Token::Quotes(count), Some(_)) if count == 2 || count == 1 && is_after_quote => {
                    batch.push(Err(cursor.error(Kind::EmptyString)));
                    last_end = None;
                    continue;
                }
                (Token::Quotes(2), None) if self.skipped.is_none() && !self.line_has_word => {
                    notes.add(Remark::SkippedRow, cursor);
                    continue;
                }
                (Token::LineEnd, _) => {
                    if let (false, Some(skipped)) =
                        (std::mem::take(&mut self.line_has_word), &mut self.skipped)
                    {
                        skipped.skip(&before);
                    }
                    continue;
                }
                (Token::End, Some(closer)) => {
                    return Err(cursor.error(Kind::Unclosed(closer)).into());
                }
                (Token::End | Token::Close(_), _) => return Ok(()),
                _ => continue,
            };

            let taken = self.take(word, &before, rules, notes).inspect_err(|_| *cursor = before)?;
            let Some((word, code)) = taken else {
                *cursor = before;
                return Ok(());
            };
            let written = cursor.range_of(word.raw);
            (cursor.at, self.line_has_word, self.may_be_header) = (written.end, true, false);
            if let Some(skipped) = &mut self.skipped {
                skipped.pass_row(cursor, notes);
            }
            batch.records.extend(keeps_rows.then(|| Record::new(written)));
            let gap_begin = std::mem::replace(&mut last_end, code.is_ok().then_some(cursor.at));
            batch.push(code.map_err(|kind| {
                cursor.count_to(cursor.at);
                cursor.error_about(word.text, kind)
            }));
            if let Some(stretch) = gap_begin
                .filter(|_| last_end.is_some())
                .and_then(|begin| Stretch::new(cursor, begin, word, rules))
            {
                cursor.at = stretch.repeat(cursor.bytes, rules, batch, keeps_rows);
                last_end = Some(cursor.at);
            }
        }
    }

    /// The word's code, or why it is none. A cell that is no code counts as one word, whatever it
    /// holds. There is nothing if the list ends before the word.
    fn take<'a>(
        &self,
        word: Word<'a>,
        before: &Cursor<'a>,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<Option<(Word<'a>, Result<u32, Kind>)>> {
        let code = rules.read(word);
        if code.is_err() && self.ends_at_label && begins_a_label(*before)? {
            return Ok(None);
        }
        let is_line_in_doubt = !self.line_has_word
            && self.closer.is_none()
            && rules.origin != Origin::Argument
            && (rules.pad || code.is_err());
        if !is_line_in_doubt {
            return Ok(Some((word, code)));
        }
        if self.may_be_header {
            return Ok(Some((word, Err(rules.no_header()))));
        }

        let words = short_line(*before)?;
        let [first, .., last] = words[..] else {
            return Ok(Some((word, code)));
        };
        let raw = &before.bytes[before.at..before.range_of(last.raw).end];
        let cell = Word { raw, text: raw, ..first };
        let digits = before.range_of(first.text).start..before.range_of(last.text).end;
        if is_number(&before.bytes[digits], self.skipped.is_some(), rules) {
            if self.is_column {
                return Ok(Some((cell, Err(Kind::Number))));
            } else if rules.pad {
                notes.add(Remark::LikeANumber, before);
            }
        } else if self.skipped.is_some() && !words.iter().any(Word::is_code_like) {
            return Ok(Some((cell, code)));
        }
        Ok(Some((word, code)))
    }
}

/// The words from the cursor to the end of its line, or none if they are many.
fn short_line(mut ahead: Cursor<'_>) -> Step<Vec<Word<'_>>> {
    let mut words = Vec::new();
    while words.len() <= CELL_WORDS {
        match ahead.token(Syntax::Codes(None))? {
            Token::Word(word) => words.push(word),
            Token::LineEnd | Token::End => return Ok(words),
            _ => {}
        }
    }
    Ok(Vec::new())
}

/// Whether `text` is also one number, such as `1,212`, `1 212` or `201,00`. Unless it stands under a
/// header, that number must be one that could be a code.
fn is_number(text: &[u8], is_under_header: bool, rules: &Rules<'_>) -> bool {
    let Ok(text) = str::from_utf8(text) else {
        return false;
    };
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_whole = |whole: &str| {
        let groups: Vec<&str> = whole.split([',', ' ', '\u{a0}', '\u{2009}', '\u{202f}']).collect();
        let is_grouped = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
        groups.iter().all(|group| is_digits(group))
            && (groups.len() == 1 || is_grouped)
            && (is_under_header || groups.concat().len() <= rules.wheels)
    };
    let has_decimals = |(whole, decimals): (&str, &str)| {
        is_whole(whole)
            && is_digits(decimals)
            && (is_under_header || decimals.trim_matches('0').is_empty())
    };
    let needs_no_padding = text
        .split(|character: char| !character.is_ascii_digit())
        .all(|part| part.len() == rules.wheels);
    !needs_no_padding && (is_whole(text) || text.rsplit_once(',').is_some_and(has_decimals))
}
