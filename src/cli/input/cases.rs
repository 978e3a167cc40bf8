//! Whole problems: deadends, a target, and perhaps a start.

use super::batch::{ErrorCount, Items, Span, Text};
use super::columns::key_in_case;
use super::detect::{self, CaseForm};
use super::problem::{Case, Outcome, Set};
use super::reader::{Parser, Reader};
use super::report::{Error, Kind, Notes, Remark};
use super::rules::Rules;
use super::text::{Boundary, Cursor, Step, Stream, Unit};
use super::whole;
use crate::Code;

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
    /// For the cases that have no start of their own.
    start: Code,
}

/// Reads as far as it takes to tell the form of the cases.
pub fn cases<'a>(
    mut stream: Stream<'a>,
    start: Code,
    rules: Rules<'a>,
) -> Result<Reader<'a, CaseParser>, Error> {
    stream.set_no_comments(rules.no_comments);
    let form = stream.parse(Unit::HeldCase, detect::cases)?;
    // Any case that is not an object is written back as one, with these keys.
    let mut keys = ["deadends", "start", "target"].into_iter();
    if !matches!(form, CaseForm::Json(_))
        && let Some(taken) = keys.find(|key| rules.appends(key.as_bytes()))
    {
        return Err(stream.whole().error(Kind::NameTaken, taken));
    }
    Ok(Reader::new(stream, rules, CaseParser { form, start }, Notes::default()))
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
        let start = self.start;
        loop {
            let next = match &mut self.form {
                CaseForm::Json(frames) => frames.next(cursor)?.map(|text| {
                    let range = cursor.range_of(text);
                    batch.objects.push(Span::new(range.clone()));
                    let case = from_object(cursor.within(text), start, rules, notes);
                    if case.is_err() {
                        // The next error then has fewer lines to count.
                        cursor.count_to(range.start);
                    }
                    case
                }),
                CaseForm::Statement(parser) => parser.next(cursor, start, rules, notes)?,
                CaseForm::Console(parser) => parser.next(cursor, start, rules, notes)?,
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

    fn boundary(&self) -> Boundary {
        Boundary::Objects
    }

    /// In the other forms, nothing shows where a case begins.
    fn fork(&self) -> Option<CaseParser> {
        let CaseForm::Json(frames) = &self.form else { return None };
        Some(CaseParser { form: CaseForm::Json(frames.clone()), start: self.start })
    }

    fn is_in_same_state(&self, other: &CaseParser) -> bool {
        matches!((&self.form, &other.form), (CaseForm::Json(one), CaseForm::Json(other)) if one == other)
    }
}

fn from_object(cursor: Cursor<'_>, start: Code, rules: &Rules<'_>, notes: &mut Notes) -> Outcome {
    let (case, has_unread_start) = whole::object(cursor, rules, |object, array| {
        let value_of = |wanted| {
            let key = key_in_case(object.keys(), wanted).map_err(|kind| object.error(kind))?;
            object.require(key)
        };
        let list = value_of("deadends")?;
        let deadends = match array.take(object, list) {
            Some(codes) => codes,
            None => whole::list(object.cursor.within(list), rules)?,
        };
        let own_start = object.get("start")?.map(|value| object.code(value, rules)).transpose()?;
        object.expect_none_of(rules.appended)?;
        let target = rules.code(object.code(value_of("target")?, rules)?);

        // The key `start` must be exact, but one that is nearly that should not pass in silence.
        let has_unread_start = own_start.is_none()
            && object.keys().any(|key| key != "start" && rules.is_key_like_a_start(key.as_bytes()));
        let start = own_start.map_or(start, |index| rules.code(index));
        Ok((Case { set: Set { start, deadends }, target }, has_unread_start))
    })?;
    if has_unread_start {
        notes.add(Remark::UnreadStart, || cursor.here());
    }
    Ok(case)
}

impl CaseBatch {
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
