//! One JSON object around a list of any length:
//!
//! ```text
//! {"name": "front", "deadends": ["0001", "0009", ...], "start": "0003"}
//!  '--- Before ---'             '----- Inside ------'  '--- After ---'    Beyond
//! ```
//!
//! Detection has chosen the member with the list, and a parser for its value. `members` keeps what matters
//! of the others, and has them picked and watched as the keys of any object are.

mod members;

pub use self::members::{Holder, Members, Verdict, list_in};
use super::batch::Sink;
use super::json::{Extent, Member, Walker};
use super::limits::MAX_RECORD;
use super::pasted::EmbeddedParser;
use super::rules::Rules;
use super::text::{Cursor, Step};

/// `List` is the parser of the value.
#[derive(Clone, PartialEq)]
pub struct LoneParser<List> {
    list: Box<List>,
    holder: Holder,
    stage: Stage,
    walker: Walker,
    members: Members,
    /// The object stands in an array, whose bracket has not closed yet.
    is_in_array: bool,
    /// What its keys say, once all have come.
    pub verdict: Verdict,
}

#[derive(Clone, PartialEq)]
enum Stage {
    /// So many of the object's own members come before that of the list.
    Before(usize),
    Inside(Extent),
    After,
    /// In text that follows the object, and is none.
    Beyond(Box<EmbeddedParser>),
}

impl<List> LoneParser<List> {
    /// The `holder` comes after so many `others`.
    pub fn new(holder: Holder, others: usize, list: List) -> LoneParser<List> {
        LoneParser {
            list: Box::new(list),
            holder,
            stage: Stage::Before(others),
            walker: Walker::default(),
            members: Members::new(holder),
            is_in_array: false,
            verdict: Verdict::default(),
        }
    }

    /// Reads until the text ends.
    pub fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        sink: &mut Sink<'_>,
        read_list: fn(&mut List, &mut Cursor<'_>, &mut Sink<'_>) -> Step<()>,
    ) -> Step<()> {
        loop {
            match &mut self.stage {
                Stage::Inside(extent) => {
                    let rules = &self.holder.rules_of_list(sink.rules);
                    let sink = &mut Sink { rules, batch: sink.batch, notes: sink.notes };
                    extent.lend(cursor, |value| read_list(&mut self.list, value, sink))?;
                    self.stage = Stage::After;
                }
                Stage::Beyond(parser) => return parser.read(cursor, sink),
                Stage::Before(_) | Stage::After => match self.walker.peek(cursor, MAX_RECORD)? {
                    Some(member) => self.take(&member, cursor, sink)?,
                    None => self.pass_gap(cursor, sink.rules)?,
                },
            }
        }
    }

    fn take<'a>(
        &mut self,
        member: &Member<'a>,
        cursor: &mut Cursor<'a>,
        sink: &mut Sink<'_>,
    ) -> Step<()> {
        if member.is_nested {
            if let Some(key) = self.walker.watched_key(member, sink.rules) {
                self.members.add_nested(key, member.value.text, cursor)?;
            }
            return self.walker.pass(member, cursor);
        }
        match &mut self.stage {
            Stage::Before(0) => {
                self.members.add_holder(member, cursor)?;
                cursor.at = self.holder.begin_of_list(member).at;
                let value_at = cursor.range_of(member.value.text).start;
                self.stage = Stage::Inside(Extent::after(value_at - cursor.at));
                return Ok(());
            }
            Stage::Before(others) => *others -= 1,
            _ => {}
        }
        self.members.add(member, cursor, sink.rules, sink.notes)?;
        self.walker.pass(member, cursor)
    }

    /// Takes what comes next outside the object. The members of a further object count as more of its own,
    /// so that a second list or a second name is an error there too.
    fn pass_gap(&mut self, cursor: &mut Cursor<'_>, rules: &Rules<'_>) -> Step<()> {
        match cursor.skip_blanks()? {
            Some(b'{') => self.walker = Walker::enter(cursor),
            Some(b'[') if self.stage != Stage::After => {
                self.is_in_array = true;
                cursor.at += 1;
            }
            Some(b']') if self.is_in_array => {
                self.is_in_array = false;
                cursor.at += 1;
            }
            _ => {
                self.verdict = self.members.judge(rules)?;
                self.stage = Stage::Beyond(EmbeddedParser::after_list(self.holder.rank()).into());
            }
        }
        Ok(())
    }
}
