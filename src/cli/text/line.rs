//! One line of a list's opening, and how much of it looks like codes.

use anyhow::Result;

use super::MAX_OPENING;
use super::brackets::{Bracket, Surroundings};
use super::characters::is_code_like;
use super::input::{Input, Place};
use super::rules::{Origin, Rules};
use super::tokens::Token;

pub(super) struct Line {
    pub begin: Place,
    pub text: Vec<u8>,
    pub words: usize,
    pub code_like: usize,
    /// The number of true codes, if the line begins with one.
    codes: usize,
    pub is_last: bool,
    /// The list that opens on this line.
    pub list: Option<Bracket>,
}

impl Line {
    /// Reads to the end of the line, or until it is clear what the line is.
    pub fn read(
        input: &mut Input<'_>,
        surroundings: &mut Surroundings,
        rules: &Rules<'_>,
    ) -> Result<Line> {
        let begin = input.place;
        let (mut words, mut code_like, mut codes) = (0, 0, 0);
        let (token, list) = loop {
            let (token, list) = surroundings.token(input, rules)?;
            if let Token::Word(word) = token {
                let text = input.text(word);
                if rules.origin == Origin::File {
                    input.refuse_binary(text)?;
                }
                codes += usize::from((words == 0 || codes > 0) && rules.parse(text).is_some());
                code_like += usize::from(is_code_like(text));
                words += 1;
            }
            // Without titles, the first word is enough, and a script may be waiting for its answer.
            let is_clear = rules.origin != Origin::File && (words, code_like) == (1, 1);
            let is_over = matches!(token, Token::LineEnd | Token::End);
            if list.is_some() || is_clear || is_over || input.place.offset > MAX_OPENING as u64 {
                break (token, list);
            }
        };

        let text = input.since(begin.offset).expect("the opening is kept");
        let text = trim(&text[..(input.place.offset - begin.offset) as usize]).to_vec();
        let is_last = matches!(token, Token::End);
        Ok(Line {
            begin,
            text,
            words,
            code_like,
            codes,
            is_last,
            list,
        })
    }

    /// Whether the codes begin here, mistyped or not, so that it can't be a title.
    pub fn holds_codes(&self) -> bool {
        self.words > 0 && (self.code_like == self.words || 2 * self.codes > self.words)
    }
}

/// Tabs stay, as they may mark empty cells.
fn trim(mut text: &[u8]) -> &[u8] {
    while let [0xef, 0xbb, 0xbf, rest @ ..]
    | [b' ' | b'\n', rest @ ..]
    | [rest @ .., b' ' | b'\r' | b'\n'] = text
    {
        text = rest;
    }
    text
}
