//! The text around a list in brackets, as in JSON or source code: which bracket is the list, and
//! whether anything else there looks like a code that would be lost.

use anyhow::Result;

use super::characters::{closer_of, is_code_like};
use super::input::{Input, Place};
use super::mistake::{Mistake, quote};
use super::rules::{Role, Rules};
use super::tokens::{Mode, Token, Word};

/// An opening bracket, which the next token may show to be a list.
#[derive(Clone, Copy)]
pub(super) struct Bracket {
    pub closer: char,
    /// The place just after it.
    pub inside: Place,
    pub label: Option<Role>,
    /// It belongs to the word before it, as in `String[]`, `codes[5]` or `Audit (2024)`.
    is_suffix: bool,
    is_first_token: bool,
    /// How many square and curly brackets are open around it.
    depth: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    #[default]
    Nothing,
    /// A name, which ends at this offset.
    Name(Option<Role>, u64),
    Label,
    Other,
}

#[derive(Default)]
pub(super) struct Surroundings {
    previous: Previous,
    label: Option<Role>,
    bracket: Option<Bracket>,
    in_string: bool,
    list_is_over: bool,
    /// How many square and curly brackets are open.
    pub depth: usize,
    /// The first word that is neither labelled nor quoted, and looks like a code.
    pub stray: Option<Mistake>,
}

impl Surroundings {
    /// Reads a token. With it comes the bracket that it shows to be a list, if it does.
    pub fn token(
        &mut self,
        input: &mut Input<'_>,
        rules: &Rules<'_>,
    ) -> Result<(Token, Option<Bracket>)> {
        let token = input.token(if self.in_string {
            Mode::Prose
        } else {
            Mode::Source
        })?;
        let mut list = None;
        match token {
            Token::Word(word) => {
                list = self
                    .bracket
                    .take()
                    .filter(|bracket| bracket.opens_with(input, word));
                if list.is_none() {
                    self.pass_word(input, word, rules);
                }
            }
            Token::Open(opener) => {
                let is_suffix = matches!(self.previous, Previous::Name(_, end)
                    if opener == '(' || end + 1 == input.place.offset);
                self.bracket = Some(Bracket {
                    closer: closer_of(opener),
                    inside: input.place,
                    label: self.label,
                    is_suffix,
                    is_first_token: self.previous == Previous::Nothing,
                    depth: self.depth,
                });
                self.depth += usize::from(opener != '(');
                self.previous = Previous::Other;
            }
            Token::Close(closer) => {
                list = self
                    .bracket
                    .take()
                    .filter(|bracket| bracket.may_be_empty(rules));
                // In Go, `[]string` is a type.
                if list.is_some() && input.peek(0)?.is_some_and(|(next, _)| next.is_alphabetic()) {
                    list = None;
                }
                self.depth = self.depth.saturating_sub(usize::from(closer != ')'));
                self.previous = Previous::Other;
            }
            Token::Label(_) => {
                if let Previous::Name(role, _) = self.previous {
                    self.label = role;
                }
                self.previous = Previous::Label;
            }
            Token::Quotes { odd } => self.in_string ^= odd,
            Token::LineEnd | Token::End => {
                self.in_string = false;
                if self.previous != Previous::Nothing {
                    self.previous = Previous::Other;
                }
            }
        }
        Ok((token, list))
    }

    /// The state after the closing bracket of `list`, which has just been found.
    pub fn after(&self, list: &Bracket) -> Surroundings {
        Surroundings {
            previous: Previous::Other,
            in_string: self.in_string,
            list_is_over: true,
            depth: list.depth,
            ..Surroundings::default()
        }
    }

    /// Reads all that follows the list.
    pub fn read_to_end(&mut self, input: &mut Input<'_>, rules: &Rules<'_>) -> Result<()> {
        loop {
            let is_outermost = self.depth == 0 && !self.in_string;
            let (token, list) = self.token(input, rules)?;
            if let Some(stray) = self.stray.take() {
                return Err(stray.into());
            }
            let complaint = match token {
                _ if list.is_some() => {
                    "a second list begins here; for many, use lockquery --cases or locktable \
                     build --sets"
                }
                // Perhaps the list's true end, with quoted codes before it that would be lost.
                Token::Close(']') if is_outermost => "this ] closes no bracket",
                Token::End => return Ok(()),
                _ => continue,
            };
            return Err(input.mistake(complaint).into());
        }
    }

    fn pass_word(&mut self, input: &Input<'_>, word: Word, rules: &Rules<'_>) {
        let text = input.text(word);
        let is_quoted = self.in_string || word.opens_quote || word.closes_quote;
        // Before the list, a short number is a length or the number of an example.
        let could_be_lost = self.list_is_over || text.len() > 2 || rules.parse(text).is_some();
        if !is_quoted && self.previous != Previous::Label && could_be_lost && is_code_like(text) {
            let complaint = || format!("{} stands outside the list's brackets", quote(text));
            self.stray.get_or_insert_with(|| input.mistake(complaint()));
        }
        if word.opens_quote != word.closes_quote {
            self.in_string = word.opens_quote;
        }
        // Not `vec!`, nor a type such as `Vec<&str>` between a label and its value.
        self.previous = match text.last() {
            Some(b'!' | b'>') => Previous::Other,
            _ => Previous::Name(Role::named(text), input.place.offset),
        };
    }
}

impl Bracket {
    fn opens_with(&self, input: &Input<'_>, word: Word) -> bool {
        if is_code_like(input.text(word)) {
            word.opens_quote || !self.is_suffix
        } else {
            // Plainly meant as the list, so its first word gets the error that it deserves.
            word.opens_quote && self.closer == ']' && (self.is_first_token || self.label.is_some())
        }
    }

    fn may_be_empty(&self, rules: &Rules<'_>) -> bool {
        let is_wanted = |label| label != Role::Target || rules.role == Role::Target;
        self.is_first_token && self.closer == ']'
            || !self.is_suffix && self.label.is_some_and(is_wanted)
    }
}
