//! Ready-made text for the end of a line, which makes writing many answers a matter of copying.
//!
//! ```text
//! 1,east,0202                         ,6␊
//! {"target":"0202"      ,"moves":     6}␊
//! '- from the input -'  '- joint -'   ending
//! ```

use std::ops::Range;

use locktable::Source;
use locktable::cli::input::Record;
use locktable::cli::print;

use super::answers::{Answer, ManyMoves, Targets};
use super::page::{GROUP, Page, Pen, Piece};
use super::style::{Lines, Style};

/// More than a lock of four wheels has moves. It is a power of two, so that a mask stands in for a
/// bounds check.
const SLOTS: usize = 1 << 14;
/// A record or a joint of up to this length takes one copy of a fixed size.
const SHORT: usize = 32;
/// For how many lines with a beginning the endings are fetched at a time.
const LARGE_GROUP: usize = 128;

pub struct ReadyLines {
    beginning: Beginning,
    /// For the moves from -1 on.
    endings: Box<[Piece; SLOTS]>,
    /// How many of them have been made.
    count: usize,
}

/// What comes before the ending.
enum Beginning {
    Nothing,
    Code {
        wheels: usize,
    },
    /// A row, and then a delimiter for each cell that it lacks.
    Row {
        delimiter: u8,
    },
    /// An object without its closing brace, and then the joint, which is filled up to a fixed size.
    Object {
        joint: [u8; SHORT],
        joint_len: usize,
    },
}

impl ReadyLines {
    /// For the styles whose lines end with the moves.
    pub fn new(style: &Style) -> Option<ReadyLines> {
        let beginning = match &style.lines {
            Lines::Plain => Beginning::Nothing,
            Lines::Csv => Beginning::Code { wheels: style.wheels },
            Lines::Rows(dialect) => Beginning::Row { delimiter: dialect.delimiter },
            Lines::Objects { keys } => {
                let text = format!(",{}", keys[0]);
                let mut joint = [0; SHORT];
                joint.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
                Beginning::Object { joint, joint_len: text.len() }
            }
            Lines::Jsonl => return None,
        };
        // Zeroed pages cost nothing until they are touched.
        let endings = vec![0; SLOTS].try_into().ok()?;
        Some(ReadyLines { beginning, endings, count: 0 })
    }

    /// Makes the endings for up to the `most` moves, and tells whether they all fit.
    pub fn prepare(&mut self, most: i32, style: &Style) -> bool {
        loop {
            let moves = self.count as i32 - 1;
            if moves > most {
                return true;
            }
            // None of these styles shows the source.
            let mut ending = Vec::new();
            style.end(&mut ending, Answer { moves, route: &[], source: Source::Table });
            match (self.endings.get_mut(self.count), Page::piece(&ending)) {
                (Some(slot), Some(ending)) => *slot = ending,
                _ => return false,
            }
            self.count += 1;
        }
    }

    /// Writes the lines of the targets in `rows`, whose endings have been prepared.
    #[inline(never)]
    pub fn copy<Key: Copy>(
        &self,
        targets: Targets<'_>,
        rows: Range<usize>,
        moves: ManyMoves<'_, Key, impl Fn(Key) -> i32>,
        page: &mut Page,
    ) {
        let Targets { batch, text } = targets;
        let ManyMoves { keys, of_key, .. } = moves;
        let endings = &*self.endings;
        let ending = |key| endings[(of_key(key) + 1) as usize % SLOTS];
        let records = batch.records.get(rows.clone()).unwrap_or_default();

        // A code and an ending are each at most a piece long.
        let mut room = 2 * size_of::<Piece>() * keys.len() + length_of(records);
        if let Beginning::Object { joint_len, .. } = self.beginning {
            room += joint_len * keys.len();
        }
        if batch.has_short_rows {
            room += records.iter().map(|record| record.missing_cells as usize).sum::<usize>();
        }
        page.write(room, |pen| match &self.beginning {
            Beginning::Nothing => {
                let (groups, rest) = keys.as_chunks::<GROUP>();
                groups.iter().for_each(|group| pen.put_pieces(group.map(ending)));
                rest.iter().for_each(|&key| pen.put_pieces([ending(key)]));
            }
            &Beginning::Code { wheels } => {
                in_groups(&batch.indices[rows], keys, ending, |index, ending| {
                    pen.put(&print::digits(index, wheels), wheels);
                    pen.put_pieces([ending]);
                })
            }
            &Beginning::Row { delimiter } if batch.has_short_rows => {
                in_groups(records, keys, ending, |record, ending| {
                    put_row(pen, record, text);
                    match record.missing_cells as usize {
                        missing @ ..=SHORT => pen.put(&[delimiter; SHORT], missing),
                        missing => pen.put(&vec![delimiter; missing], missing),
                    }
                    pen.put_pieces([ending]);
                })
            }
            Beginning::Row { .. } => in_groups(records, keys, ending, |record, ending| {
                put_row(pen, record, text);
                pen.put_pieces([ending]);
            }),
            Beginning::Object { joint, joint_len } => {
                in_groups(records, keys, ending, |record, ending| {
                    let object = record.span.of(text);
                    pen.put(object, object.len() - 1);
                    pen.put(joint, *joint_len);
                    pen.put_pieces([ending]);
                })
            }
        });
    }
}

#[inline(always)]
fn put_row(pen: &mut Pen<'_>, record: Record, text: &[u8]) {
    let row = record.span.range();
    match text.get(row.start..row.start + SHORT) {
        Some(bytes) if row.len() <= SHORT => pen.put(bytes, row.len()),
        _ => pen.put(&text[row.clone()], row.len()),
    }
}

/// Calls `write` with each beginning and its ending.
///
/// The endings of a group are fetched before any is written. Where a line goes depends on the ending
/// before it, and a processor that waits for that address would otherwise fetch one at a time.
#[inline(always)]
fn in_groups<Beginning: Copy, Key: Copy>(
    beginnings: &[Beginning],
    keys: &[Key],
    ending: impl Fn(Key) -> Piece,
    mut write: impl FnMut(Beginning, Piece),
) {
    let mut endings = [0; LARGE_GROUP];
    for (beginnings, keys) in beginnings.chunks(LARGE_GROUP).zip(keys.chunks(LARGE_GROUP)) {
        for (slot, &key) in endings.iter_mut().zip(keys) {
            *slot = ending(key);
        }
        for (&beginning, &ending) in beginnings.iter().zip(&endings) {
            write(beginning, ending);
        }
    }
}

/// The length of the text that the records lie in.
fn length_of(records: &[Record]) -> usize {
    let ends = records.first().zip(records.last());
    ends.map_or(0, |(first, last)| (last.span.end - first.span.start) as usize)
}
