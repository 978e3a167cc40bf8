//! Ready-made text for the end of a line, which makes writing many answers a matter of copying.
//!
//! Every copy has a fixed size and may run past what it means to write. The next one overwrites the
//! excess. That is several times as quick as copies of the exact length.

use locktable::cli::input::Record;
use locktable::cli::print;

use crate::style::{Shape, Style};

const WORD: usize = size_of::<u64>();
/// Up to here an ending fits a word with its length: a delimiter, four digits and CRLF.
const MAX_MOVES: i32 = 9999;
/// Rows up to this length take one copy of a fixed size.
const SHORT_ROW: usize = 64;

pub struct ReadyAnswers {
    begins_with: Beginning,
    delimiter: Option<u8>,
    line_end: &'static str,
    /// For the moves from -1 on, the text that ends a line, with its length in the highest byte.
    endings: Vec<u64>,
    scratch: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Beginning {
    Nothing,
    Code { wheels: usize },
    Row,
}

impl ReadyAnswers {
    /// For the styles whose lines end with the moves.
    pub fn new(style: &Style, wheels: usize) -> Option<ReadyAnswers> {
        let (begins_with, delimiter, line_end) = match style.shape {
            _ if style.has_route => return None,
            Shape::Plain => (Beginning::Nothing, None, "\n"),
            Shape::Csv => (Beginning::Code { wheels }, Some(b','), "\n"),
            Shape::Rows { delimiter, line_end, .. } => (Beginning::Row, Some(delimiter), line_end),
            Shape::Jsonl | Shape::Objects { .. } => return None,
        };
        Some(ReadyAnswers {
            begins_with,
            delimiter,
            line_end,
            endings: Vec::new(),
            scratch: Vec::new(),
        })
    }

    /// The lines for these targets and their moves, unless one of them needs more care. The
    /// `records` lie in `text`.
    pub fn lines(
        &mut self,
        indices: &[u32],
        moves: &[i32],
        records: &[Record],
        text: &[u8],
    ) -> Option<&[u8]> {
        let most = moves.iter().fold(0, |most, &moves| most.max(moves));
        if most > MAX_MOVES || records.iter().fold(0, |any, record| any | record.missing_cells) != 0
        {
            return None;
        }
        while self.endings.len() < most as usize + 2 {
            self.endings.push(self.ending(self.endings.len() as i32 - 1));
        }
        let rows_len =
            records.first().zip(records.last()).map_or(0, |(first, last)| last.end - first.start);
        let room = rows_len as usize + 2 * WORD * moves.len() + SHORT_ROW;
        self.scratch.resize(self.scratch.len().max(room), 0);

        let (endings, mut pen) = (self.endings.as_slice(), Pen { page: &mut self.scratch, len: 0 });
        let ending = |moves: i32| endings[(moves + 1) as usize];
        match self.begins_with {
            Beginning::Nothing => moves.iter().for_each(|&moves| pen.end_line(ending(moves))),
            Beginning::Code { wheels } => {
                for (&index, &moves) in indices.iter().zip(moves) {
                    pen.put(&print::digits(index, wheels), wheels);
                    pen.end_line(ending(moves));
                }
            }
            Beginning::Row => {
                for (record, &moves) in records.iter().zip(moves) {
                    let row = record.range();
                    match text[row.start..].first_chunk::<SHORT_ROW>() {
                        Some(bytes) if row.len() <= SHORT_ROW => pen.put(bytes, row.len()),
                        _ => pen.put(&text[row.clone()], row.len()),
                    }
                    pen.end_line(ending(moves));
                }
            }
        }
        let len = pen.len;
        Some(&self.scratch[..len])
    }

    fn ending(&self, moves: i32) -> u64 {
        let mut text = Vec::from_iter(self.delimiter);
        print::moves(&mut text, moves);
        text.extend(self.line_end.as_bytes());
        text.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)) | (text.len() as u64) << 56
    }
}

struct Pen<'a> {
    page: &'a mut [u8],
    len: usize,
}

impl Pen<'_> {
    /// Copies all the `bytes`, and keeps `len` of them.
    #[inline(always)]
    fn put(&mut self, bytes: &[u8], len: usize) {
        self.page[self.len..self.len + bytes.len()].copy_from_slice(bytes);
        self.len += len;
    }

    #[inline(always)]
    fn end_line(&mut self, ending: u64) {
        self.put(&ending.to_le_bytes(), (ending >> 56) as usize);
    }
}
