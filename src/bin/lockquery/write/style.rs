//! The text of an answer in each format.

use bstr::ByteSlice;
use locktable::cli::input::{Case, Error, RecordKind};
use locktable::cli::{console, print};
use locktable::{Code, Source};
use serde_json::json;

use crate::args::{Args, Format};

pub struct Answer<'a> {
    pub target: Code,
    pub moves: i32,
    /// `None` if there is none, or none was asked for.
    pub route: Option<&'a [Code]>,
    pub source: Source,
}

/// A record as it was read, to write back.
#[derive(Clone, Copy, Default)]
pub struct Given<'a> {
    pub text: &'a [u8],
    pub missing_cells: usize,
    /// The cells of a bad row that go beyond the header.
    pub surplus: &'a [u8],
}

pub struct Style {
    pub shape: Shape,
    pub has_route: bool,
    pub header: Vec<u8>,
}

pub enum Shape {
    Plain,
    Csv,
    Jsonl,
    /// The input's rows, with more cells.
    Rows {
        delimiter: u8,
        line_end: &'static str,
        is_one_column: bool,
    },
    /// The input's objects, with more keys. Each is ready to write, as in `"moves":`.
    Objects {
        keys: Vec<String>,
    },
}

impl Style {
    /// `appended` has the new names, if records in this `layout` are to be written back.
    pub fn new(args: &Args, appended: &[String], layout: &RecordKind) -> Style {
        let with_names = |first: &[u8], delimiter, line_end: &str| {
            let cells = appended.iter().map(|name| csv_cell(name, delimiter));
            let cells: String =
                cells.map(|cell| format!("{}{cell}", char::from(delimiter))).collect();
            [first, cells.as_bytes(), line_end.as_bytes()].concat()
        };
        let (shape, header) = match (args.format, layout) {
            (Format::Plain, _) if appended.is_empty() => (Shape::Plain, Vec::new()),
            (Format::Jsonl, _) => (Shape::Jsonl, Vec::new()),
            (Format::Csv, _) if args.route => (Shape::Csv, b"target,moves,route\n".into()),
            (Format::Csv, _) => (Shape::Csv, b"target,moves\n".into()),
            (_, RecordKind::Codes) => (Shape::Csv, with_names(b"target", b',', "\n")),
            (_, &RecordKind::Rows { ref header, delimiter, line_end, is_one_column }) => (
                Shape::Rows { delimiter, line_end, is_one_column },
                with_names(header, delimiter, line_end),
            ),
            (_, RecordKind::Objects) => {
                let keys = appended.iter().map(|name| format!("{}:", json!(name))).collect();
                (Shape::Objects { keys }, Vec::new())
            }
        };
        Style { shape, has_route: args.route, header }
    }

