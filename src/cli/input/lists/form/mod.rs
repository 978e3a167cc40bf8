//! From the opening of a list to its form, and so to its parser.
//!
//! The most exact form is tried first: JSON records, then rows under a header, then a list among
//! other text, and last codes that stand alone. Nothing here reads or keeps anything.

mod above;
mod header;
mod line;
mod unnamed;

use self::above::Above;
pub use self::header::Header;
use self::line::{Line, ListSign};
use super::batch::Layout;
use super::rows::{Keep, Rows};
use super::source::{self, Source};
use super::words::Words;
use super::{Parser, records};
use crate::cli::input::MAX_OPENING;
use crate::cli::input::cursor::{Cursor, Step, Stop};
use crate::cli::input::error::Kind;
use crate::cli::input::note::{Notes, Remark};
use crate::cli::input::rules::{Name, Origin, Role, Rules};

/// How much text the form depends on: twice the limit, so that what begins within that can be seen.
const WINDOW: usize = 2 * MAX_OPENING;

/// What the opening of a list has shown.
pub struct Form {
    pub parser: Parser,
    pub layout: Layout,
    /// `--column` picked the codes.
    pub has_column: bool,
    pub notes: Notes,
}

impl Form {
    fn new(parser: Parser) -> Form {
        Form { parser, layout: Layout::Codes, has_column: false, notes: Notes::default() }
    }

    /// The form of codes that were picked by a header, key or label, which stands at the cursor.
    pub fn named(parser: Parser, layout: Layout, name: Name, cursor: &Cursor<'_>) -> Form {
        let mut form = Form { layout, has_column: name == Name::Column, ..Form::new(parser) };
        if name == Name::OtherRole {
            form.notes.add(Remark::OtherRole, cursor);
        }
        form
    }
}

/// Tells the form, and moves the cursor to where its parser begins. If that takes more text, it
/// leaves the cursor alone.
pub fn recognise(cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<Form> {
    let mut top = *cursor;
    let is_full = top.rest().len() >= WINDOW;
    if is_full {
        (top.bytes, top.is_last) = (&top.bytes[..top.at + WINDOW], false);
    }
    let (form, begin) = match choose(top, is_full, rules) {
        Err(Stop::More) if is_full => return Err(top.error(Kind::LongOpening).into()),
        chosen => chosen?,
    };
    if form.layout == Layout::Codes && rules.appends(b"target") {
        return Err(top.place(top.at).error(Kind::NameTaken, "target").into());
    }
    (cursor.at, cursor.context) = (begin.at, begin.context);
    Ok(form)
}

/// [`recognise`] for rows that have a column `set`, whose cells become their records. For any other
/// text it leaves the cursor alone.
pub fn recognise_sets(cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<Option<Form>> {
    let mut ahead = *cursor;
    let (mut rows, mut notes) =
        match recognise(&mut ahead, &Rules { origin: Origin::File, ..*rules }) {
            Ok(Form { parser: Parser::Rows(rows), notes, .. }) => (rows, notes),
            Err(Stop::More) => return Err(Stop::More),
            _ => return Ok(None),
        };
    if !rows.keep_sets() {
        return Ok(None);
    }
    notes.remove(&Remark::SeveralSets);
    *cursor = ahead;
    Ok(Some(Form { notes, ..Form::new(Parser::Rows(rows)) }))
}

/// The form, and where its parser begins. If the window `is_full`, no more text will be shown.
fn choose<'a>(top: Cursor<'a>, is_full: bool, rules: &Rules<'_>) -> Step<(Form, Cursor<'a>)> {
    if let Some(form) = records::recognise(top, rules)? {
        return Ok((form, top));
    }
    let mut above = Above::read(top, rules)?;
    let (mut form, begin) = 'form: {
        if let Some(header) = above.header.as_ref().filter(|header| header.width > 1) {
            break 'form (rows(header, rules), header.below);
        }
        // A broken first record must not pass for a title.
        let has_plain_titles = !above.titles.is_empty()
            && above.titles.iter().all(|title| !title.has_code && !title.text.contains(&b'{'));
        if has_plain_titles && let Some(form) = records::recognise(above.end.begin, rules)? {
            break 'form (form, above.end.begin);
        }
        unnamed::refuse_columns(&mut above, rules)?;
        if may_be_source(&above, rules) {
            let begin = above.surroundings();
            if let Some(form) = source::recognise(begin, is_full, rules)? {
                break 'form (form, begin);
            }
        }
        match &above.header {
            _ if above.is_too_long && !above.end.holds_codes() => {
                return Err(above.end.begin.error(Kind::LongOpening).into());
            }
            Some(header) => column(&above, header, rules),
            None => (words(&mut above, rules)?, above.end.begin),
        }
    };
    above.note_titles(begin.at, &mut form.notes);
    Ok((form, begin))
}

