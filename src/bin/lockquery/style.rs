//! The text of an answer in each format.

use locktable::cli::text::Mistake;
use locktable::cli::{console, print};
use locktable::{Code, Source};

use crate::args::Format;

pub struct Answer<'a> {
    pub target: Code,
    pub moves: Option<u32>,
    /// `None` if there is none, or none was asked for.
    pub route: Option<&'a [Code]>,
    pub source: Source,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub route: bool,
}

impl Style {
    pub fn header(self) -> &'static [u8] {
        match (self.format, self.route) {
            (Format::Csv, false) => b"target,moves\n",
            (Format::Csv, true) => b"target,moves,route\n",
            _ => b"",
        }
    }

    #[inline(always)]
    pub fn write(self, text: &mut Vec<u8>, answer: Answer<'_>) {
        let Answer {
            target,
            moves,
            route,
            source,
        } = answer;
        match self.format {
            Format::Plain => {
                print::moves(text, moves);
                join(text, route, b"\t", b" ");
            }
            Format::Csv => {
                print::code(text, target);
                text.push(b',');
                print::moves(text, moves);
                text.extend(self.route.then_some(b','));
                join(text, route, b"", b" ");
            }
            Format::Jsonl => {
                text.extend(br#"{"target":""#);
                print::code(text, target);
                text.extend(br#"","moves":"#);
                print::moves(text, moves);
                match source {
                    Source::Table => text.extend(br#","source":"table""#),
                    _ => text.extend(br#","source":"search""#),
                }
                if route.is_some() {
                    join(text, route, br#","route":[""#, br#"",""#);
                    text.extend(br#""]"#);
                } else if self.route {
                    text.extend(br#","route":null"#);
                }
                text.push(b'}');
            }
        }
        text.push(b'\n');
    }

    /// The line that keeps the place of a bad target or case.
    pub fn placeholder(self, mistake: &Mistake) -> String {
        let word = console::escape(&mistake.word);
        match self.format {
            Format::Plain => "error\n".to_owned(),
            Format::Csv => format!(
                "{},error{}\n",
                csv_text(&word),
                if self.route { "," } else { "" }
            ),
            Format::Jsonl => {
                let target = serde_json::json!((!word.is_empty()).then_some(word));
                let error = serde_json::json!(console::escape(&mistake.to_string()));
                format!("{{\"target\":{target},\"error\":{error}}}\n")
            }
        }
    }
}

#[inline]
fn join(text: &mut Vec<u8>, route: Option<&[Code]>, before: &[u8], between: &[u8]) {
    for (step, &code) in route.into_iter().flatten().enumerate() {
        text.extend(if step == 0 { before } else { between });
        print::code(text, code);
    }
}

/// A cell that no spreadsheet takes for a formula, or for several cells.
fn csv_text(word: &str) -> String {
    if word.chars().all(char::is_alphanumeric) {
        return word.to_owned();
    }
    let guard = if word.starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    format!("\"{guard}{}\"", word.replace('"', "\"\""))
}
