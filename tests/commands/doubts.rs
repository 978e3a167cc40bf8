//! Exit status 0 means that every answer is right, however untidy the files are.

use fastrand::Rng;

use crate::reference::Plain;
use crate::sandbox::{Sandbox, answers};

/// Rows under the names of their columns. An empty cell is `null` in JSON.
struct Sheet {
    names: Vec<String>,
    rows: Vec<Vec<String>>,
}

/// Writes sheets, and at each chance of an untidy part makes one with a chance of one in `rarity`.
struct Writer {
    random: Rng,
    rarity: u32,
}

impl Writer {
    fn is_untidy(&mut self) -> bool {
        self.random.u32(..self.rarity) == 0
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        self.random.choice(choices).unwrap()
    }

    /// The `usual` text, or else one of the `untidy` ones.
    fn either(&mut self, usual: &str, untidy: &[&str]) -> String {
        if self.is_untidy() { self.pick(untidy) } else { usual }.to_owned()
    }

    fn code(&mut self, code: u32) -> String {
        let full = format!("{code:04}");
        if self.is_untidy() && self.is_untidy() { code.to_string() } else { full }
    }

    /// Adds columns that mean nothing, and writes the sheet as CSV or as JSON.
    fn write(&mut self, mut sheet: Sheet) -> String {
        for (name, values) in [
            ("id", &["1001", "1002", "17", "#2003"][..]),
            ("note", &["", "see 0300", "\"", "12\"", "\"a, b\"", "\"two\nlines\""]),
            ("start_date", &["2026-05-01", "09:30", ""]),
        ] {
            if self.random.bool() {
                let at = self.random.usize(..=sheet.names.len());
                sheet.names.insert(at, name.to_owned());
                for row in &mut sheet.rows {
                    row.insert(at, self.either(values[0], values));
                }
            }
        }
        if self.random.bool() { self.csv(&sheet) } else { self.json(&sheet) }
    }

    fn csv(&mut self, Sheet { names, rows }: &Sheet) -> String {
        let mut delimiter = self.pick(&[",", ";", "\t", ", "]);
        let mut lines = vec![self.either("", &["Audit 2024\n", "# exported", "Start: May\n"])];
        // A lone row with no header would be a list by any reading.
        lines.push(match self.is_untidy() && rows.len() > 1 && names.len() < 4 {
            true => self.either("", &[&format!("# {}", names.join(delimiter))]),
            false => names.join(delimiter),
        });
        for (at, row) in rows.iter().enumerate() {
            if at > 1 && self.is_untidy() {
                delimiter = if self.is_untidy() { ";" } else { delimiter };
                let header = names.join(delimiter);
                lines.push(self.pick(&["", "# checked", "Second floor", "sep=,", &header]).into());
            }
            // A spreadsheet quotes a cell only right after its delimiter.
            lines.push(row.join(delimiter).replace(" \"two", "\"two"));
        }
        lines.join(self.pick(&["\n", "\r\n"])).trim_start_matches(['\r', '\n']).to_owned()
    }

    fn json(&mut self, Sheet { names, rows }: &Sheet) -> String {
        let mut objects = Vec::new();
        for row in rows {
            let mut members = Vec::new();
            for (name, cell) in names.iter().zip(row) {
                match cell.as_str() {
                    "" if self.random.bool() => {}
                    "" => members.push(format!("{name:?}: null")),
                    cell if cell.starts_with('[') => members.push(format!("{name:?}: {cell}")),
                    cell => members.push(format!("{name:?}: {cell:?}")),
                }
            }
            self.random.shuffle(&mut members);
            objects.push(format!("{{{}}}", members.join(", ")));
        }
        match self.random.bool() {
            true => objects.join("\n"),
            false => format!("[\n{}\n]", objects.join(",\n")),
        }
    }

    fn start_name(&mut self) -> String {
        self.either("start", &["Start", "START", "start_code", "Start Position"])
    }

    /// A row for each deadend of each lock, in any order. One row of a lock gives its start.
    fn rows_of_sets(&mut self, locks: &[Plain]) -> String {
        let names = vec![self.either("set", &["Set"]), self.either("deadend", &["code", "target"])];
        let mut sheet = Sheet { names, rows: Vec::new() };
        sheet.names.push(self.start_name());
        for (door, lock) in locks.iter().enumerate() {
            for (at, &deadend) in lock.deadends.iter().enumerate() {
                let start = if at == 0 { self.code(lock.start) } else { String::new() };
                sheet.rows.push(vec![format!("door {door}"), self.code(deadend), start]);
            }
        }
        self.random.shuffle(&mut sheet.rows);
        self.write(sheet)
    }

    fn whole_sets(&mut self, locks: &[Plain]) -> String {
        let names =
            vec![self.either("name", &["Name", "set"]), "deadends".into(), self.start_name()];
        let row = |(door, lock): (usize, &Plain)| {
            vec![format!("door {door}"), list_of(lock), lock.text(lock.start)]
        };
        self.json(&Sheet { names, rows: locks.iter().enumerate().map(row).collect() })
    }

