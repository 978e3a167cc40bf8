//! From the opening of a list to its form.
//!
//! The most exact form is tried first: JSON, then rows under a header, then a list among
//! other text, and last codes that stand alone.

use super::above::Above;
use super::form::{Form, ListParser};
use super::header::Header;
use super::line::Line;
use super::lone::LoneObject;
use super::{records, table, unnamed};
use crate::cli::input::batch::{Batch, Items, RecordKind, Sink};
use crate::cli::input::csv::{self, RowParser};
use crate::cli::input::limits::{MAX_RECORD, WINDOW};
use crate::cli::input::names_found::NamesFound;
use crate::cli::input::pasted::{EmbeddedParser, best_list};
use crate::cli::input::report::{Kind, Notes, Quotes, Remark};
use crate::cli::input::rules::{Origin, Role, Rules, Subject};
use crate::cli::input::text::{Cursor, Step, Stop};
use crate::cli::input::words::{FirstLine, Layout, WordParser};

/// A form, and where its parser begins.
type Choice<'a> = (Form, Cursor<'a>);

/// Tells the form, and moves the cursor to where its parser begins. Only a header row or a first object is
/// followed beyond the [`WINDOW`].
pub fn list(cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<Form> {
    let whole = *cursor;
    let mut top = whole;
    let is_window_full = top.rest().len() >= WINDOW;
    if is_window_full {
        top.bytes = &top.bytes[..top.at + WINDOW];
        top.is_last = false;
    }
    let has_enough = whole.rest().len() >= WINDOW + MAX_RECORD || whole.is_last;
    let (form, begin) = match choose(top, whole, is_window_full, rules) {
        Err(Stop::More) if has_enough => return Err(top.error(Kind::LongOpening).into()),
        chosen => chosen?,
    };
    // Codes without records are written back under the header `target`.
    if form.records == RecordKind::Codes && rules.appends(b"target") {
        return Err(top.here().error(Kind::NameTaken, "target").into());
    }
    expect_no_rival_ahead(&form, begin.as_far_as(whole), rules)?;
    cursor.at = begin.at;
    cursor.context = begin.context;
    Ok(form)
}

/// A header shows all its names at once, but a later key or label may yet put the targets in doubt. So the
/// text that has come is tried before any of them is answered. To wait for more could stall a script.
fn expect_no_rival_ahead(form: &Form, begin: Cursor<'_>, rules: &Rules<'_>) -> Step<()> {
    let NamesFound { codes, sets, .. } = rules.found_elsewhere;
    let may_share_a_name =
        rules.role() == Role::Targets && (codes.is_ever_given() || sets.is_ever_given());
    if !may_share_a_name || matches!(form.parser, ListParser::Words(_) | ListParser::Rows(_)) {
        return Ok(());
    }
    let mut ahead = begin.within(begin.limited_to(WINDOW).rest());
    let sink =
        &mut Sink { rules, batch: &mut Batch::keeping_errors(0), notes: &mut Notes::default() };
    match form.parser.clone().read(&mut ahead, sink) {
        Err(Stop::Failed(error)) if matches!(error.kind, Kind::SharedName(_)) => {
            Err(Stop::Failed(error))
        }
        _ => Ok(()),
    }
}

/// `top` sees the window, and `whole` all that has been read. If the window is full, `top` will be
/// shown no more text.
fn choose<'a>(
    top: Cursor<'a>,
    whole: Cursor<'a>,
    is_window_full: bool,
    rules: &Rules<'_>,
) -> Step<Choice<'a>> {
    if let Some(form) = records::recognise(top, whole, rules)? {
        return Ok((form, top));
    }
    let mut above = Above::read(top, whole, rules)?;
    let (mut form, begin) = choose_below(&mut above, is_window_full, rules)?;
    above.skip_titles(begin.at, &mut form, rules)?;
    Ok((form, begin))
}

/// Chooses by the titles and the header, and by the first line that is neither.
fn choose_below<'a>(
    above: &mut Above<'a>,
    is_window_full: bool,
    rules: &Rules<'_>,
) -> Step<Choice<'a>> {
    let first = above.first;
    if let Some(header) = &above.header
        && header.has_several_columns()
    {
        return match list_among_settings(above, is_window_full, rules)? {
            Some(list) => Ok(list),
            None => Ok((rows(header, rules)?, header.below)),
        };
    }
    if has_plain_titles(above)
        && let Some(form) = records::recognise(first.begin, above.whole, rules)?
    {
        return Ok((form, first.begin));
    }
    if let Some(line) = unnamed::unknown_header(above, rules)? {
        return Err(table::refusal(above, rules, line.error(rules.no_column()))?.into());
    }
    if may_be_embedded(above, rules) {
        let begin = above.surroundings();
        if let Some(object) = LoneObject::at(begin, above.whole, rules)? {
            return Ok((object.form(rules)?, begin));
        }
        if let Some(best) = best_list(begin, is_window_full, rules)? {
            return Ok((Form::embedded(&best, rules)?, begin));
        }
    }
    if above.is_too_long && !first.begins_with_codes() {
        return Err(table::refusal(above, rules, first.begin.error(Kind::LongOpening))?.into());
    }
    match &above.header {
        Some(header) => column(above, header, rules),
        None => Ok((words(above, rules)?, first.begin)),
    }
}

