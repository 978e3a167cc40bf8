//! Whether a text is one JSON object around a list, and which of its members holds that.

use super::form::{Form, ListParser};
use super::records;
use crate::cli::input::columns::{Meaning, Noun, Rank};
use crate::cli::input::json::{Member, Walker, first_brace, is_nested};
use crate::cli::input::limits::MAX_RECORD;
use crate::cli::input::lone::{Holder, LoneParser, Members, list_in};
use crate::cli::input::pasted::{Candidate, best_list};
use crate::cli::input::picks::{may_hold_start, pick_codes};
use crate::cli::input::report::{Kind, Notes};
use crate::cli::input::rules::{Role, Rules};
use crate::cli::input::text::{Cursor, Step, Stop};
use crate::cli::shared::is_blank;

/// An object that has a list.
pub struct LoneObject<'a> {
    brace: Cursor<'a>,
    /// Its own, as far as they begin within the limit.
    members: Vec<Member<'a>>,
    /// Which of them holds the list.
    position: usize,
    pub holder: Holder,
    /// The list of a [`Holder::Found`].
    found: Option<Candidate<'a>>,
}

impl<'a> LoneObject<'a> {
    /// The one that opens where `top` can see. It may end where only `whole` can.
    pub fn at(
        top: Cursor<'a>,
        whole: Cursor<'a>,
        rules: &Rules<'_>,
    ) -> Step<Option<LoneObject<'a>>> {
        let Some((brace, is_in_array)) = first_brace(top)? else {
            return Ok(None);
        };
        let brace = brace.as_far_as(whole);
        let members = own_members(brace)?;
        let keys = rules.meanings(members.iter().map(|member| member.key.as_bytes()));
        let (position, holder, found) = match pick_codes(&keys) {
            Ok(Some(pick))
                if pick.rank.names_the_codes()
                    && is_list(&members[pick.position], &keys[pick.position]) =>
            {
                (pick.position, Holder::Picked(pick.rank), None)
            }
            Ok(Some(pick))
                if pick.rank.is_asked_for() || pick.rank == Rank::Codes && is_in_array =>
            {
                return Ok(None);
            }
            // In `{"code": 200, "data": [...]}`, the code is a status.
            Ok(pick) => {
                let has_code = pick.is_some_and(|pick| pick.rank == Rank::Codes);
                match find_list(&members, &keys, has_code, rules)? {
                    Some((position, list, rank)) => (position, Holder::Found(rank), Some(list)),
                    None => return Ok(None),
                }
            }
            Err(_) => return Ok(None),
        };
        Ok(Some(LoneObject { brace, members, position, holder, found }))
    }

    pub fn form(&self, rules: &Rules<'_>) -> Step<Form> {
        let mut form = match &self.found {
            Some(list) => Form::embedded(list, rules)?,
            None => {
                let parser = self.parser_of_value(&self.holder.rules_of_list(rules))?;
                Form::named(parser, self.holder.rank(), &self.brace, rules)?
            }
        };
        // Targets are answered as they come, so a doubt about them can't wait for the end of the object.
        if rules.role() == Role::Targets {
            self.expect_no_doubt(rules)?;
        }
        let parser = LoneParser::new(self.holder, self.position, form.parser);
        form.parser = ListParser::Lone(parser);
        let keys = rules.meanings(self.members.iter().map(|member| member.key.as_bytes()));
        form.may_hold_start = may_hold_start(&keys, self.position, rules);
        Ok(form)
    }

    /// The parser for the value of the key that has been picked: codes, records, or another such object.
    fn parser_of_value(&self, rules: &Rules<'_>) -> Step<ListParser> {
        let member = &self.members[self.position];
        let value = match member.value.is_long {
            true => self.holder.begin_of_list(member).as_far_as(self.brace.limited_to(MAX_RECORD)),
            false => member.begin.within(member.value.text),
        };
        let form = match records::recognise(value, value, rules)? {
            // `--append` would lose their other keys.
            Some(Form { parser: ListParser::Records(_), .. }) if rules.role() == Role::Targets => {
                None
            }
            Some(form) => Some(form),
            None => best_list(value, false, rules)?
                .map(|best| Form::embedded(&best, rules))
                .transpose()?,
        };
        let error = || value.error_about(member.value.text, Kind::NoCodeInObject);
        Ok(form.ok_or_else(|| error().suggest_unwrapping(self.brace.rest()))?.parser)
    }

    fn expect_no_doubt(&self, rules: &Rules<'_>) -> Step<()> {
        let (mut members, mut cursor) = (Members::new(self.holder), self.brace);
        for (position, member) in self.members.iter().enumerate() {
            cursor.at = member.begin.at;
            match position == self.position {
                true => members.add_holder(member, &mut cursor)?,
                false => members.add(member, &mut cursor, rules, &mut Notes::default())?,
            }
        }
        Ok(members.judge(rules).map(drop)?)
    }
}

/// The members of the object at the `brace` that begin within the limit. It has none if it is no such object.
fn own_members(brace: Cursor<'_>) -> Step<Vec<Member<'_>>> {
    let (mut ahead, mut members) = (brace, Vec::new());
    let mut walker = Walker::enter(&mut ahead);
    let mut walk = || -> Step<()> {
        while let Some(limit) = (brace.at + MAX_RECORD).checked_sub(ahead.at)
            && let Some(member) = walker.peek(&mut ahead, limit)?
        {
            walker.pass(&member, &mut ahead)?;
            let is_long = member.value.is_long;
            members.extend((!member.is_nested).then_some(member));
            if is_long {
                break;
            }
        }
        Ok(())
    };
    match walk() {
        Err(Stop::More) => Err(Stop::More),
        Err(Stop::Failed(error)) if !matches!(error.kind, Kind::LongMember) => Ok(Vec::new()),
        _ => Ok(members),
    }
}

/// Whether the value of a `member` whose `key` has been picked is a list, and not one cell.
fn is_list(member: &Member<'_>, key: &Meaning<'_>) -> bool {
    match member.value.text {
        value if is_blank(value) || value == b"{}" => false,
        [b'{', ..] if key.noun == Noun::Code => false,
        value => is_nested(value),
    }
}

/// The position of the member with the best list, that list and its rank, where no key of a list is picked.
fn find_list<'a>(
    members: &[Member<'a>],
    keys: &[Meaning<'_>],
    has_code: bool,
    rules: &Rules<'_>,
) -> Step<Option<(usize, Candidate<'a>, Rank)>> {
    let mut best: Option<(usize, Candidate<'a>, Rank)> = None;
    for (position, (member, key)) in members.iter().zip(keys).enumerate() {
        match list_in(member, key, rules) {
            Ok(Some((list, _))) if has_code && list.list.is_in_string => {}
            Ok(Some((list, rank))) if best.as_ref().is_none_or(|best| rank.beats(best.2)) => {
                best = Some((position, list, rank));
            }
            Err(Stop::More) => return Err(Stop::More),
            _ => {}
        }
    }
    // The codes of `{"codes": "0001", "years": [2024]}` are one cell.
    Ok(best.filter(|&(position, ..)| {
        is_nested(members[position].value.text) || !keys[position].codes.names_the_codes()
    }))
}
