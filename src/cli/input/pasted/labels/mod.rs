//! Labels, and the lists and values that they name.
//!
//! ```text
//! let deadends2: Vec<&str> = vec!["0201", "0101"];      target: 0202
//!     name    mark  type         a list                 name    a value
//! ```
//!
//! Any word could be a name, so the last one is kept as a *candidate*. A mark makes it the label in
//! force, which then goes through these states:
//!
//! | In state | There comes | The label is then |
//! | --- | --- | --- |
//! | any | a mark | replaced by the candidate, `Awaited` |
//! | `Awaited` | a type of up to two words, and `=` | still `Awaited` |
//! | `Awaited` | a line end right after the mark | still `Awaited` |
//! | `Awaited` | a value | `Coming` |
//! | `Awaited` | a list, which gets its name | gone |
//! | `Awaited` | a comma, more words, or any other line end | gone |
//! | `Coming` | a word that looks like a code | still `Coming` |
//! | `Coming` | a line end | `Paused` |
//! | `Paused` | a bullet | `Coming` |
//! | `Coming`, `Paused` | any other word | gone |
//! | any | the end of the bracket that it stands in | gone |

mod ahead;
mod found;
mod label;

use arrayvec::ArrayString;

use self::ahead::Inside;
use self::found::Nesting;
pub use self::found::{Found, ListStart, Value};
use self::label::{Label, Values};
use crate::cli::input::columns::{Noun, Rank, plain_name};
use crate::cli::input::names_found::Names;
use crate::cli::input::rules::Rules;
use crate::cli::input::text::{Cursor, Step, Syntax, Token, Word};
use crate::cli::input::words::{Layout, WordParser};

/// A type has at most this many words, as in `new String[]`. More are prose, and end the label.
const TYPE_WORDS: usize = 2;
/// A name has at most this many words. Of more, which are prose, only the last one counts.
const NAME_WORDS: usize = 3;

/// Goes through text a token at a time, and tells what each is to the labels.
///
/// It takes a list for one that nobody wants, and gives its codes as the values of an unknown
/// label. A caller that does want them calls [`Labels::enter`].
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Labels {
    previous: Previous,
    /// The last word, while a mark could still make it a label.
    candidate: Option<Label>,
    in_force: Option<Label>,
    /// How many words have come since the last mark, comma or line end.
    phrase_len: usize,
    nesting: Nesting,
    /// A quote has been opened on this line, and not closed.
    is_in_string: bool,
}

/// The last token that matters.
#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    /// The text has only begun.
    #[default]
    Nothing,
    /// A word that could be a name. It `is_touching` until a space comes, and `is_dead` if it could
    /// be the first half of `dead ends`.
    Word {
        is_touching: bool,
        is_dead: bool,
    },
    Mark(char),
    /// The end of a list that was read.
    ListEnd,
    Other,
}

/// What [`Labels::peek`] has found, with the labels and the cursor as they are after it.
pub struct Peeked<'a> {
    pub found: Found<'a>,
    pub labels: Labels,
    pub cursor: Cursor<'a>,
}