    /// The deadends of one lock, with its start.
    fn deadends(&mut self, lock: &Plain) -> String {
        let (list, start) = (list_of(lock), lock.text(lock.start));
        match self.random.u8(..6) {
            0 => format!("deadends = {list}\nstart = \"{start}\"\n"),
            1 => format!("Start: {start}\n\n{}", lock.lines(lock.deadends.iter().copied())),
            2 => self.whole_sets(std::slice::from_ref(lock)),
            _ => self.rows_of_sets(std::slice::from_ref(lock)),
        }
    }

    fn targets(&mut self, orders: &[(usize, u32)], names_sets: bool) -> String {
        let mut names = vec![self.either("target", &["code", "Targets"])];
        names.extend(names_sets.then(|| "set".to_owned()));
        let mut rows = Vec::new();
        for &(door, target) in orders {
            let set = names_sets.then(|| format!("door {door}"));
            rows.push([self.code(target)].into_iter().chain(set).collect());
        }
        self.write(Sheet { names, rows })
    }
}

fn list_of(lock: &Plain) -> String {
    format!("{:?}", Vec::from_iter(lock.deadends.iter().map(|&code| lock.text(code))))
}

/// Its deadends are next to its start, so that the loss of any one changes an answer.
fn random_lock(random: &mut Rng) -> Plain {
    let start = if random.bool() { 0 } else { random.u32(..1900) };
    let mut lock = Plain { wheels: 4, start, deadends: Vec::new() };
    lock.deadends = random.choose_multiple(lock.neighbours(start), 4);
    lock
}

#[test]
fn a_run_gives_the_answers_of_a_plain_search_or_ends_with_status_1() {
    let sandbox = Sandbox::new();
    let (mut right, mut refused) = (0, 0);
    for seed in 0..1200 {
        let mut random = Rng::with_seed(seed);
        let has_sets = random.bool();
        let locks =
            Vec::from_iter((0..if has_sets { 3 } else { 1 }).map(|_| random_lock(&mut random)));
        let near = |(door, lock): (usize, &Plain)| {
            lock.neighbours(lock.start).into_iter().map(move |target| (door, target))
        };
        let orders = Vec::from_iter(locks.iter().enumerate().flat_map(near));

        let mut writer = Writer { rarity: random.u32(3..40), random };
        let (flag, lock_text) = match has_sets {
            false => ("--deadends-file", writer.deadends(&locks[0])),
            true if writer.random.u8(..4) == 0 => ("--sets", writer.whole_sets(&locks)),
            true => ("--sets", writer.rows_of_sets(&locks)),
        };
        let targets = writer.targets(&orders, has_sets);
        sandbox.write("lock", &lock_text);
        sandbox.write("orders", &targets);
        let flags = writer.pick(&["", "", "--pad", "--keep-going"]);
        let line = format!("lockquery -q {flag} lock --targets orders {flags}");
        let output = sandbox.shell(&line).output().unwrap();

        let context = format!("seed {seed}: {line}\n{lock_text}\n\n{targets}");
        if output.status.success() {
            let moves = Vec::from_iter(locks.iter().map(Plain::solve));
            let expected = answers(orders.iter().map(|&(door, code)| moves[door][code as usize]));
            assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{context}");
            right += 1;
        } else {
            assert!(output.status.code() == Some(1) && !output.stderr.is_empty(), "{context}");
            refused += 1;
        }
    }
    assert!(right > 400 && refused > 200, "{right} runs were right, and {refused} were refused");
}

#[test]
fn a_doubt_about_the_layout_ends_a_run_that_keeps_going_on_any_thread() {
    let sandbox = Sandbox::new();
    for (header, row) in
        [("start,target\n", "$,0002\n"), ("", "{\"start\":\"$\",\"target\":\"0002\"}\n")]
    {
        let rows = row.replace('$', "09:30").repeat(150_000);
        sandbox.write("in", [header, &rows, &row.replace('$', "0003"), &rows].concat());
        let line = 150_001 + header.lines().count();
        for threads in [1, 3] {
            let query =
                format!("RAYON_NUM_THREADS={threads} lockquery -q -d '' --targets in --keep-going");
            let found = sandbox.says(&query, 1, &format!("in:{line}: \"0003\" stands under"));
            assert!(found == "2\n".repeat(150_000), "{header} on {threads}");
        }
    }
}

#[test]
fn a_late_nested_start_is_found_on_any_thread() {
    let sandbox = Sandbox::new();
    let row =
        |key: &str| format!("{{\"set\":\"a\",\"deadend\":\"0001\",\"lock\":{{\"{key}\":1003}}}}\n");
    let rows = row("model").repeat(50_000);
    sandbox.write("in", [&*rows, &row(r"st\u0061rt"), &rows].concat());
    for threads in [1, 3] {
        let line = format!("RAYON_NUM_THREADS={threads} locktable build --sets in --store tables");
        sandbox.says(&line, 1, "in:50001: \"1003\" stands under \"lock.start\"");
    }
}

#[test]
fn a_doubt_about_one_row_spoils_only_that_row() {
    let line = r#"printf 'by,target\na,0003\n",0001\n",0002\n#2,009\nb,0004\n' | lockquery -d '' --keep-going"#;
    assert_eq!(Sandbox::new().says(line, 1, "--trust-quotes"), "3\nerror\nerror\n4\n");
}