fn rows(header: &Header<'_>, rules: &Rules<'_>) -> Form {
    let keep = if rules.appended.is_empty() { Keep::Nothing } else { Keep::Rows };
    let parser = Parser::Rows(Box::new(Rows::new(header, keep, rules)));
    let mut form = Form::named(parser, header.layout(), header.name, &header.begin);
    if header.set_column.is_some() && rules.role == Role::Deadends {
        form.notes.add(Remark::SeveralSets, &header.begin);
    }
    form
}

fn may_be_source(above: &Above<'_>, rules: &Rules<'_>) -> bool {
    let has_list = above.end.list.is_some()
        || above.titles.iter().any(|title| title.list > Some(ListSign::Year));
    // Without titles, a script may be waiting to hear that its first line is no code.
    has_list || above.end.is_open || rules.origin == Origin::File && !above.end.holds_codes()
}

/// The words under a header of one column, which may also be a label such as `deadends:`.
fn column<'a>(above: &Above<'a>, header: &Header<'a>, rules: &Rules<'_>) -> (Form, Cursor<'a>) {
    let form = match header.text.trim_ascii_end() {
        [.., b':' | b'='] => Form::named(
            Parser::Source(Source::below_label(header.name)),
            Layout::Codes,
            header.name,
            &header.begin,
        ),
        _ => Form::named(
            Parser::Words(Words::under_header(rules)),
            header.layout(),
            header.name,
            &header.begin,
        ),
    };
    // Between the header and the codes, other words are errors unless they are plainly titles.
    let between =
        &above.titles[above.titles.partition_point(|title| title.begin.at < header.below.at)..];
    let has_titles = !between.is_empty()
        && above.end.holds_codes()
        && !between.iter().any(|title| title.has_code)
        && above.touching().iter().all(Line::is_underline);
    (form, if has_titles { above.end.begin } else { header.below })
}

/// Codes that stand alone, under no header.
fn words(above: &mut Above<'_>, rules: &Rules<'_>) -> Step<Form> {
    let first = above.end;
    if rules.origin != Origin::File {
        // To look below a line of names could mean waiting for ever.
        let may_be_header =
            rules.origin == Origin::Conversation && first.words > 1 && first.code_like == 0;
        return Ok(Form::new(Parser::Words(Words::bare(false, may_be_header))));
    }
    let has_number = |title: &&Line<'_>| title.code_like > 0;
    let doubt = match first.words {
        0 => above
            .titles
            .iter()
            .find(has_number)
            .or(above.titles.first())
            .map(|title| (title, Kind::NoCodes)),
        _ if first.holds_codes() => {
            above.touching().iter().find(has_number).map(|title| (title, Kind::TitleNotApart))
        }
        _ => Some((&first, Kind::NotATitle)),
    };
    if let Some((line, kind)) = doubt {
        return Err(line.begin.error_about(line.text, kind).into());
    }

    let is_column = rules.pad && first.after().skip_blanks()?.is_some();
    let mut form = Form::new(Parser::Words(Words::bare(is_column, false)));
    if is_column && (first.text == b"0" || first.text.starts_with(b"0,1")) {
        form.notes.add(Remark::ZeroLikeHeader, &first.begin);
    }
    if let Some(comment) = unnamed::commented_header(above, rules)? {
        form.notes.add(Remark::CommentLikeHeader, &comment.begin);
    }
    Ok(form)
}