impl Labels {
    /// Moves over one token.
    pub fn next<'a>(
        &mut self,
        cursor: &mut Cursor<'a>,
        syntax: Syntax,
        rules: &Rules<'_>,
    ) -> Step<Found<'a>> {
        let peeked = self.peek(cursor, syntax, rules)?;
        *self = peeked.labels;
        *cursor = peeked.cursor;
        Ok(peeked.found)
    }

    /// [`Labels::next`] in the manner of [`Cursor::peek`].
    pub fn peek<'a>(
        &self,
        cursor: &mut Cursor<'a>,
        syntax: Syntax,
        rules: &Rules<'_>,
    ) -> Step<Peeked<'a>> {
        let (token, mut after) = cursor.peek(self.syntax_in(syntax))?;
        let token = if self.is_ornament(token) { Token::Space } else { token };
        let text = &cursor.bytes[cursor.at..after.at];

        let mut labels = *self;
        let found = match token {
            _ if labels.take_operator(token, text, after, syntax, rules)? => Found::Operator(text),
            Token::Word(word) => match labels.bare_list(word, after, syntax, rules)? {
                Some(list) => {
                    // The word is the list's first code.
                    after = *cursor;
                    labels.skip(list)
                }
                None => labels.take_word(word, rules),
            },
            Token::Open(closer) => labels.take_bracket(closer, &mut after, rules)?,
            _ => labels.take_punctuation(token),
        };
        Ok(Peeked { found, labels, cursor: after })
    }

    /// Gives the parser for the list that was just found. The labels go on after its end.
    pub fn enter(&mut self, list: ListStart) -> WordParser {
        self.nesting = list.outside;
        self.enter_list(list.closer)
    }

    /// Enters a list that the caller knows to begin here, which `closer` or the next label ends.
    pub fn enter_list(&mut self, closer: Option<char>) -> WordParser {
        self.forget_names(Previous::ListEnd);
        WordParser::new(closer.map_or(Layout::AfterLabel, Layout::InBracket))
    }

    /// The name of the label in force.
    pub fn name(&self) -> Option<Rank> {
        self.in_force.map(|label| label.name)
    }

    /// The label, if what has been `found` next is the first thing after its mark.
    pub fn label_of(&self, found: &Found<'_>) -> Option<Label> {
        self.in_force.filter(|_| match found {
            Found::List(list) => list.label.is_some(),
            Found::Word(value) => value.is_first,
            _ => false,
        })
    }

    /// How many brackets are open.
    pub fn depth(&self) -> usize {
        self.nesting.depth
    }

    pub fn is_in_string(&self) -> bool {
        self.is_in_string
    }

    /// A string has no comments, whatever the `syntax` around it.
    fn syntax_in(&self, syntax: Syntax) -> Syntax {
        if self.is_in_string { Syntax::Prose } else { syntax }
    }

    /// Markdown's emphasis, the `\` of a line that is continued, and the tip of `=>`.
    fn is_ornament(&self, token: Token<'_>) -> bool {
        match token {
            Token::Word(Word { raw: b"**" | b"__" | b"\\", .. }) => true,
            Token::Word(Word { raw: b">", .. }) => self.previous == Previous::Mark('='),
            _ => false,
        }
    }

    /// Whether the token is an operator that changes the list, as in `["0201"] + more`,
    /// `deadends = more + [` and `deadends += [`. The cursor stands after it.
    fn take_operator(
        &mut self,
        token: Token<'_>,
        text: &[u8],
        after: Cursor<'_>,
        syntax: Syntax,
        rules: &Rules<'_>,
    ) -> Step<bool> {
        let awaits_the_list = |label: Label| label.name.is_asked_for() && label.awaits_value();
        let is_operator = match (token, text) {
            (Token::Word(_) | Token::Bullet, _) if self.previous == Previous::ListEnd => {
                self.previous = Previous::Other;
                ahead::continues_a_list(text, after, syntax, rules)?
            }
            (Token::Word(_), [.., b'+']) if self.in_force.is_some_and(awaits_the_list) => true,
            (Token::Word(_), [name @ .., b'+' | b'-' | b'|']) if after.has(after.at, b"=")? => {
                match name {
                    [] => self.candidate.is_some_and(awaits_the_list),
                    _ => rules.meaning(name).codes.is_asked_for(),
                }
            }
            _ => false,
        };
        if is_operator {
            self.forget_names(Previous::Other);
        }
        Ok(is_operator)
    }

    /// The list without brackets that begins with `word`, as in `deadends: 0201, 0101`.
    fn bare_list(
        &self,
        word: Word<'_>,
        after: Cursor<'_>,
        syntax: Syntax,
        rules: &Rules<'_>,
    ) -> Step<Option<ListStart>> {
        let Some(label) = self.in_force else {
            return Ok(None);
        };
        // In source code, a label inside a string is only text.
        let is_real = syntax == Syntax::Prose || !label.is_in_string;
        let is_list = is_real
            && label.name.names_the_codes()
            && self.is_first_value(word)
            && ahead::opens_a_bare_list(word, label.takes_one_code, after, rules)?;
        Ok(is_list.then_some(ListStart {
            label: Some(label.name),
            closer: None,
            is_literal: false,
            is_after_word: false,
            is_in_string: false,
            outside: self.nesting,
        }))
    }

    fn may_be_value(&self, word: Word<'_>) -> bool {
        word.is_code_like() || self.is_in_string
    }

    fn is_first_value(&self, word: Word<'_>) -> bool {
        self.is_after_mark() && (self.may_be_value(word) || word.opens_quote)
    }

    fn is_after_mark(&self) -> bool {
        matches!(self.previous, Previous::Mark(_))
    }

    /// Takes a word, which may be a value, a part of a type, or the next label's name.
    fn take_word<'a>(&mut self, word: Word<'a>, rules: &Rules<'_>) -> Found<'a> {
        let is_first = self.is_first_value(word);
        let is_next = |label: &Label| label.values == Values::Coming && self.may_be_value(word);
        let owner = self.in_force.filter(|label| is_first || is_next(label));

        self.phrase_len += 1;
        let may_be_type = self.phrase_len <= TYPE_WORDS;
        self.in_force = match owner {
            Some(label) => Some(label.with(Values::Coming)),
            None => self.in_force.filter(|label| label.awaits_value() && may_be_type),
        };
        if word.opens_quote != word.closes_quote {
            self.is_in_string = word.opens_quote;
        }
        self.keep_as_candidate(word, rules);

        Found::Word(match self.nesting.outside_skipped {
            Some(_) => Value { word, label: Some(Rank::Unknown), is_first: false },
            None => Value { word, label: owner.map(|label| label.name), is_first },
        })
    }

    fn keep_as_candidate(&mut self, word: Word<'_>, rules: &Rules<'_>) {
        let is_second_half = matches!(self.previous, Previous::Word { is_dead: true, .. });
        let mut plain = plain_name(word.text);
        if is_second_half {
            plain.insert_str(0, "dead");
        }
        // A name may be numbered, as `deadends2` is.
        let stem = plain.trim_end_matches(|last: char| last.is_ascii_digit());
        let meaning = rules.meaning(if is_second_half { plain.as_bytes() } else { word.text });
        let is_ignored = meaning.noun == Noun::Ignored;
        let name = match stem.len() < plain.len() && !is_ignored && !meaning.codes.is_given() {
            true => rules.meaning(stem.as_bytes()).codes,
            false => meaning.codes,
        };
        let mut text = String::from_utf8_lossy(word.text).into_owned();
        if let Some(earlier) =
            self.candidate.filter(|_| self.phrase_len <= NAME_WORDS && !is_ignored)
        {
            text = format!("{} {text}", earlier.text);
        }
        let text = ArrayString::from(&text).unwrap_or_default();
        let stands_alone = self.phrase_len == 1 + usize::from(is_second_half);
        let takes_one_code = stands_alone && (name.is_asked_for() || stem.ends_with('s'));
        self.candidate = Some(Label {
            text,
            takes_one_code,
            known_as: name.names(stem),
            ..self.new_label(name)
        });
        self.previous = match word.text {
            // A bracket after `vec!` or `Vec<&str>` is no index.
            [.., b'!' | b'>' | b'&'] => Previous::Other,
            _ => Previous::Word { is_touching: true, is_dead: plain == "dead" },
        };
    }

    /// Takes an opening bracket, which may begin a list. The cursor stands after it.
    fn take_bracket<'a>(
        &mut self,
        closer: char,
        cursor: &mut Cursor<'a>,
        rules: &Rules<'_>,
    ) -> Step<Found<'a>> {
        let label = self.in_force.filter(|label| label.awaits_value() || self.is_in_string);
        let label = label.map(|label| label.name);
        let opens_the_text = self.previous == Previous::Nothing && closer == ']';
        let is_expected = opens_the_text || label.is_some_and(Rank::names_the_codes);
        // It belongs to the word before it, as in `String[]`, `codes[5]` or `Audit (2024)`.
        let is_suffix = match self.previous {
            Previous::Word { is_touching, .. } => is_touching || closer == ')',
            _ => false,
        };

        let syntax = self.syntax_in(Syntax::Program);
        let is_literal = match ahead::inside(*cursor, syntax, is_suffix, rules)? {
            Inside::TypeOrIndex(after) => {
                *cursor = after;
                self.previous = Previous::Other;
                return Ok(Found::Other(Token::Space));
            }
            Inside::Code { is_quoted } if is_quoted || !is_suffix => is_quoted,
            // Plainly meant as the list, so its first word gets the error that it deserves.
            Inside::Element { is_quoted } if is_expected && closer == ']' && !is_suffix => {
                is_quoted
            }
            // `deadends = ()` is an empty list, but `deadends = load()` is none.
            Inside::Nothing if is_expected && (closer != ')' || self.phrase_len == 0) => true,
            _ => {
                self.nesting.depth += 1;
                self.previous = Previous::Other;
                self.candidate = None;
                return Ok(Found::Other(Token::Open(closer)));
            }
        };
        Ok(self.skip(ListStart {
            label,
            closer: Some(closer),
            is_literal,
            is_after_word: !self.is_after_mark() && self.phrase_len > 0,
            is_in_string: self.is_in_string,
            outside: self.nesting,
        }))
    }

    /// Makes the codes of the list the later values of an unknown label.
    fn skip(&mut self, list: ListStart) -> Found<'static> {
        self.previous = Previous::Other;
        if list.closer.is_some() {
            self.in_force = None;
            self.nesting.outside_skipped.get_or_insert(self.nesting.depth);
            self.nesting.depth += 1;
        } else {
            self.in_force = Some(self.new_label(Rank::Unknown).with(Values::Coming));
        }
        Found::List(list)
    }

    fn take_punctuation<'a>(&mut self, token: Token<'a>) -> Found<'a> {
        match token {
            Token::Mark(mark) => self.take_mark(mark),
            Token::Close(_) => self.close_bracket(),
            Token::Comma(_) => self.take_comma(),
            Token::LineEnd => self.end_line(),
            Token::Bullet => self.in_force = self.in_force.map(Label::after_bullet),
            Token::Quotes(count) => self.is_in_string ^= count % 2 == 1,
            Token::Space => {
                if let Previous::Word { is_touching, .. } = &mut self.previous {
                    *is_touching = false;
                }
            }
            _ => {}
        }
        Found::Other(token)
    }

    fn take_mark(&mut self, mark: char) {
        let unknown = self.new_label(Rank::Unknown);
        // `target == "0000"` is a comparison.
        if self.previous == Previous::Mark('=') {
            self.in_force = Some(unknown);
            return;
        }
        let candidate = self.candidate.take().unwrap_or(unknown);
        // In `deadends: List = [`, the word before the second mark is a type.
        let is_after_type = mark == '='
            && candidate.name == Rank::Unknown
            && self.in_force.is_some_and(|label| label.awaits_value());
        if !is_after_type {
            self.in_force = Some(candidate);
        }
        self.previous = Previous::Mark(mark);
        self.phrase_len = 0;
    }

    fn close_bracket(&mut self) {
        let depth = self.nesting.depth.saturating_sub(1);
        self.nesting.depth = depth;
        self.nesting.outside_skipped.take_if(|outside| *outside >= depth);
        self.in_force.take_if(|label| label.depth > depth);
        self.candidate = None;
        // In `list(["0201"]) + more`, the operator still follows the list.
        if self.previous != Previous::ListEnd {
            self.previous = Previous::Other;
        }
    }

    fn take_comma(&mut self) {
        // A comma inside a bracket or a string is a part of the type or the value.
        let is_its_own = |label: &Label| label.depth == self.nesting.depth && !self.is_in_string;
        self.in_force = self.in_force.filter(|label| !(label.awaits_value() && is_its_own(label)));
        self.previous = Previous::Other;
        self.end_phrase();
    }

    fn end_line(&mut self) {
        self.is_in_string = false;
        self.end_phrase();
        // A value may stand on the line below its mark.
        if !self.is_after_mark() {
            self.in_force = self.in_force.and_then(Label::after_line_end);
        }
        if let Previous::Word { .. } = self.previous {
            self.previous = Previous::Other;
        }
    }

    fn end_phrase(&mut self) {
        self.candidate = None;
        self.phrase_len = 0;
    }

    fn forget_names(&mut self, previous: Previous) {
        self.previous = previous;
        self.candidate = None;
        self.in_force = None;
    }

    fn new_label(&self, name: Rank) -> Label {
        Label {
            name,
            known_as: Names::NONE,
            text: ArrayString::new(),
            values: Values::Awaited,
            takes_one_code: false,
            is_in_string: self.is_in_string,
            depth: self.nesting.depth,
        }
    }
}
