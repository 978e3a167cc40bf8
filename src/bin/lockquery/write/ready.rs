//! Ready-made text for the end of a line, which makes writing many answers a matter of copying.

use anyhow::Result;
use locktable::Table;
use locktable::cli::input::Record;
use locktable::cli::print;

use crate::page::{GROUP, Page};
use crate::style::{Shape, Style};

/// As many as a lock of four wheels has codes, or moves. It is a power of two, so that a mask
/// stands in for a bounds check.
const SLOTS: usize = 1 << 14;
/// Up to here an ending fits: a delimiter, four digits and CRLF.
const MAX_MOVES: i32 = 9999;
/// Rows up to this length take one copy of a fixed size.
const SHORT_ROW: usize = 32;

/// The text that ends a line, as a word for `Pen::put_words`.
type Ending = u64;

pub struct ReadyAnswers {
    beginning: Beginning,
    delimiter: Option<u8>,
    line_end: &'static str,
    /// For the moves from -1 on, as far as any have come up.
    endings: Box<[Ending; SLOTS]>,
    most_moves: i32,
    /// For each code of a small lock, the place of its ending. This spares the look-ups.
    places: Option<Box<[u16; SLOTS]>>,
}

#[derive(Clone, Copy)]
enum Beginning {
    Nothing,
    Code { wheels: usize },
    Row,
}

/// Targets, and the rows in `text` that they come from, if those are to be written back.
pub struct Lines<'a> {
    pub indices: &'a [u32],
    pub records: &'a [Record],
    pub text: &'a [u8],
}

impl ReadyAnswers {
    /// For the styles whose lines end with the moves.
    pub fn new(style: &Style, table: &Table<'_>) -> Result<Option<ReadyAnswers>> {
        let (beginning, delimiter, line_end) = match style.shape {
            Shape::Plain => (Beginning::Nothing, None, "\n"),
            Shape::Csv => (Beginning::Code { wheels: table.wheels() }, Some(b','), "\n"),
            Shape::Rows { delimiter, line_end, .. } => (Beginning::Row, Some(delimiter), line_end),
            Shape::Jsonl | Shape::Objects { .. } => return Ok(None),
        };
        let mut ready = ReadyAnswers {
            beginning,
            delimiter,
            line_end,
            endings: zeroed(),
            most_moves: -2,
            places: None,
        };
        let codes = 10_u32.pow(table.wheels() as u32);
        if codes as usize <= SLOTS {
            let (indices, mut moves) = (Vec::from_iter(0..codes), vec![0; codes as usize]);
            table.moves_many(&indices, &mut moves)?;
            if ready.prepare(&moves) {
                let places = ready.places.insert(zeroed());
                places.iter_mut().zip(moves).for_each(|(place, moves)| *place = (moves + 1) as u16);
            }
        }
        Ok(Some(ready))
    }

    /// Writes the lines, unless one of them needs more care. `moves` is room for their moves.
    pub fn write(
        &mut self,
        table: &Table<'_>,
        lines: &Lines<'_>,
        moves: &mut [i32],
        page: &mut Page,
    ) -> Result<bool> {
        if lines.records.iter().fold(0, |any, record| any | record.missing_cells) != 0 {
            return Ok(false);
        }
        if let Some(places) = &self.places {
            self.copy(lines, lines.indices, |index| places[index as usize % SLOTS].into(), page);
            return Ok(true);
        }
        table.moves_many(lines.indices, moves)?;
        let is_ready = self.prepare(moves);
        if is_ready {
            self.copy(lines, moves, |moves| (moves + 1) as usize, page);
        }
        Ok(is_ready)
    }

    /// Makes the endings for these moves, unless some are too long.
    fn prepare(&mut self, moves: &[i32]) -> bool {
        let most = moves.iter().fold(-1, |most, &moves| most.max(moves));
        while self.most_moves < most.min(MAX_MOVES) {
            self.most_moves += 1;
            let mut text = Vec::from_iter(self.delimiter);
            print::moves(&mut text, self.most_moves);
            text.extend(self.line_end.as_bytes());
            let ending = text.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            self.endings[(self.most_moves + 1) as usize] = ending | (text.len() as u64) << 56;
        }
        most <= MAX_MOVES
    }

    /// Writes the lines, each with the ending at the `place` that its key has.
    #[inline(never)]
    fn copy<K: Copy>(
        &self,
        lines: &Lines<'_>,
        keys: &[K],
        place: impl Fn(K) -> usize,
        page: &mut Page,
    ) {
        let &Lines { indices, records, text } = lines;
        let rows_len =
            records.first().zip(records.last()).map_or(0, |(first, last)| last.end - first.start);
        let (endings, room) =
            (&*self.endings, rows_len as usize + 2 * size_of::<Ending>() * keys.len());
        let ending = |key| endings[place(key) % SLOTS];
        let (groups, rest) = keys.as_chunks::<GROUP>();
        page.write(room, |pen| match self.beginning {
            Beginning::Nothing => {
                groups.iter().for_each(|group| pen.put_words(group.map(ending)));
                rest.iter().for_each(|&key| pen.put_words([ending(key)]));
            }
            Beginning::Code { wheels } => {
                for (&index, &key) in indices.iter().zip(keys) {
                    pen.put(&print::digits(index, wheels), wheels);
                    pen.put_words([ending(key)]);
                }
            }
            Beginning::Row => {
                for (record, &key) in records.iter().zip(keys) {
                    let (row, ending) = (record.range(), ending(key));
                    match text.get(row.start..row.start + SHORT_ROW) {
                        Some(bytes) if row.len() <= SHORT_ROW => pen.put(bytes, row.len()),
                        _ => pen.put(&text[row.clone()], row.len()),
                    }
                    pen.put_words([ending]);
                }
            }
        });
    }
}

/// Zeroed pages cost nothing until they are touched.
fn zeroed<T: Copy + Default + std::fmt::Debug>() -> Box<[T; SLOTS]> {
    vec![T::default(); SLOTS].try_into().expect("it has that length")
}
