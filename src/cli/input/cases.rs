//! Whole problems: deadends, a target, and perhaps a start.

use super::batch::{ErrorCount, Items, Span, Text};
use super::boundary::Boundary;
use super::detect::{self, CaseForm};
use super::json::{KeyCache, Object, Scanner, require};
use super::problem::{Case, Outcome, Set};
use super::reader::{Parser, Reader};
use super::report::{Error, Kind, Notes};
use super::rules::Rules;
use super::text::{Cursor, Step, Stream, Unit};
use super::whole;

/// The cases in one block of text.
#[derive(Default)]
pub struct CaseBatch {
    pub cases: Vec<Outcome>,
    /// Where each case lies in the text, if they are JSON objects.
    pub objects: Vec<Span>,
    errors: ErrorCount,
}

/// The parser of cases in any form.
pub struct CaseParser {
    form: CaseForm,
    keys: KeyCache,
}

/// Reads as far as it takes to tell the form of the cases.
pub fn cases<'a>(
    mut stream: Stream<'a>,
    rules: Rules<'a>,
) -> Result<Reader<'a, CaseParser>, Error> {
    stream.set_no_comments(rules.no_comments());
    let form = stream.parse(Unit::HeldCase, detect::cases)?;
    if !matches!(form, CaseForm::Json(_))
        && let Some(name) = rules.start_column
    {
        return Err(stream.whole().error(Kind::NoSuchStartColumn, name));
    }
    // Any case that is not an object is written back as one, with these keys.
    let mut keys = ["deadends", "start", "target"].into_iter();
    if !matches!(form, CaseForm::Json(_))
        && let Some(taken) = keys.find(|key| rules.appends(key.as_bytes()))
    {
        return Err(stream.whole().error(Kind::NameTaken, taken));
    }
    Ok(Reader::new(stream, rules, CaseParser { form, keys: KeyCache::default() }, Notes::default()))
}

impl Parser for CaseParser {
    type Batch = CaseBatch;

    fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        batch: &mut CaseBatch,
        rules: &Rules<'_>,
        notes: &mut Notes,
    ) -> Step<()> {
        loop {
            let next = match &mut self.form {
                CaseForm::Json(frames) => match frames.next(cursor)? {
                    Some(text) => Some(batch.read_object(text, cursor, &mut self.keys, rules)?),
                    None => None,
                },
                CaseForm::Statement(parser) => parser.next(cursor, rules, notes)?,
                CaseForm::Console(parser) => parser.next(cursor, rules, notes)?,
                CaseForm::Uva(parser) => parser.next(cursor, rules)?.map(Ok),
            };
            match next {
                Some(case) => batch.push(case),
                None => return Ok(()),
            }
        }
    }

    fn unit(&self) -> Unit {
        match self.form {
            CaseForm::Json(_) => Unit::HeldCase,
            _ => Unit::PastedCase,
        }
    }

    fn boundary(&self, ahead: &[u8]) -> Boundary {
        let is_in_array = matches!(&self.form, CaseForm::Json(frames) if frames.is_in_array());
        Boundary::of_objects(is_in_array, ahead)
    }

    /// In the other forms, nothing shows where a case begins.
    fn fork(&self) -> Option<CaseParser> {
        let CaseForm::Json(frames) = &self.form else { return None };
        Some(CaseParser { form: CaseForm::Json(frames.clone()), keys: self.keys.clone() })
    }

    fn is_in_same_state(&self, other: &CaseParser) -> bool {
        matches!((&self.form, &other.form), (CaseForm::Json(one), CaseForm::Json(other)) if one == other)
    }
}

/// The case in the `text` of an object, which the cursor has moved over.
fn from_object(
    text: &[u8],
    cursor: &Cursor<'_>,
    keys: &mut KeyCache,
    rules: &Rules<'_>,
) -> Outcome {
    let object = cursor.within(text);
    let mut scanner = Scanner::new(cursor.bytes, object.at);
    let values = match keys.scan(&mut scanner, cursor, None, rules) {
        Some(values) if scanner.at == object.bytes.len() => values,
        _ => Object::parse(object)?.values(None, rules)?,
    };
    if let Some(name) = rules.start_column.filter(|_| !values.found.start) {
        return Err(object.here().error(Kind::NoSuchStartColumn, name));
    }
    let deadends = whole::list(object.within(require(values.codes, "deadends", &object)?), rules);
    let may_hold_start =
        || Object::parse(object).map_or(Vec::new(), |keys| keys.may_hold_start(rules));
    let deadends = deadends.map_err(|error| error.suggest_start(may_hold_start))?;
    let start = values.start(&object, rules)?.unwrap_or(rules.start);
    let target = require(values.target, "target", &object)?;
    let target = rules.only_code(target, || object.within(target).here())?;
    Ok(Case { set: Set { start: rules.code(start), deadends }, target: rules.code(target) })
}

impl CaseBatch {
    /// Reads the case in the `text` of an object, and keeps where that lies.
    fn read_object(
        &mut self,
        text: &[u8],
        cursor: &mut Cursor<'_>,
        keys: &mut KeyCache,
        rules: &Rules<'_>,
    ) -> Result<Outcome, Error> {
        let range = cursor.range_of(text);
        let case = from_object(text, cursor, keys, rules);
        match case {
            Err(error) if error.is_about_layout() => return Err(error),
            // The next error then has fewer lines to count.
            Err(_) => _ = cursor.count_to(range.start),
            Ok(_) => {}
        }
        self.objects.push(Span::new(range));
        Ok(case)
    }

    fn push(&mut self, case: Outcome) {
        if case.is_ok() || self.errors.add() {
            self.cases.push(case);
        }
    }
}

impl Items for CaseBatch {
    fn keeping_errors(most: usize) -> CaseBatch {
        CaseBatch { errors: ErrorCount::keeping(most), ..CaseBatch::default() }
    }

    fn clear(&mut self) {
        self.cases.clear();
        self.objects.clear();
        self.errors.clear();
    }

    fn count(&self) -> usize {
        self.cases.len()
    }

    fn has_dropped_errors(&self) -> bool {
        self.errors.has_dropped()
    }

    fn error_lines(&mut self) -> impl Iterator<Item = &mut u64> {
        self.cases.iter_mut().filter_map(|case| case.as_mut().err()?.place.line.as_mut())
    }

    fn line(&self, at: usize, text: &mut Text<'_>) -> Option<u64> {
        match &self.cases[at] {
            Ok(_) => text.0.count_to(self.objects.get(at)?.range().start),
            Err(error) => error.place.line,
        }
    }
}
