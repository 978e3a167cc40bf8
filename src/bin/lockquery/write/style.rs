//! The text of an answer in each format.

use std::collections::HashMap;

use locktable::cli::input::{Case, RecordKind};
use locktable::cli::print;
use locktable::cli::shared::escape;
use locktable::{Code, Source};
use serde_json::json;
use serde_json::value::RawValue;

use super::answers::{Answer, Given, Unanswered};
use super::cells;
use super::page::Page;
use crate::args::{Args, Format};

/// How a run writes its answers.
pub struct Style {
    pub lines: Lines,
    pub has_route: bool,
    pub wheels: usize,
    /// What comes before the first answer.
    pub header: Vec<u8>,
}

/// What each line is.
pub enum Lines {
    Plain,
    Csv,
    Jsonl,
    /// The input's rows, with more cells.
    Rows(Dialect),
    /// The input's objects, with more keys. Each is ready to write, as in `"moves":`.
    Objects {
        keys: Vec<String>,
    },
}

/// How the input's rows are written.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    line_end: &'static str,
    is_one_column: bool,
}

/// The dialect of `--format csv`.
const CSV: Dialect = Dialect { delimiter: b',', line_end: "\n", is_one_column: false };

impl Style {
    /// `appended` has the new names, if these `records` are to be written back.
    pub fn new(args: &Args, appended: &[String], records: &RecordKind, wheels: usize) -> Style {
        let (lines, header) = match (args.format, records) {
            (Format::Plain, _) if appended.is_empty() => (Lines::Plain, Vec::new()),
            (Format::Jsonl, _) => (Lines::Jsonl, Vec::new()),
            (Format::Csv, _) if args.route => (Lines::Csv, b"target,moves,route\n".into()),
            (Format::Csv, _) => (Lines::Csv, b"target,moves\n".into()),
            (_, RecordKind::Codes) => (Lines::Csv, CSV.header(b"target", appended)),
            (_, &RecordKind::Rows { ref header, delimiter, line_end, is_one_column }) => {
                let dialect = Dialect { delimiter, line_end, is_one_column };
                (Lines::Rows(dialect), dialect.header(header, appended))
            }
            (_, RecordKind::Objects) => {
                let keys = appended.iter().map(|name| written_key(name)).collect();
                (Lines::Objects { keys }, Vec::new())
            }
        };
        Style { lines, has_route: args.route, wheels, header }
    }

    /// How many rows to write at a time, up to `most`. Each may lack nearly all cells of a wide header, which
    /// are filled in.
    pub fn rows_at_a_time(&self, most: usize) -> usize {
        (Page::FULL / self.header.len().max(1)).clamp(1, most)
    }

    /// Writes the line of the code with the index `target`.
    #[inline]
    pub fn write(&self, text: &mut Vec<u8>, given: Given<'_>, target: u32, answer: Answer<'_>) {
        self.begin(text, given, target);
        self.end(text, answer);
    }

