//! Cases as JSON objects, and the lines of a file of sets.

use anyhow::Result;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Case, Defaults, Next};
use crate::cli::text::input::Input;
use crate::cli::text::mistake::{Mistake, quote};
use crate::cli::text::{List, MAX_NESTING};
use crate::code::Code;
use crate::lock::Lock;

/// Where the reader stands in a stream of objects.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Objects {
    First,
    /// The first object took one line, so each line is a case, and a broken one spoils no other.
    OneALine,
    /// Objects follow each other freely, as jq prints them.
    Spread,
    BeforeArray,
    InArray,
}

impl Objects {
    pub fn next(&mut self, input: &mut Input<'_>, defaults: &Defaults) -> Next {
        let object = match *self {
            Objects::OneALine => input.next_line()?,
            _ => self.next_object(input)?,
        };
        Ok(object.map(|object| {
            let fields = Fields::parse(&object)?;
            let lock = fields.lock(defaults)?;
            let target = fields.code(fields.required(fields.values.target, "target")?, defaults)?;
            Ok(Case { lock, target })
        }))
    }

    fn next_object(&mut self, input: &mut Input<'_>) -> Result<Option<Input<'static>>> {
        if *self == Objects::BeforeArray {
            input.next_byte()?;
            input.advance(1);
            *self = Objects::InArray;
        }
        let mut next = input.next_byte()?;
        if *self == Objects::InArray && next == Some(b']') {
            input.advance(1);
            *self = Objects::Spread;
            next = input.next_byte()?;
        }
        match next {
            Some(b'{') => self.cut_object(input).map(Some),
            Some(_) => Err(not_an_object(&input.next_line()?.expect("a byte is there")).into()),
            None if *self == Objects::InArray => Err(input
                .mistake("the array is cut short: it has no closing ]")
                .into()),
            None => Ok(None),
        }
    }

    fn cut_object(&mut self, input: &mut Input<'_>) -> Result<Input<'static>> {
        let (line, mut nesting) = (input.place.line, Nesting::default());
        let len = loop {
            match nesting.value_len(input)? {
                Some(len) => break len,
                None if input.fill()? => {}
                None => {
                    return Err(input
                        .mistake("the object is cut short: it has no closing }")
                        .into());
                }
            }
        };
        let object = Input::excerpt(input.name(), line, &input.rest()[..len]);
        input.advance_over_lines(len);
        if *self == Objects::First {
            *self = if input.place.line == line {
                Objects::OneALine
            } else {
                Objects::Spread
            };
        }
        Ok(object)
    }
}

fn not_an_object(line: &Input<'_>) -> Mistake {
    line.mistake(format!(
        "expected a JSON object, not {}",
        quote(line.rest())
    ))
}

/// Finds where a JSON value ends, before it is parsed, and without rereading.
#[derive(Default)]
struct Nesting {
    seen: usize,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    /// The length of the value that `input` begins with, once all of that is buffered.
    fn value_len(&mut self, input: &Input<'_>) -> Result<Option<usize>, Mistake> {
        for byte in &input.rest()[self.seen..] {
            self.seen += 1;
            match byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => self.escaped = *byte == b'\\',
                b'[' | b'{' if self.depth == MAX_NESTING => {
                    return Err(input.mistake("brackets nest deeper than the limit of 128"));
                }
                b'[' | b'{' => self.depth += 1,
                b']' | b'}' if self.depth <= 1 => return Ok(Some(self.seen)),
                b']' | b'}' => self.depth -= 1,
                _ => {}
            }
        }
        Ok(None)
    }
}

/// The values stay text, so that the list reader can take them and name their mistakes.
#[derive(Deserialize)]
struct Values<'a> {
    #[serde(borrow)]
    deadends: Option<&'a RawValue>,
    #[serde(borrow)]
    target: Option<&'a RawValue>,
    #[serde(borrow)]
    start: Option<&'a RawValue>,
}

struct Fields<'a> {
    object: &'a Input<'a>,
    values: Values<'a>,
}

impl<'a> Fields<'a> {
    fn parse(object: &'a Input<'a>) -> Result<Fields<'a>, Mistake> {
        let text = object.rest();
        if text.first() != Some(&b'{') {
            return Err(not_an_object(object));
        }
        if memchr::memchr2_iter(b'[', b'{', text)
            .nth(MAX_NESTING)
            .is_some()
        {
            Nesting::default().value_len(object)?;
        }
        let values = serde_json::from_slice(text).map_err(|error| {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            let line = object.place.line + error.line().saturating_sub(1) as u64;
            object.mistake_on(
                line,
                format!("bad JSON at column {}: {cause}", error.column()),
            )
        })?;
        Ok(Fields { object, values })
    }

    fn required(&self, value: Option<&'a RawValue>, key: &str) -> Result<&'a RawValue, Mistake> {
        value.ok_or_else(|| self.object.mistake(format!("the object has no \"{key}\"")))
    }

    fn lock(&self, defaults: &Defaults) -> Result<Lock, Mistake> {
        let start = self
            .values
            .start
            .map_or(Ok(defaults.start), |start| self.code(start, defaults))?;
        let mut deadends = self.input(self.required(self.values.deadends, "deadends")?);
        read_list(&mut deadends, &Defaults { start, ..*defaults })
    }

    fn code(&self, value: &RawValue, defaults: &Defaults) -> Result<Code, Mistake> {
        let mut input = self.input(value);
        defaults
            .rules
            .only_code(&mut input)
            .map_err(|error| as_mistake(error, &input))?
    }

    fn input(&self, value: &RawValue) -> Input<'static> {
        let (whole, part) = (self.object.rest(), value.get().as_bytes());
        let before = &whole[..part.as_ptr().addr() - whole.as_ptr().addr()];
        let line = self.object.place.line + memchr::memchr_iter(b'\n', before).count() as u64;
        Input::excerpt(self.object.name(), line, part)
    }
}

fn read_list(input: &mut Input<'_>, defaults: &Defaults) -> Result<Lock, Mistake> {
    let mut lock = Lock::new(defaults.start);
    let outcome = List::new(input, defaults.rules).and_then(|mut list| list.add_to(&mut lock));
    outcome
        .map_err(|error| as_mistake(error, input))?
        .map(|()| lock)
}

/// What ends the reading of one object's text spoils only that object.
fn as_mistake(error: anyhow::Error, input: &Input<'_>) -> Mistake {
    error
        .downcast()
        .unwrap_or_else(|error| input.mistake(error))
}

/// The lock on one line of a file of sets: a list, or an object with `deadends` and perhaps `start`.
pub fn read_set(line: &mut Input<'_>, start: Code, pad: bool) -> Result<Lock, Mistake> {
    let defaults = Defaults::new(start, pad);
    match line.rest() {
        // Without a colon it is a list in braces.
        text @ [b'{', ..] if text.contains(&b':') => Fields::parse(line)?.lock(&defaults),
        _ => read_list(line, &defaults),
    }
}
