//! Rows of CSV against a plain, slow reader, however the stream is cut.

use locktable::cli::input::Rules;

use crate::invariants::{Cut, read_list};
use crate::lists::TARGETS;

const NOTES: [&str; 13] = [
    " \"a,b;c\td\"",
    " \"a\" ",
    " east ",
    "\"a\"\"\" b",
    "east",
    "",
    "\"a,b;c\td\"",
    "\"say \"\"0300\"\"\"",
    "\"two\nlines\r\n0001\"",
    "5\" nail",
    "Größe",
    "\"\"",
    "\"a\"b",
];

/// In each, `$` stands for the code.
const DRESSES: [&str; 4] = ["=\"$\"", "=\"$\"", "\"=\"\"$\"\"\"", "'$'"];

/// The rows as they were written, each with its cells, found a character at a time.
fn plain_rows(text: &str, delimiter: char) -> Vec<(String, Vec<String>)> {
    let (mut rows, mut row, mut cells) = (Vec::new(), String::new(), vec![String::new()]);
    let (mut is_quoted, mut may_quote) = (false, true);
    for character in text.chars() {
        match character {
            '\r' | '\n' if !is_quoted => {
                rows.push((
                    std::mem::take(&mut row),
                    std::mem::replace(&mut cells, vec![String::new()]),
                ));
                may_quote = true;
                continue;
            }
            '"' if is_quoted || may_quote => (is_quoted, may_quote) = (!is_quoted, true),
            // Each quote after spaces in these tests opens a cell.
            ' ' if !is_quoted && cells.last().unwrap().is_empty() && !row.ends_with('"') => {}
            _ if character == delimiter && !is_quoted => {
                (may_quote, _) = (true, cells.push(String::new()))
            }
            _ => (may_quote, _) = (false, cells.last_mut().unwrap().push(character)),
        }
        row.push(character);
    }
    rows.retain(|(row, _)| !row.is_empty());
    rows
}

#[test]
fn any_rows_in_any_reads() {
    let appended = ["moves".to_owned()];
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (delimiter, line_end) = (
            random.choice([',', ';', '\t']).unwrap(),
            random.choice(["\n", "\r\n", "\r"]).unwrap(),
        );
        let (wheels, width, pad, oddness) =
            (random.usize(1..=8), random.usize(1..6), random.bool(), random.u32(1..60));
        let column = random.usize(..width);
        let mut text = (0..width)
            .map(|at| if at == column { "target" } else { "x" })
            .collect::<Vec<_>>()
            .join(&delimiter.to_string())
            + line_end;
        for _ in 0..300 {
            let cells =
                if random.u32(..oddness) == 0 { random.usize(column + 1..=width) } else { width };
            for at in 0..cells {
                let digits = if pad { random.usize(1..=wheels) } else { wheels };
                let code: String = (0..digits).map(|_| random.digit(10)).collect();
                text.extend((at > 0).then_some(delimiter));
                text += &match (at == column, random.u32(..oddness)) {
                    (true, 0) => format!("\"{code}\""),
                    (true, 1) if seed % 2 == 0 => code + "x",
                    (true, 2) if width > 1 => format!(" \"{code}\" "),
                    (true, _) if width > 1 && seed % 5 == 1 => {
                        random.choice(DRESSES).unwrap().replace('$', &code)
                    }
                    (true, _) if width > 1 && seed % 3 == 0 => format!(
                        "{}{code}{}",
                        " ".repeat(random.usize(..3)),
                        " ".repeat(random.usize(..3))
                    ),
                    (true, _) => code,
                    (false, 0..3) => random.choice(NOTES).unwrap().to_owned(),
                    (false, _) => "w".repeat(random.usize(..40)),
                };
            }
            text += line_end;
        }

        let rows = &plain_rows(&text, delimiter)[1..];
        let codes: Vec<Option<u32>> = rows
            .iter()
            .map(|(_, cells)| cells[column].trim_matches([' ', '"', '=', '\'']).parse().ok())
            .collect();
        let records: Vec<_> = rows
            .iter()
            .map(|(row, cells)| (row.clone().into_bytes(), (width - cells.len()) as u32))
            .collect();
        let rules = Rules { wheels, pad, appended: &appended, ..TARGETS };
        // A byte at a time, every row goes through the real parser.
        for scale in [17, 12, 1] {
            let reading = read_list(Cut::new(text.as_bytes(), scale), rules);
            assert!(
                reading.codes.iter().map(|code| code.clone().ok()).eq(codes.clone()),
                "seed {seed}: {:?}",
                reading.codes
            );
            let difference = reading.records.iter().zip(&records).find(|(found, row)| found != row);
            assert_eq!((difference, reading.records.len()), (None, records.len()), "seed {seed}");
            assert!(reading.notes.is_empty(), "seed {seed}");
        }
    }
}
