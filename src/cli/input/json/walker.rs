//! The members of one object of any size, as they come, and after each the members inside it:
//!
//! ```text
//! {"id": 7, "history": [{"by": "east"}], "deadends": ["0001"]}      id, history, history.by, deadends
//! ```
//!
//! Every key must be in double quotes. It forgives what else people type: comments, a spare comma, `NaN`.

use bstr::ByteSlice;

use super::keys::Key;
use super::scan::Scan;
use crate::cli::input::limits::{MAX_NESTING, MAX_WORD};
use crate::cli::input::report::{Kind, Sign};
use crate::cli::input::rules::{Role, Rules};
use crate::cli::input::text::{Cursor, Step, Stop};

#[derive(Clone, Default, PartialEq)]
pub struct Walker {
    /// The brackets around the cursor, from the object's own on.
    open: Vec<Bracket>,
}

#[derive(Clone, PartialEq)]
struct Bracket {
    closer: u8,
    /// The key of the value that it opens. An element of an array has none.
    key: Option<String>,
}

pub struct Member<'a> {
    /// Decoded.
    pub key: String,
    /// Stands at the key.
    pub begin: Cursor<'a>,
    pub value: Value<'a>,
    /// It stands in the value of another.
    pub is_nested: bool,
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    /// As it was written. Of a long one, this is only the first few elements.
    pub text: &'a [u8],
    /// Its brackets don't close within the limit.
    pub is_long: bool,
}

impl Walker {
    /// Moves into the object whose brace is at the cursor.
    pub fn enter(cursor: &mut Cursor<'_>) -> Walker {
        cursor.at += 1;
        Walker { open: vec![Bracket { closer: b'}', key: None }] }
    }

    /// Moves up to the next member, or else over the end of the object. It holds at most `limit` bytes.
    pub fn peek<'a>(&mut self, cursor: &mut Cursor<'a>, limit: usize) -> Step<Option<Member<'a>>> {
        while let Some(&Bracket { closer, .. }) = self.open.last() {
            match cursor.skip_blanks()? {
                None => return Err(cursor.error(Kind::Unclosed(closer.into())).into()),
                Some(next) if next == closer => {
                    cursor.at += 1;
                    self.open.pop();
                }
                Some(_) if closer == b'}' => return self.member_at(*cursor, limit).map(Some),
                Some(_) => {
                    let element = value_at(cursor.limited_to(limit), cursor.at + limit)?;
                    self.pass_value(None, element, cursor)?;
                }
            }
        }
        Ok(None)
    }

    /// The key of the nested `member` that has been peeked at, if that holds codes and could be watched.
    pub fn watched_key(&self, member: &Member<'_>, rules: &Rules<'_>) -> Option<Key> {
        if rules.role() == Role::Targets || !rules.holds_codes(member.value.text, Sign::Code) {
            return None;
        }
        let mut outer = self.open.iter().filter_map(|bracket| bracket.key.as_deref());
        let root = Key::new(outer.next()?.to_owned());
        let key = outer.fold(root, Key::join).join(&member.key);
        rules.strictest_sign(&key.meaning(rules)).map(|_| key)
    }

    /// Moves over the `member` that has been peeked at, or into its value.
    pub fn pass<'a>(&mut self, member: &Member<'a>, cursor: &mut Cursor<'a>) -> Step<()> {
        self.pass_value(Some(&member.key), member.value, cursor)
    }

    fn pass_value(
        &mut self,
        key: Option<&str>,
        value: Value<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Step<()> {
        let range = cursor.range_of(value.text);
        let closer = match value.text[0] {
            b'{' => b'}',
            b'[' if value.is_long || value.text.contains(&b'{') => b']',
            _ => {
                cursor.at = range.end;
                return Ok(());
            }
        };
        if self.open.len() == MAX_NESTING {
            return Err(cursor.error(Kind::DeepNesting).into());
        }
        self.open.push(Bracket { closer, key: key.map(str::to_owned) });
        cursor.at = range.start + 1;
        Ok(())
    }

    fn member_at<'a>(&self, begin: Cursor<'a>, limit: usize) -> Step<Member<'a>> {
        let (mut ahead, limit_at) = (begin.limited_to(limit), begin.at + limit);
        if !begin.rest().starts_with(b"\"") {
            return Err(fault(ahead, limit_at));
        }
        let written = value_at(ahead, limit_at)?.text;
        ahead.at += written.len();
        if ahead.skip_blanks()? != Some(b':') {
            return Err(fault(ahead, limit_at));
        }
        ahead.at += 1;
        ahead.skip_blanks()?;

        let as_it_stands = |_| written[1..written.len() - 1].to_str_lossy().into_owned();
        let key = serde_json::from_slice(written).unwrap_or_else(as_it_stands);
        Ok(Member { key, begin, value: value_at(ahead, limit_at)?, is_nested: self.open.len() > 1 })
    }
}

/// The value at a cursor that sees no further than the offset `limit_at`.
fn value_at(cursor: Cursor<'_>, limit_at: usize) -> Step<Value<'_>> {
    let rest = cursor.rest();
    let len = match rest {
        [b'[' | b'{' | b'"', ..] => match Scan::default().value_len(&cursor) {
            Ok(len) => Some(len),
            Err(Stop::Failed(error)) if matches!(error.kind, Kind::Unclosed(_)) => None,
            Err(stop) => return Err(stop),
        },
        _ => rest.find_byteset(b",]}\r\n"),
    };
    match (len, rest) {
        (Some(len @ 1..), _) => Ok(Value { text: rest[..len].trim_ascii_end(), is_long: false }),
        (None, [b'[' | b'{', ..]) if cursor.bytes.len() == limit_at => {
            let opening = &rest[..rest.len().min(MAX_WORD)];
            Ok(Value { text: &opening[..opening.rfind_byte(b',').unwrap_or(1)], is_long: true })
        }
        (Some(_), _) => Err(fault(cursor, limit_at)),
        (None, _) => {
            cursor.expect_last().and(Err(fault(cursor.moved_to(cursor.bytes.len()), limit_at)))
        }
    }
}

/// The error for what stands at the cursor, where a part of a member should.
fn fault(cursor: Cursor<'_>, limit_at: usize) -> Stop {
    let kind = match cursor.rest() {
        [] if cursor.at == limit_at => Kind::LongMember,
        [] => Kind::Unclosed('}'),
        _ => Kind::NoMember,
    };
    cursor.error(kind).into()
}