    /// Writes the part of a line that comes before its answer.
    #[inline(always)]
    pub fn begin(&self, text: &mut Vec<u8>, given: Given<'_>, target: u32) {
        match &self.lines {
            Lines::Plain => {}
            Lines::Csv => print::index(text, target, self.wheels),
            Lines::Rows(dialect) => dialect.open_row(text, given),
            Lines::Jsonl => {
                text.extend(br#"{"target":""#);
                print::index(text, target, self.wheels);
                text.extend(br#"","moves":"#);
            }
            Lines::Objects { keys } => open_object(text, given.text, &keys[0]),
        }
    }

    /// Writes the rest of the line, which depends on nothing but the answer.
    #[inline]
    pub fn end(&self, text: &mut Vec<u8>, Answer { moves, route, source }: Answer<'_>) {
        let write_moves = |text: &mut Vec<u8>| print::moves(text, moves);
        match &self.lines {
            Lines::Plain => {
                write_moves(text);
                if !route.is_empty() {
                    text.push(b'\t');
                    self.join(text, route, b" ");
                }
            }
            Lines::Csv => self.add_cells(text, CSV, write_moves, route),
            &Lines::Rows(dialect) => self.add_cells(text, dialect, write_moves, route),
            Lines::Jsonl => {
                write_moves(text);
                text.extend(match source {
                    Source::Table => br#","source":"table""#.as_slice(),
                    _ => br#","source":"search""#,
                });
                self.close_object(text, self.has_route.then_some(r#""route":"#), route);
            }
            Lines::Objects { keys } => {
                write_moves(text);
                self.close_object(text, keys.get(1).map(String::as_str), route);
            }
        }
        text.extend(self.line_end().as_bytes());
    }

    /// Whether the line of an error holds its message.
    pub fn repeats_messages(&self) -> bool {
        matches!(self.lines, Lines::Jsonl)
    }

    /// Writes the line that keeps the place of a target or case with an error.
    pub fn write_error(&self, text: &mut Vec<u8>, unanswered: Unanswered<'_>, message: &str) {
        let Unanswered { given, surplus, word } = unanswered;
        let write_error = |text: &mut Vec<u8>| text.extend(b"error");
        match &self.lines {
            Lines::Plain => write_error(text),
            Lines::Csv => {
                cells::inert(text, &escape(word));
                self.add_cells(text, CSV, write_error, &[]);
            }
            &Lines::Rows(dialect) => {
                dialect.open_row(text, given);
                self.add_cells(text, dialect, write_error, &[]);
                text.extend(surplus);
            }
            Lines::Jsonl => {
                let target = json!((!word.is_empty()).then(|| escape(word)));
                let error = json!(escape(message));
                text.extend(format!("{{\"target\":{target},\"error\":{error}}}").bytes());
            }
            Lines::Objects { keys } => {
                // What can't take the new keys stays as a string, so that the output is still JSON Lines.
                let wrapped = || json!({"input": String::from_utf8_lossy(given.text)}).to_string();
                match can_take(given.text, keys) {
                    true => open_object(text, given.text, &keys[0]),
                    false => open_object(text, wrapped().as_bytes(), &keys[0]),
                }
                text.extend(br#""error""#);
                self.close_object(text, keys.get(1).map(String::as_str), &[]);
            }
        }
        text.extend(self.line_end().as_bytes());
    }

    fn line_end(&self) -> &'static str {
        match self.lines {
            Lines::Rows(dialect) => dialect.line_end,
            _ => "\n",
        }
    }

    /// The answer's cell, and the route's if one was asked for.
    #[inline]
    fn add_cells(
        &self,
        text: &mut Vec<u8>,
        Dialect { delimiter, .. }: Dialect,
        write_answer: impl FnOnce(&mut Vec<u8>),
        route: &[u32],
    ) {
        text.push(delimiter);
        cells::answer(text, delimiter, write_answer);
        if self.has_route {
            text.push(delimiter);
            cells::answer(text, delimiter, |text| self.join(text, route, b" "));
        }
    }

    /// Ends an object, after the route if there is a key for one.
    fn close_object(&self, text: &mut Vec<u8>, route_key: Option<&str>, route: &[u32]) {
        if let Some(key) = route_key {
            text.push(b',');
            text.extend(key.as_bytes());
            if route.is_empty() {
                text.extend(b"null");
            } else {
                text.extend(b"[\"");
                self.join(text, route, b"\",\"");
                text.extend(b"\"]");
            }
        }
        text.push(b'}');
    }

    /// Writes the codes of a route from its start on.
    #[inline]
    fn join<const LEN: usize>(&self, text: &mut Vec<u8>, route: &[u32], between: &[u8; LEN]) {
        let stride = self.wheels + LEN;
        let start = text.len();
        // Each code is copied with its filler, which the next one overwrites.
        text.resize(start + stride * route.len() + Code::MAX_WHEELS, 0);
        let room = &mut text[start..];
        for (step, &index) in route.iter().rev().enumerate() {
            let slot = &mut room[step * stride..][..Code::MAX_WHEELS + LEN];
            slot[..Code::MAX_WHEELS].copy_from_slice(&print::digits(index, self.wheels));
            slot[self.wheels..stride].copy_from_slice(between);
        }
        text.truncate(start + (stride * route.len()).saturating_sub(LEN));
    }
}

impl Dialect {
    /// The `old` header with a cell for each new name.
    fn header(self, old: &[u8], appended: &[String]) -> Vec<u8> {
        let mut header = old.to_vec();
        for name in appended {
            header.push(self.delimiter);
            cells::name(&mut header, name, self.delimiter);
        }
        header.extend(self.line_end.as_bytes());
        header
    }

    /// Writes a row with as many cells as its header.
    #[inline]
    fn open_row(self, text: &mut Vec<u8>, row: Given<'_>) {
        if self.is_one_column {
            return cells::word(text, row.text, self.delimiter);
        }
        text.extend(row.text);
        text.extend(std::iter::repeat_n(self.delimiter, row.missing_cells));
    }
}

/// A case that was not written as JSON, as the object that it would have been.
pub fn case_as_object(case: &Case) -> Vec<u8> {
    let code = |index| format!("{index:0wheels$}", wheels = case.target.wheels());
    let deadends: Vec<String> = case.set.deadends.iter().copied().map(code).collect();
    let object = json!({
        "deadends": deadends,
        "start": case.set.start.to_string(),
        "target": case.target.to_string(),
    });
    object.to_string().into_bytes()
}

/// Whether `text` is an object with none of the `keys`, which are written as in `"moves":`.
fn can_take(text: &[u8], keys: &[String]) -> bool {
    let members = serde_json::from_slice::<HashMap<String, &RawValue>>(text);
    members.is_ok_and(|members| members.keys().all(|old| !keys.contains(&written_key(old))))
}

fn written_key(name: &str) -> String {
    format!("{}:", json!(name))
}

/// Writes an object on one line, with one more `key` in place of its closing brace.
fn open_object(text: &mut Vec<u8>, object: &[u8], key: &str) {
    let mut members = &object[..object.len() - 1];
    // No string in JSON holds a line end, so the spaces around one mean nothing.
    while let Some(end) = memchr::memchr2(b'\n', b'\r', members) {
        text.extend(members[..end].trim_ascii_end());
        members = members[end..].trim_ascii_start();
    }
    text.extend(members.trim_ascii_end());
    if text.last() != Some(&b'{') {
        text.push(b',');
    }
    text.extend(key.as_bytes());
}
