//! Any table that a CSV library writes gives its own codes or an error, with or without spaces after
//! its delimiters.

use csv::{QuoteStyle, Terminator, WriterBuilder};
use locktable::cli::input::Rules;

use crate::invariants::{Cut, read_list};
use crate::lists::TARGETS;

/// In a piece, `,` stands for the table's delimiter and `$` for a code.
const PIECES: [&str; 14] =
    ["was", "$", ",", ", ", " ", "\"", "12\"", "\n", "\r\n", "\n7, $, x", "\n$,", ", $", "ö", ""];

struct Table {
    delimiter: u8,
    rows: Vec<Vec<String>>,
    codes: Vec<u32>,
}

impl Table {
    fn random(random: &mut fastrand::Rng) -> Table {
        let delimiter = *random.choice(b",;\t").unwrap();
        let width = random.usize(2..6);
        let column = random.usize(..width);
        let name = |at| if at == column { "target" } else { "size, in mm" };
        let header = (0..width).map(|at| name(at).replace(',', &char::from(delimiter).to_string()));
        let mut table = Table { delimiter, rows: vec![header.collect()], codes: Vec::new() };
        for _ in 0..random.usize(1..4) {
            let code = random.u32(..10_000);
            let cell = |at| if at == column { format!("{code:04}") } else { table.text(random) };
            let row = (0..width).map(cell).collect();
            table.rows.push(row);
            table.codes.push(code);
        }
        table
    }

    fn text(&self, random: &mut fastrand::Rng) -> String {
        let text: String = (0..random.usize(..4)).map(|_| random.choice(PIECES).unwrap()).collect();
        let code = format!("{:04}", random.u32(..10_000));
        text.replace('$', &code).replace(',', &char::from(self.delimiter).to_string())
    }

    /// Whether a cell of several lines would open with a ditto mark, and close with another or with an inch
    /// mark. After spaces, that is byte for byte how people type those, so `quotes.rs` has it read as rows:
    ///
    /// ```text
    /// 8455, "
    /// 8252, 12"
    /// ```
    fn has_ditto_marks(&self) -> bool {
        let delimiter = char::from(self.delimiter);
        self.rows.concat().iter().filter(|cell| cell.contains('\n')).any(|cell| {
            let opens_alone = cell.trim_start_matches(' ').starts_with([delimiter, '\r', '\n']);
            let closes_alone =
                cell.ends_with(' ') && cell.trim_end_matches(' ').ends_with(delimiter);
            opens_alone && (closes_alone || cell.ends_with(|last: char| last.is_ascii_digit()))
        })
    }

    /// With `spaces` after each delimiter. The library quotes each cell, as it knows no such delimiter.
    fn written(&self, style: QuoteStyle, spaces: &str, line_end: &str) -> String {
        let quoted = |cell: &String| {
            let mut writer = WriterBuilder::new()
                .delimiter(self.delimiter)
                .quote_style(style)
                .terminator(Terminator::CRLF)
                .from_writer(Vec::new());
            // A row of one empty cell would get quotes that it has not among others.
            writer.write_record([cell, ""]).unwrap();
            let row = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            row.rsplit_once(char::from(self.delimiter)).unwrap().0.to_owned()
        };
        let between = format!("{}{spaces}", char::from(self.delimiter));
        let line = |row: &Vec<String>| {
            row.iter().map(quoted).collect::<Vec<_>>().join(&between) + line_end
        };
        self.rows.iter().map(line).collect()
    }
}

#[test]
fn any_written_table_gives_its_codes_or_an_error() {
    let (mut clean, mut told) = (0, 0);
    for seed in 0..30_000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let table = Table::random(&mut random);
        let style = random.choice([QuoteStyle::Necessary, QuoteStyle::Always]).unwrap();
        let spaces = random.choice(["", " ", "   "]).unwrap();
        if !spaces.is_empty() && table.has_ditto_marks() {
            continue;
        }
        // The fast path needs some text after a row.
        let text = table.written(style, spaces, random.choice(["\n", "\r\n"]).unwrap())
            + &"\n".repeat(100);

        let reading = read_list(text.as_bytes(), TARGETS);
        assert_eq!(read_list(Cut::new(text.as_bytes(), 3), TARGETS), reading, "{text:?}");
        let codes = Vec::from_iter(table.codes.iter().copied().map(Ok));
        if spaces.is_empty() {
            let trusted = read_list(text.as_bytes(), Rules { trust_quotes: true, ..TARGETS });
            assert_eq!(trusted.codes, codes, "{:?}", text.trim_end());
        }
        let has_error = reading.codes.iter().any(Result::is_err);
        let is_right = reading.codes == codes;
        assert!(is_right || has_error, "{:?} gave {reading:?}", text.trim_end());
        clean += usize::from(is_right);
        told += usize::from(has_error);
    }
    assert!(clean > 12_000 && told > 1000, "{clean} were clean, and {told} were refused");
}
