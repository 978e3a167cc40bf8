//! What must hold for any bytes at all. The property tests and the fuzz targets both call these.

pub mod threads;

use std::io::{self, Read};
use std::sync::LazyLock;

use locktable::cli::input::{
    self, Batch, Case, CaseBatch, Comments, List, NamedSet, Note, Origin, Record, Rules, Sets,
    Stream, Subject, Text,
};
use locktable::{Code, Lock, Table};

use self::threads::{Plan, pipe_cases, pipe_list};

static APPENDED: LazyLock<[String; 1]> = LazyLock::new(|| ["moves".to_owned()]);
static COLUMNS: LazyLock<[String; 2]> = LazyLock::new(|| ["new".to_owned(), "old".to_owned()]);

/// With its checksum repaired, nothing panics or loops, and `verify` passes only true answers.
/// It tells whether the bytes opened, as only then is there anything to check.
pub fn table(bytes: &[u8]) -> bool {
    let mut bytes = bytes.to_vec();
    if let Some((content, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = crc32fast::hash(content).to_le_bytes();
    }
    let Ok(table) = Table::from_bytes(&bytes) else {
        return false;
    };

    let lock = Lock::from_table(&table);
    let true_bytes = lock.build_table();
    let truth = Table::from_bytes(&true_bytes).unwrap();
    let is_true = table.deadend_count() == lock.deadend_count()
        && table.codes().all(|code| table.moves(code) == truth.moves(code));
    assert_eq!(table.verify().is_ok(), is_true);

    assert!(table.summary().is_ok() || !is_true);
    for code in table.codes().step_by(97) {
        if let Ok(Some(route)) = table.route(code) {
            assert_eq!(Some(route.len() as u32 - 1), table.moves(code).unwrap());
            assert_eq!(route.last(), Some(table.start()));
        }
    }
    true
}

/// Rules that are taken from the text, so that any sample is an input as it stands.
fn rules_for(text: &[u8]) -> Rules<'static> {
    let settings = crc32fast::hash(text);
    let pick = |shift: u32| (settings >> shift & 3) as usize;
    let subjects = match pick(12) {
        0 => [Subject::Sets, Subject::TargetsOfSets],
        _ => [Subject::OneLock, Subject::Targets],
    };
    Rules {
        subject: subjects[pick(0) % 2],
        trust_quotes: pick(16) == 0,
        origin: [Origin::File, Origin::File, Origin::Conversation, Origin::Argument][pick(2)],
        wheels: [4, 4, 1, 8][pick(4)],
        pad: pick(6) < 2,
        comments: [Comments::Never, Comments::Always, Comments::Likely, Comments::Likely][pick(14)],
        columns: &COLUMNS[..pick(8).saturating_sub(1)],
        appended: &APPENDED[..pick(10) % 2],
        ..Rules::bare(4, false)
    }
}

/// [`assert_one_reading`] for any text.
pub fn list(text: &[u8]) {
    assert_one_reading(text, rules_for(text));
}

/// The same below an opening that has sets and starts, which few texts would come to by chance. The
/// whole is also read as a file of sets.
pub fn rows(text: &[u8]) {
    let openings = [
        "set,code,rest,note\n",
        "note, rest, set, code\r\n",
        "code\tset\trest\n",
        "{\"set\":\"a\",\"code\":\"0000\",\"rest\":null}\n",
    ];
    let opening = openings[text.len() % openings.len()];
    let text = &[opening.as_bytes(), text].concat();
    let rules = rules_for(text);
    let subject = match rules.subject {
        Subject::OneLock | Subject::Sets => Subject::Sets,
        _ => Subject::TargetsOfSets,
    };
    let rules = Rules { subject, origin: Origin::File, wheels: 4, columns: &[], ..rules };
    assert_one_reading(text, rules);
    let rules = Rules { subject: Subject::Sets, appended: &[], ..rules };
    let rules = Rules { start_column: Some("rest"), ..rules };
    assert_one_reading_of_sets(text, rules);
    assert_one_reading(text, Rules { subject: Subject::OneLock, ..rules });
}

/// A list reads the same however it is cut into reads, and on any threads. Read a byte at a time, it
/// never has enough text ahead for a fast path, so that holds the fast paths to the plain parsers.
fn assert_one_reading(text: &[u8], rules: Rules<'_>) {
    let whole = read_list(text, rules);
    assert_eq!(read_list(Cut::new(text, 10), rules), whole, "{rules:?}");
    if text.len() <= 1000 {
        assert_eq!(read_list(Cut::new(text, 1), rules), whole, "{rules:?}");
    }
    let plan = Plan::for_text(text);
    assert_eq!(pipe_list(text, rules, plan).content, whole, "{rules:?}, {plan:?}");
    assert!(whole.records.is_empty() || whole.records.len() >= whole.codes.len() - 1);
    for outcome in whole.codes {
        match outcome {
            Ok(index) => assert!(Code::from_index(index, rules.wheels).is_ok()),
            Err(message) => assert_fit_for_a_terminal(&message),
        }
    }
}

/// All that a list gives.
#[derive(Debug, Default, PartialEq)]
pub struct Reading {
    /// Each code or error, and last the error that ended the list, if one did.
    pub codes: Vec<Result<u32, String>>,
    /// Each record's text, and the cells that it lacks.
    pub records: Vec<(Vec<u8>, u32)>,
    /// Each code's set as it was written but for spaces, and its line.
    pub sets: Vec<(Vec<u8>, Option<u64>)>,
    /// The same for the start of that set.
    pub starts: Vec<(Vec<u8>, Option<u64>)>,
    /// Sorted, as their order depends on where the reads end.
    pub notes: Vec<String>,
}

