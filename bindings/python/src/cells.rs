//! The values of a column, whatever they are, read without the interpreter.
//!
//! `indices` reads only codes, and is quicker for it. This is for names, and for columns with blanks.

use std::borrow::Cow;
use std::ops::Range;

use arrow_buffer::{Buffer, NullBuffer};

use crate::indices::Integers;

/// An Arrow view holds a text of up to so many bytes itself.
const INLINE: usize = 12;

/// One value, as it lies in memory.
#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Missing,
    /// The first `len` bytes are the text. Those after it let a short one be loaded in whole words.
    Text {
        bytes: &'a [u8],
        len: usize,
    },
    /// NumPy's text: characters of four bytes, filled up with zeros.
    Padded(&'a [[u8; 4]]),
    Integer(i128),
    /// Neither text nor an integer.
    Other,
}

/// A column in any number of chunks.
#[derive(Default)]
pub struct Cells<'a> {
    chunks: Vec<Chunk<'a>>,
}

struct Chunk<'a> {
    positions: Range<usize>,
    values: Values<'a>,
    nulls: Option<&'a NullBuffer>,
}

/// How the values of one chunk lie in memory.
pub enum Values<'a> {
    Listed(Vec<Cell<'a>>),
    Integers(Integers<'a>),
    /// Each key is a position in `entries`, or else stands for a missing value.
    Dictionary {
        keys: Integers<'a>,
        entries: Cells<'a>,
    },
    Padded {
        characters: &'a [[u8; 4]],
        width: usize,
    },
    /// Each text lies in `bytes` between two neighbouring offsets.
    Text {
        offsets: &'a [i32],
        bytes: &'a [u8],
    },
    LargeText {
        offsets: &'a [i64],
        bytes: &'a [u8],
    },
    /// A view has a length, and then either the text or where that lies in the `buffers`.
    TextViews {
        views: &'a [[u8; 16]],
        buffers: &'a [Buffer],
    },
}

impl<'a> Cell<'a> {
    /// Its text, or for an integer its digits.
    pub fn text(self) -> Option<Cow<'a, str>> {
        match self {
            Cell::Text { bytes, len } => str::from_utf8(&bytes[..len]).ok().map(Cow::Borrowed),
            Cell::Padded(characters) => {
                let len = characters
                    .iter()
                    .rposition(|&bytes| bytes != [0; 4])
                    .map_or(0, |last| last + 1);
                characters[..len]
                    .iter()
                    .map(|&bytes| char::from_u32(u32::from_ne_bytes(bytes)))
                    .collect()
            }
            Cell::Integer(number) => Some(number.to_string().into()),
            Cell::Missing | Cell::Other => None,
        }
    }
}

impl<'a> Cells<'a> {
    /// One chunk of `len` values.
    pub fn new(len: usize, values: Values<'a>) -> Cells<'a> {
        Cells { chunks: vec![Chunk { positions: 0..len, values, nulls: None }] }
    }

    /// Appends a chunk of `len` values.
    pub fn push(&mut self, len: usize, values: Values<'a>, nulls: Option<&'a NullBuffer>) {
        let first = self.len();
        self.chunks.push(Chunk { positions: first..first + len, values, nulls });
    }

    pub fn len(&self) -> usize {
        self.chunks.last().map_or(0, |chunk| chunk.positions.end)
    }

    /// The value at a position. Beyond the end, it is missing.
    #[inline(never)]
    pub fn get(&self, position: usize) -> Cell<'a> {
        let chunk = self.chunks_from(position).first();
        chunk.map_or(Cell::Missing, |chunk| chunk.get(position - chunk.positions.start))
    }

    /// Fills `out` with what `convert` makes of the values from `first` on. It need not see a value
    /// that it has seen before.
    pub fn convert<T: Copy>(
        &self,
        mut first: usize,
        mut out: &mut [T],
        mut convert: impl FnMut(Cell<'a>) -> T,
    ) {
        for chunk in self.chunks_from(first) {
            if out.is_empty() {
                break;
            }
            let (here, later) = out.split_at_mut(out.len().min(chunk.positions.end - first));
            chunk.convert(first - chunk.positions.start, here, &mut convert);
            (first, out) = (chunk.positions.end, later);
        }
    }

    fn chunks_from(&self, position: usize) -> &[Chunk<'a>] {
        &self.chunks[self.chunks.partition_point(|chunk| chunk.positions.end <= position)..]
    }
}

impl<'a> Chunk<'a> {
    fn convert<T: Copy>(
        &self,
        first: usize,
        out: &mut [T],
        convert: &mut impl FnMut(Cell<'a>) -> T,
    ) {
        match &self.values {
            // Each entry is converted once, and only if a row uses it.
            Values::Dictionary { keys, entries } if entries.len() <= out.len() => {
                let missing = entries.len();
                let mut converted = vec![None; missing + 1];
                for (slot, at) in out.iter_mut().zip(first..) {
                    let key =
                        if self.is_null(at) { missing } else { key_at(keys, at).min(missing) };
                    *slot = *converted[key].get_or_insert_with(|| convert(entries.get(key)));
                }
            }
            _ => {
                for (slot, at) in out.iter_mut().zip(first..) {
                    *slot = convert(self.get(at));
                }
            }
        }
    }

    #[inline(always)]
    fn is_null(&self, at: usize) -> bool {
        self.nulls.is_some_and(|nulls| nulls.is_null(at))
    }

    #[inline(always)]
    fn get(&self, at: usize) -> Cell<'a> {
        if self.is_null(at) {
            return Cell::Missing;
        }
        match self.values {
            Values::Listed(ref cells) => cells[at],
            Values::Integers(integers) => Cell::Integer(integers.get(at)),
            Values::Dictionary { ref keys, ref entries } => entries.get(key_at(keys, at)),
            Values::Padded { characters, width } => {
                Cell::Padded(&characters[at * width..][..width])
            }
            Values::Text { offsets, bytes } => {
                text_in(bytes, offsets[at] as usize..offsets[at + 1] as usize)
            }
            Values::LargeText { offsets, bytes } => {
                text_in(bytes, offsets[at] as usize..offsets[at + 1] as usize)
            }
            Values::TextViews { views, buffers } => viewed(&views[at..], buffers),
        }
    }
}

#[inline(always)]
fn key_at(keys: &Integers<'_>, at: usize) -> usize {
    keys.get(at).try_into().unwrap_or(usize::MAX)
}

/// The text of the first of the `views`.
#[inline(always)]
fn viewed<'a>(views: &'a [[u8; 16]], buffers: &'a [Buffer]) -> Cell<'a> {
    let field = |number: usize| u32::from_ne_bytes(views[0].as_chunks().0[number]) as usize;
    match field(0) {
        len @ ..=INLINE => text_in(views.as_flattened(), 4..4 + len),
        len => {
            text_in(buffers.get(field(2)).map_or(&[], Buffer::as_slice), field(3)..field(3) + len)
        }
    }
}

#[inline(always)]
fn text_in(buffer: &[u8], range: Range<usize>) -> Cell<'_> {
    match buffer.get(range.clone()) {
        Some(text) => Cell::Text { bytes: &buffer[range.start..], len: text.len() },
        None => Cell::Other,
    }
}
