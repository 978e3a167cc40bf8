//! One list among other text, as in source code. The text around it is read too, for anything that looks
//! like a code and would be lost.

use super::best::Candidate;
use super::labels::{Found, Labels, ListStart, Peeked, Value};
use super::unread::{expect_no_other_start, unread_code};
use crate::cli::input::batch::Sink;
use crate::cli::input::columns::Rank;
use crate::cli::input::names_found::{NamesFound, ReadBy};
use crate::cli::input::report::{Kind, Remark};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step, Syntax, Token};
use crate::cli::input::words::WordParser;

#[derive(Clone, PartialEq)]
pub struct EmbeddedParser {
    labels: Labels,
    /// The label of the list that is meant.
    name: Rank,
    /// That label, beside those of the other lists so far.
    pub read_by: ReadBy,
    /// That list has no brackets.
    is_bare: bool,
    stage: Stage,
}

#[derive(Clone, PartialEq)]
enum Stage {
    /// This many other lists come first.
    Before(usize),
    Inside(WordParser),
    After,
}

impl EmbeddedParser {
    /// For the text in which this is the `best` list.
    pub fn new(best: &Candidate<'_>) -> EmbeddedParser {
        let (is_bare, stage) = (best.list.closer.is_none(), Stage::Before(best.lists_before));
        EmbeddedParser { is_bare, stage, ..EmbeddedParser::after_list(best.name) }
    }

    /// For the bare list that begins at once, on the line below its label.
    pub fn below_label(name: Rank) -> EmbeddedParser {
        let mut labels = Labels::default();
        let stage = Stage::Inside(labels.enter_list(None));
        EmbeddedParser { labels, is_bare: true, stage, ..EmbeddedParser::after_list(name) }
    }

    /// For the text after a list in brackets, which has been read.
    pub fn after_list(name: Rank) -> EmbeddedParser {
        let (labels, read_by) = (Labels::default(), name.read_by());
        EmbeddedParser { labels, name, read_by, is_bare: false, stage: Stage::After }
    }

    pub fn has_brackets(&self) -> bool {
        !self.is_bare
    }

    /// Reads until the text ends.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, sink: &mut Sink<'_>) -> Step<()> {
        loop {
            if let Stage::Inside(words) = &mut self.stage {
                words.read(cursor, sink)?;
                self.stage = Stage::After;
            }
            let is_outermost = self.labels.depth() == 0 && !self.labels.is_in_string();
            match self.next_token(cursor, sink.rules)? {
                Found::List(list) => self.meet_list(list, cursor, sink)?,
                Found::Word(value) => self.meet_word(value, cursor, sink)?,
                Found::Operator(operator) => {
                    return Err(cursor.error_about(operator, Kind::Operator).into());
                }
                // Perhaps the list's true end, with quoted codes before it that would be lost.
                Found::Other(Token::Close(']')) if is_outermost && self.stage == Stage::After => {
                    return Err(cursor.error(Kind::Unopened).into());
                }
                // As in `deadends = load()`, where the codes that were meant are not in the text.
                Found::Other(Token::Mark(_)) if self.is_at_better_label() => {
                    return Err(cursor.error(Kind::LabelWithoutList).into());
                }
                Found::Other(Token::End) => return Ok(()),
                Found::Other(_) => {}
            }
        }
    }

    /// Moves over one token, and judges it if it begins the value of a label.
    fn next_token<'a>(&mut self, cursor: &mut Cursor<'a>, rules: &Rules<'_>) -> Step<Found<'a>> {
        let Peeked { found, labels, cursor: after } =
            self.labels.peek(cursor, Syntax::Program, rules)?;
        // `meet_list` judges a list whose label is as good as that of the one.
        let is_rival = |name: Rank| matches!(found, Found::List(_)) && name.is_like(self.name);
        match self.labels.label_of(&found) {
            Some(label) if label.name == Rank::Start => expect_no_other_start(*cursor, rules)?,
            Some(label) if !is_rival(label.name) => {
                unread_code(label.text.as_bytes(), *cursor, self.name, rules)?
                    .map_or(Ok(()), Err)?
            }
            _ => {}
        }
        if let (Found::List(_), Some(label)) = (&found, self.labels.label_of(&found)) {
            self.read_by = self.read_by.beside(label.known_as);
            let found = NamesFound::of_codes(self.read_by);
            rules.expect_no_rival(found).map_err(|kind| cursor.error(kind))?;
        }
        (self.labels, *cursor) = (labels, after);
        Ok(found)
    }

    fn is_at_better_label(&self) -> bool {
        self.labels.name().is_some_and(|name| {
            name.is_asked_for() && name.beats(self.name) && !name.is_like(self.name)
        })
    }

    /// Enters the list if it is the one. Any other is skipped, provided that its claim is worse.
    fn meet_list(&mut self, list: ListStart, cursor: &Cursor<'_>, sink: &mut Sink<'_>) -> Step<()> {
        match &mut self.stage {
            Stage::Before(0) => {
                self.stage = Stage::Inside(self.labels.enter(list));
                return Ok(());
            }
            Stage::Before(others) => *others -= 1,
            _ => {}
        }
        // A list with no label may be more of the one that is meant, unless it stands in prose.
        let name = list.label.or(list.is_in_prose().then_some(Rank::Unknown));
        if !name.is_some_and(|name| self.name.beats(name)) {
            return Err(cursor.error(Kind::SecondList).into());
        }
        sink.note(Remark::SkippedCodes, cursor);
        Ok(())
    }

    /// Fails for a word that may belong in the list, and tells of one that only might.
    fn meet_word(&self, value: Value<'_>, cursor: &Cursor<'_>, sink: &mut Sink<'_>) -> Step<()> {
        let Value { word, label, is_first } = value;
        let is_code = sink.rules.is_code(word.text);
        let is_quoted = self.labels.is_in_string() || word.opens_quote || word.closes_quote;
        let is_after = self.stage == Stage::After;
        // Nothing shows where a bare list ends, so a code below it may be one more of its own.
        let may_continue_list = is_code && self.is_bare && is_after;

        let is_worth_a_note = match label {
            Some(name) if name.names_the_codes() => {
                word.is_code_like() && sink.rules.is_long_enough(word.text)
            }
            // The 1752 in `id: 1752` is plainly no part of a list in brackets.
            Some(Rank::Unknown) => is_code && (self.is_bare || !is_first && !is_quoted),
            Some(_) => false,
            None if is_quoted && !may_continue_list => is_code,
            // Before the list, a short number is a length or the number of an example.
            None if !is_after && !sink.rules.is_long_enough(word.text) => is_code,
            None if word.is_code_like() => {
                return Err(cursor.error_about(word.text, Kind::OutsideList).into());
            }
            None => false,
        };
        if is_worth_a_note {
            sink.note(Remark::SkippedCodes, cursor);
        }
        Ok(())
    }
}