    #[inline]
    pub fn write(&self, text: &mut Vec<u8>, given: Given<'_>, answer: Answer<'_>) {
        let Answer { target, moves, route, source } = answer;
        match &self.shape {
            Shape::Plain => {
                print::moves(text, moves);
                join(text, route, ["\t", " ", ""]);
            }
            Shape::Csv => {
                print::code(text, target);
                self.cells(text, b',', |text| print::moves(text, moves), route);
            }
            &Shape::Rows { delimiter, line_end, .. } => {
                open_row(text, given, delimiter);
                self.cells(text, delimiter, |text| print::moves(text, moves), route);
                return text.extend(line_end.as_bytes());
            }
            Shape::Jsonl => {
                text.extend(br#"{"target":""#);
                print::code(text, target);
                text.extend(br#"","moves":"#);
                print::moves(text, moves);
                text.extend(match source {
                    Source::Table => br#","source":"table""#.as_slice(),
                    _ => br#","source":"search""#,
                });
                close_object(text, self.has_route.then_some(r#""route":"#), route);
            }
            Shape::Objects { keys } => {
                open_object(text, given.text, &keys[0]);
                print::moves(text, moves);
                close_object(text, keys.get(1).map(String::as_str), route);
            }
        }
        text.push(b'\n');
    }

    /// The line that keeps the place of a bad target or case.
    pub fn error_line(&self, given: Given<'_>, error: &Error) -> Vec<u8> {
        let mut line = Vec::new();
        let text = &mut line;
        let word = console::escape(&error.text);
        let word_error = |text: &mut Vec<u8>| text.extend(b"error");
        match &self.shape {
            Shape::Plain => word_error(text),
            Shape::Csv => {
                text.extend(inert_cell(&word).bytes());
                self.cells(text, b',', word_error, None);
            }
            &Shape::Rows { delimiter, line_end, is_one_column } => {
                let cell = is_one_column.then(|| well_formed_cell(given.text));
                open_row(
                    text,
                    Given { text: cell.as_deref().unwrap_or(given.text), ..given },
                    delimiter,
                );
                self.cells(text, delimiter, word_error, None);
                return [text, given.surplus, line_end.as_bytes()].concat();
            }
            Shape::Jsonl => {
                let target = json!((!word.is_empty()).then_some(word));
                let error = json!(console::escape(&error.to_string()));
                text.extend(format!("{{\"target\":{target},\"error\":{error}}}").bytes());
            }
            Shape::Objects { keys } => {
                // What is no object stays as a string, so that the output is still JSON Lines.
                let is_object = given.text.starts_with(b"{")
                    && serde_json::from_slice::<&serde_json::value::RawValue>(given.text).is_ok();
                let wrapped = json!({"input": String::from_utf8_lossy(given.text)}).to_string();
                open_object(
                    text,
                    if is_object { given.text } else { wrapped.as_bytes() },
                    &keys[0],
                );
                text.extend(br#""error""#);
                close_object(text, keys.get(1).map(String::as_str), None);
            }
        }
        line.push(b'\n');
        line
    }

    /// The answer's cell, and the route's if one was asked for.
    #[inline]
    fn cells(
        &self,
        text: &mut Vec<u8>,
        delimiter: u8,
        answer: impl FnOnce(&mut Vec<u8>),
        route: Option<&[Code]>,
    ) {
        text.push(delimiter);
        answer(text);
        text.extend(self.has_route.then_some(delimiter));
        let quote = if delimiter == b' ' { "\"" } else { "" };
        join(text, route, [quote, " ", quote]);
    }
}

/// A case that was not written as JSON, as the object that it would have been.
pub fn case_as_object(case: &Case) -> Vec<u8> {
    let code = |index| format!("{index:0wheels$}", wheels = case.target.wheels());
    let deadends: Vec<String> = case.set.deadends.iter().copied().map(code).collect();
    let object = json!({"deadends": deadends, "start": case.set.start.to_string(), "target": case.target.to_string()});
    object.to_string().into_bytes()
}

#[inline]
fn open_row(text: &mut Vec<u8>, row: Given<'_>, delimiter: u8) {
    text.extend(row.text);
    text.extend(std::iter::repeat_n(delimiter, row.missing_cells));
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
    text.extend((text.last() != Some(&b'{')).then_some(b','));
    text.extend(key.as_bytes());
}

fn close_object(text: &mut Vec<u8>, route_key: Option<&str>, route: Option<&[Code]>) {
    if let Some(key) = route_key {
        text.push(b',');
        text.extend(key.as_bytes());
        join(text, route, ["[\"", "\",\"", "\"]"]);
        text.extend(route.map_or("null", |_| "").as_bytes());
    }
    text.push(b'}');
}

#[inline]
fn join(text: &mut Vec<u8>, route: Option<&[Code]>, [before, between, after]: [&str; 3]) {
    let Some(route) = route else { return };
    for (step, &code) in route.iter().enumerate() {
        text.extend(if step == 0 { before } else { between }.as_bytes());
        print::code(text, code);
    }
    text.extend(after.as_bytes());
}

/// Whether a spreadsheet would compute a cell that holds this text.
pub fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}

fn csv_cell(text: &str, delimiter: u8) -> String {
    match text.bytes().any(|byte| byte == delimiter || b"\",;\t\r\n".contains(&byte)) {
        true => quoted(text),
        false => text.to_owned(),
    }
}

/// The text itself if it is one cell, and else the text in quotes.
fn well_formed_cell(text: &[u8]) -> Vec<u8> {
    let is_cell = match text {
        [b'"', inside @ .., b'"'] => !inside.replace("\"\"", "").contains(&b'"'),
        _ => text.find_byteset("\",").is_none(),
    };
    if is_cell { text.to_vec() } else { [b"\"", &*text.replace("\"", "\"\""), b"\""].concat() }
}

/// A cell that no spreadsheet takes for a formula, or for several cells.
fn inert_cell(word: &str) -> String {
    match word.chars().all(char::is_alphanumeric) {
        true => word.to_owned(),
        false if is_formula(word) => quoted(&format!("'{word}")),
        false => quoted(word),
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