fn rows(header: &Header<'_>, rules: &Rules<'_>) -> Step<Form> {
    if !rules.trust_quotes && csv::hides_rows(header.text, header.columns, rules) {
        return Err(header.begin.error(Kind::DoubtfulQuotes(Quotes::JoinRows)).into());
    }
    let parser =
        RowParser::new(header.columns, header.names.clone(), header.picks.watched.clone(), rules);
    let mut form = header.form(ListParser::Rows(parser), rules)?;
    form.has_sets = header.picks.sets.is_some();
    if form.has_sets && rules.subject == Subject::Targets {
        form.note(Remark::TargetsOfSets, &header.begin);
    }
    Ok(form)
}

/// A title such as `id: 1752` may in truth be one of several settings, of which another is the list.
/// A line among them may then look like a header by chance.
fn list_among_settings<'a>(
    above: &Above<'a>,
    is_window_full: bool,
    rules: &Rules<'_>,
) -> Step<Option<Choice<'a>>> {
    if !above.titles.iter().any(|title| title.has_reference) {
        return Ok(None);
    }
    let begin = above.surroundings();
    match best_list(begin, is_window_full, rules) {
        Ok(Some(best)) if best.name.is_asked_for() => {
            Ok(Some((Form::embedded(&best, rules)?, begin)))
        }
        Err(Stop::More) => Err(Stop::More),
        _ => Ok(None),
    }
}

/// Whether there are titles, and none of them could be a broken first record.
fn has_plain_titles(above: &Above<'_>) -> bool {
    let is_plain = |title: &Line<'_>| !title.has_code && !title.text.contains(&b'{');
    !above.titles.is_empty() && above.titles.iter().all(is_plain)
}

fn may_be_embedded(above: &Above<'_>, rules: &Rules<'_>) -> bool {
    let first = &above.first;
    let has_list = first.list.is_some() || above.titles.iter().any(Line::has_list_of_codes);
    // Only in a file is a list looked for further down. Elsewhere a script may be waiting to hear
    // that its first line is no code.
    has_list || first.is_open || rules.origin == Origin::File && !first.holds_codes()
}

/// The words under a header of one column, which may also be a label such as `deadends:`.
fn column<'a>(above: &Above<'a>, header: &Header<'a>, rules: &Rules<'_>) -> Step<Choice<'a>> {
    let rank = header.rank();
    let form = match header.text.trim_ascii_end() {
        [.., b':' | b'='] => {
            let parser = ListParser::Embedded(EmbeddedParser::below_label(rank));
            Form::named(parser, rank, &header.begin, rules)?
        }
        _ => {
            let parser = WordParser::new(Layout::under_header(rank, rules));
            header.form(ListParser::Words(parser), rules)?
        }
    };
    // Between the header and the codes, other words are errors unless they are plainly titles.
    let between = above.titles_below(header);
    let has_titles = !between.is_empty()
        && above.first.holds_codes()
        && !between.iter().any(|title| title.has_code)
        && above.touching().iter().all(Line::is_underline);
    Ok((form, if has_titles { above.first.begin } else { header.below }))
}

/// Codes that stand alone, under no header.
fn words(above: &mut Above<'_>, rules: &Rules<'_>) -> Step<Form> {
    let form_of = |first_line| {
        Form::new(ListParser::Words(WordParser::new(Layout::Alone).with_first_line(first_line)))
    };
    let first = above.first;
    match rules.origin {
        // To look below a line of names could mean waiting for ever.
        Origin::Conversation if first.words > 1 && first.code_like == 0 => {
            return Ok(form_of(FirstLine::MayBeHeader));
        }
        Origin::Conversation => return Ok(form_of(FirstLine::MayBeRow)),
        Origin::Argument => return Ok(form_of(FirstLine::Ordinary)),
        Origin::File => {}
    }
    if let Some((line, kind)) = doubtful_line(above) {
        return Err(table::refusal(above, rules, line.error(kind))?.into());
    }
    // A row such as `1|0202` looks like a code, so its header has passed for a title.
    if first.text.contains(&b'|')
        && let Some(error) = table::with_bars(above, rules)?
    {
        return Err(error.into());
    }

    if unnamed::is_numbered_header(&first, rules)? {
        return Err(first.error(Kind::ZeroOrHeader).into());
    }
    if let Some(comment) = unnamed::commented_header(above, rules)? {
        return Err(comment.error(Kind::CommentOrHeader).into());
    }
    Ok(form_of(FirstLine::MayBeRow))
}

/// The line that keeps a file from being titles above codes, and why it does.
fn doubtful_line<'a>(above: &Above<'a>) -> Option<(Line<'a>, Kind)> {
    let has_number = |title: &&Line<'_>| title.code_like > 0;
    if above.first.words == 0 {
        let title = above.titles.iter().find(has_number).or(above.titles.first())?;
        Some((*title, Kind::NoCodes))
    } else if above.first.holds_codes() {
        let title = above.touching().iter().find(has_number)?;
        Some((*title, Kind::TitleNotApart))
    } else {
        Some((above.first, Kind::NotATitle))
    }
}
