//! Whole problems: deadends, a target, and perhaps a start.

use super::batch::{ErrorCount, Items, Span, Text};
use super::columns::{Meaning, Picks, Rank, best};
use super::detect::{self, CaseForm};
use super::json::{KeyCache, Members};
use super::problem::{Case, Outcome, Set};
use super::reader::{Parser, Reader};
use super::report::{Error, Kind, Notes};
use super::rules::Rules;
use super::text::{Boundary, Cursor, Step, Stream, Unit};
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
    keys: KeyCache<Meaning>,
}

/// Reads as far as it takes to tell the form of the cases.
pub fn cases<'a>(
    mut stream: Stream<'a>,
    rules: Rules<'a>,
) -> Result<Reader<'a, CaseParser>, Error> {
    stream.set_no_comments(rules.no_comments);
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

    fn boundary(&self) -> Boundary {
        Boundary::Objects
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

fn from_object(cursor: Cursor<'_>, keys: &mut KeyCache<Meaning>, rules: &Rules<'_>) -> Outcome {
    whole::object(cursor, rules, |object, array| {
        let members = Members::of(object, keys, rules);
        // The rules of a case ask for deadends, so its target is in the other role.
        let pick = |rank, key: &str| {
            best(&members.meanings, |_, meaning| Some(meaning.codes).filter(|&own| own == rank))
                .and_then(|pick| {
                    pick.filter(|&pick| members.value(pick) != b"null")
                        .ok_or_else(|| Kind::NoKey(key.to_owned()))
                })
                .map_err(|kind| object.error(kind))
        };
        let codes = pick(Rank::Wanted, "deadends")?;
        let start = rules.pick_start(&members.meanings, |at| at != codes.position);
        let picks = Picks { codes, sets: None, start: start.map_err(|kind| object.error(kind))? };
        members.expect_no_watched_codes(picks, &object.cursor, rules)?;
        if let Some(name) = rules.start_column.filter(|_| !rules.found(picks).start) {
            return Err(object.cursor.here().error(Kind::NoSuchStartColumn, name));
        }

        let list = members.value(codes);
        let deadends = match array.take(object, list) {
            Some(codes) => codes,
            None => whole::list(object.cursor.within(list), rules)?,
        };
        let start = members.start(picks, &object.cursor, rules)?.unwrap_or(rules.start);
        object.expect_none_of(rules.appended)?;
        let target = object.code(members.value(pick(Rank::OtherRole, "target")?), rules)?;
        Ok(Case { set: Set { start: rules.code(start), deadends }, target: rules.code(target) })
    })
}

impl CaseBatch {
    /// Reads the case in the `text` of an object, and keeps where that lies.
    fn read_object(
        &mut self,
        text: &[u8],
        cursor: &mut Cursor<'_>,
        keys: &mut KeyCache<Meaning>,
        rules: &Rules<'_>,
    ) -> Result<Outcome, Error> {
        let range = cursor.range_of(text);
        let case = from_object(cursor.within(text), keys, rules);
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