impl Reading {
    pub fn add(&mut self, batch: &Batch, mut text: Text<'_>) {
        let bytes = text.bytes();
        for (cells, found) in [(&batch.sets, &mut self.sets), (&batch.starts, &mut self.starts)] {
            assert!(cells.is_empty() || cells.len() == batch.indices.len());
            // A bad record names no set.
            for (_, cell) in cells.iter().enumerate().filter(|&(at, _)| batch.good_run(at).is_ok())
            {
                let written = cell.of(bytes).trim_ascii().to_vec();
                let line =
                    (!written.is_empty()).then(|| text.place(cell.range().start).line).flatten();
                found.push((written, line));
            }
        }
        let first = self.codes.len();
        self.codes.extend(batch.indices.iter().copied().map(Ok));
        for bad in &batch.bad {
            self.codes[first + bad.at] = Err(bad.error.to_string());
        }
        let record = |record: &Record| (record.span.of(bytes).to_vec(), record.missing_cells);
        self.records.extend(batch.records.iter().map(record));
    }
}

pub fn read_list(text: impl Read + Send, rules: Rules<'_>) -> Reading {
    let mut reading = Reading::default();
    let mut batch = Batch::default();
    let outcome =
        List::new(Stream::new("list", text), rules).and_then(|List { mut reader, .. }| {
            loop {
                let has_batch = reader.read(&mut batch);
                reading.notes.extend(reader.take_notes().iter().map(Note::to_string));
                if !has_batch? {
                    return Ok(());
                }
                reading.add(&batch, reader.text());
            }
        });
    reading.codes.extend(outcome.err().map(|error| Err(error.to_string())));
    reading.notes.sort();
    reading
}

/// Cases and sets read the same however they are cut into reads, and cases on any threads.
pub fn cases(text: &[u8]) {
    let rules = Rules { subject: Subject::Cases, ..Rules::bare(4, text.len() % 2 == 1) };
    let cases = read_cases(text, rules);
    assert_eq!(read_cases(Cut::new(text, 10), rules), cases);
    assert_eq!(pipe_cases(text, rules, Plan::for_text(text)).content, cases);
    let errors = cases.0.into_iter().filter_map(Result::err);
    errors.for_each(|message| assert_fit_for_a_terminal(&message));
    assert_one_reading_of_sets(text, Rules { subject: Subject::Sets, ..rules });
}

/// Each case or error, and last the error that ended the text, if one did; and the notes, sorted.
pub type Cases = (Vec<Result<Case, String>>, Vec<String>);

pub fn read_cases(text: impl Read + Send, rules: Rules<'_>) -> Cases {
    let mut notes = Vec::new();
    let mut outcomes = Vec::new();
    let mut batch = CaseBatch::default();
    let outcome =
        input::cases(Stream::new("cases", text), Rules { subject: Subject::Cases, ..rules })
            .and_then(|mut cases| {
                loop {
                    let has_batch = cases.read(&mut batch);
                    notes.extend(cases.take_notes().iter().map(Note::to_string));
                    if !has_batch? {
                        return Ok(());
                    }
                    outcomes.extend(
                        batch.cases.drain(..).map(|case| case.map_err(|error| error.to_string())),
                    );
                }
            });
    outcomes.extend(outcome.err().map(|error| Err(error.to_string())));
    notes.sort();
    (outcomes, notes)
}

/// Sets read the same however they are cut into reads, and in small blocks on every core.
fn assert_one_reading_of_sets(text: &[u8], rules: Rules<'_>) {
    let whole = read_sets(Stream::new("sets", text), rules);
    assert_eq!(read_sets(Stream::new("sets", Cut::new(text, 10)), rules), whole, "{rules:?}");
    let plan = Plan::for_text(text);
    assert_eq!(read_sets(plan.open("sets", text), rules), whole, "{rules:?}, {plan:?}");
    for set in whole.0 {
        match set.map(|named| named.name?.file_name().ok()) {
            Ok(file) => assert!(!file.is_some_and(|file| file.contains(['/', '\\', '\0']))),
            Err(message) => assert_fit_for_a_terminal(&message),
        }
    }
}

/// Each set, and last any error; and the notes, unless there is an error.
fn read_sets(stream: Stream<'_>, rules: Rules<'_>) -> (Vec<Result<NamedSet, String>>, Vec<Note>) {
    let mut sets = match Sets::new(stream, rules) {
        Ok(sets) => sets,
        Err(error) => return (vec![Err(error.to_string())], Vec::new()),
    };
    let all = Vec::from_iter(sets.by_ref().map(|set| set.map_err(|error| error.to_string())));
    let notes = if all.iter().all(Result::is_ok) { sets.take_notes() } else { Vec::new() };
    (all, notes)
}

fn assert_fit_for_a_terminal(message: &str) {
    assert!(message.len() < 700 && !message.contains(char::is_control), "{message:?}");
}

/// Hands out its bytes in reads of random lengths, mostly short.
pub struct Cut<'a> {
    bytes: &'a [u8],
    /// A read is shorter than two to the power of this.
    scale: u32,
    random: fastrand::Rng,
}

impl Cut<'_> {
    pub fn new(bytes: &[u8], scale: u32) -> Cut<'_> {
        let random = fastrand::Rng::with_seed(crc32fast::hash(bytes).into());
        Cut { bytes, scale, random }
    }
}

impl Read for Cut<'_> {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let most = 1 << self.random.u32(..self.scale);
        let len = self.random.usize(1..=most).min(space.len());
        self.bytes.read(&mut space[..len])
    }
}
