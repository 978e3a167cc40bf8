//! Codes in memory, read as indices without the interpreter.
//!
//! An index is a code read as a number. Whatever is no code of the lock gives an index out of
//! range, so a look-up needs only the one check that it makes anyway.

use std::borrow::Cow;
use std::ops::Range;

use pyo3::PyResult;

use crate::work::filled;

/// Small enough to stay in the cache between reading the indices and using them.
pub const BATCH: usize = 1024;

/// An index that no lock has.
pub const NO_CODE: u32 = u32::MAX;

/// A run of codes, in any number of chunks.
#[derive(Default)]
pub struct Indices<'a> {
    chunks: Vec<(Range<usize>, Layout<'a>)>,
}

/// How the codes of one chunk lie in memory. Numbers are in this machine's byte order.
pub enum Layout<'a> {
    Parsed(Cow<'a, [u32]>),
    Integers(Integers<'a>),
    /// Each key is a position in `entries`.
    Dictionary {
        keys: Integers<'a>,
        entries: Cow<'a, [u32]>,
    },
    /// NumPy's text: `width` characters of four bytes for each code, filled up with zeros.
    Padded {
        characters: &'a [[u8; 4]],
        width: usize,
        wheels: usize,
    },
    /// Arrow's text: each code lies in `bytes` between two neighbouring offsets.
    Text {
        offsets: &'a [i32],
        bytes: &'a [u8],
        wheels: usize,
    },
    LargeText {
        offsets: &'a [i64],
        bytes: &'a [u8],
        wheels: usize,
    },
    /// Arrow's text views: a length of four bytes, and then the text itself if it is short.
    TextViews {
        views: &'a [[u8; 16]],
        wheels: usize,
    },
}

#[derive(Clone, Copy)]
pub struct Integers<'a> {
    pub bytes: &'a [u8],
    /// The bytes of each integer: 1, 2, 4 or 8.
    pub width: usize,
    pub is_signed: bool,
}

impl<'a> Indices<'a> {
    /// One chunk of `len` codes.
    pub fn new(len: usize, layout: Layout<'a>) -> Indices<'a> {
        Indices { chunks: vec![(0..len, layout)] }
    }

    /// Appends a chunk of `len` codes.
    pub fn push(&mut self, len: usize, layout: Layout<'a>) {
        let first = self.len();
        self.chunks.push((first..first + len, layout));
    }

    pub fn len(&self) -> usize {
        self.chunks.last().map_or(0, |(positions, _)| positions.end)
    }

    /// Fills `out` with what `convert` makes of the indices from `first` on, until it refuses one.
    pub fn convert<T: Copy>(
        &self,
        mut first: usize,
        mut out: &mut [T],
        convert: impl Fn(u32) -> Option<T> + Copy,
    ) -> Option<()> {
        let passed = self.chunks.partition_point(|(positions, _)| positions.end <= first);
        for (positions, layout) in &self.chunks[passed..] {
            if out.is_empty() {
                break;
            }
            let (here, later) = out.split_at_mut(out.len().min(positions.end - first));
            layout.convert(first - positions.start, here, convert)?;
            first = positions.end;
            out = later;
        }
        Some(())
    }

    /// Fills `out` with the indices from `first` on.
    pub fn copy(&self, first: usize, out: &mut [u32]) {
        self.convert(first, out, Some);
    }

    pub fn get(&self, position: usize) -> u32 {
        let mut index = [NO_CODE];
        self.copy(position, &mut index);
        index[0]
    }

    pub fn to_vec(&self) -> PyResult<Vec<u32>> {
        let mut all = filled(NO_CODE, self.len())?;
        self.copy(0, &mut all);
        Ok(all)
    }

    /// Every index, in order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        (0..self.len()).step_by(BATCH).flat_map(|first| {
            let mut batch = vec![NO_CODE; BATCH.min(self.len() - first)];
            self.copy(first, &mut batch);
            batch
        })
    }
}

impl Layout<'_> {
    fn convert<T: Copy>(
        &self,
        first: usize,
        out: &mut [T],
        convert: impl Fn(u32) -> Option<T> + Copy,
    ) -> Option<()> {
        match *self {
            Layout::Parsed(ref indices) => {
                fill(out, &indices[first..], move |&index| convert(index))
            }
            Layout::Integers(integers) => integers.convert(first, out, convert),
            // Where each entry is used many times, converting it once saves a look-up for each row.
            Layout::Dictionary { keys, ref entries } if entries.len() <= out.len() / 8 => {
                let converted: Vec<_> = entries.iter().map(|&entry| convert(entry)).collect();
                let (converted, gap) = (converted.as_slice(), convert(NO_CODE));
                keys.convert(first, out, move |key| *converted.get(key as usize).unwrap_or(&gap))
            }
            Layout::Dictionary { keys, ref entries } => {
                let entries: &[u32] = entries;
                let entry = move |key: u32| entries.get(key as usize).copied().unwrap_or(NO_CODE);
                keys.convert(first, out, move |key| convert(entry(key)))
            }
            Layout::Padded { characters, width, wheels } => {
                let texts = characters[first * width..].chunks_exact(width);
                fill(out, texts, move |text| convert(parse_padded(text, wheels)))
            }
            Layout::Text { offsets, bytes, wheels } => {
                fill(out, offsets[first..].array_windows(), move |&[begin, end]| {
                    convert(parse_between(bytes, begin as usize..end as usize, wheels))
                })
            }
            Layout::LargeText { offsets, bytes, wheels } => {
                fill(out, offsets[first..].array_windows(), move |&[begin, end]| {
                    convert(parse_between(bytes, begin as usize..end as usize, wheels))
                })
            }
            Layout::TextViews { views, wheels } => {
                fill(out, &views[first..], move |view| convert(parse_view(view, wheels)))
            }
        }
    }
}

impl Integers<'_> {
    /// The true value at a position, even if it is no index.
    #[inline]
    pub fn get(&self, position: usize) -> i128 {
        fn at<const WIDTH: usize>(bytes: &[u8], position: usize) -> [u8; WIDTH] {
            bytes.as_chunks().0[position]
        }
        let bytes = self.bytes;
        match (self.width, self.is_signed) {
            (1, false) => u8::from_ne_bytes(at(bytes, position)).into(),
            (1, true) => i8::from_ne_bytes(at(bytes, position)).into(),
            (2, false) => u16::from_ne_bytes(at(bytes, position)).into(),
            (2, true) => i16::from_ne_bytes(at(bytes, position)).into(),
            (4, false) => u32::from_ne_bytes(at(bytes, position)).into(),
            (4, true) => i32::from_ne_bytes(at(bytes, position)).into(),
            (_, false) => u64::from_ne_bytes(at(bytes, position)).into(),
            (_, true) => i64::from_ne_bytes(at(bytes, position)).into(),
        }
    }

    /// A negative integer keeps its sign bit, which puts it out of range.
    fn convert<T: Copy>(
        &self,
        first: usize,
        out: &mut [T],
        convert: impl Fn(u32) -> Option<T> + Copy,
    ) -> Option<()> {
        let bytes = &self.bytes[first * self.width..];
        match (self.width, self.is_signed) {
            (1, false) => fill_by_eights(out, bytes, move |n| convert(u8::from_ne_bytes(n).into())),
            (1, true) => fill_by_eights(out, bytes, move |n| convert(i8::from_ne_bytes(n) as u32)),
            (2, false) => {
                fill_by_eights(out, bytes, move |n| convert(u16::from_ne_bytes(n).into()))
            }
            (2, true) => fill_by_eights(out, bytes, move |n| convert(i16::from_ne_bytes(n) as u32)),
            (4, _) => fill_by_eights(out, bytes, move |n| convert(u32::from_ne_bytes(n))),
            _ => fill_by_eights(out, bytes, move |n| convert(narrow(u64::from_ne_bytes(n)))),
        }
    }
}

/// `fill` for integers of `WIDTH` bytes. They take so little work that the loop is worth unrolling.
#[inline(never)]
fn fill_by_eights<const WIDTH: usize, T>(
    out: &mut [T],
    bytes: &[u8],
    convert: impl Fn([u8; WIDTH]) -> Option<T> + Copy,
) -> Option<()> {
    let integers = &bytes.as_chunks().0[..out.len()];
    let (eights, rest) = integers.as_chunks::<8>();
    let (out_eights, out_rest) = out.as_chunks_mut::<8>();
    for (out, eight) in out_eights.iter_mut().zip(eights) {
        fill(out, eight, |&integer| convert(integer))?;
    }
    fill(out_rest, rest, |&integer| convert(integer))
}

#[inline(always)]
fn fill<V, T>(
    out: &mut [T],
    values: impl IntoIterator<Item = V>,
    convert: impl Fn(V) -> Option<T>,
) -> Option<()> {
    for (slot, value) in out.iter_mut().zip(values) {
        *slot = convert(value)?;
    }
    Some(())
}

/// The number, or `NO_CODE` if it is too large. In halves, which any vector unit can compare.
fn narrow(number: u64) -> u32 {
    if (number >> 32) as u32 == 0 { number as u32 } else { NO_CODE }
}

fn parse_padded(characters: &[[u8; 4]], wheels: usize) -> u32 {
    let Some((digits, filler)) = characters.split_at_checked(wheels) else {
        return NO_CODE;
    };
    if filler.iter().any(|&filler| filler != [0; 4]) {
        return NO_CODE;
    }
    digits
        .iter()
        .map(|&digit| u32::from_ne_bytes(digit).wrapping_sub(b'0'.into()))
        .try_fold(0, |index, digit| (digit < 10).then(|| index * 10 + digit))
        .unwrap_or(NO_CODE)
}

#[inline(always)]
fn parse_between(bytes: &[u8], text: Range<usize>, wheels: usize) -> u32 {
    if text.end.wrapping_sub(text.start) != wheels {
        return NO_CODE;
    }
    match bytes.get(text.start..).and_then(<[u8]>::first_chunk) {
        Some(&eight) => parse_digits(eight, wheels),
        None => bytes.get(text).map_or(NO_CODE, parse_near_the_end),
    }
}

/// A text of the right length, but with too little after it to load eight bytes.
#[cold]
fn parse_near_the_end(text: &[u8]) -> u32 {
    let mut eight = [0; 8];
    eight[..text.len()].copy_from_slice(text);
    parse_digits(eight, text.len())
}

/// A view holds up to twelve bytes of text itself, which is enough for any code.
#[inline(always)]
fn parse_view(view: &[u8; 16], wheels: usize) -> u32 {
    let len = u32::from_ne_bytes(std::array::from_fn(|at| view[at]));
    let eight = std::array::from_fn(|at| view[4 + at]);
    if len as usize == wheels { parse_digits(eight, wheels) } else { NO_CODE }
}

/// The index that the first `wheels` of eight bytes spell, or `NO_CODE`.
///
/// It works on all the bytes at once, and joins neighbours three times. For "12345", and whatever
/// follows it:
///
/// ```text
/// digits    0 | 0 | 0 | 1 | 2 | 3 | 4 | 5     the shift drops what follows
/// pairs       0   |   1   |  23   |  45
/// fours           1       |     2345
/// ```
#[inline(always)]
fn parse_digits(eight: [u8; 8], wheels: usize) -> u32 {
    const EACH: u64 = u64::MAX / 255;
    if wheels <= 4 {
        return parse_few_digits(std::array::from_fn(|at| eight[at]), wheels);
    }
    let digits = (u64::from_le_bytes(eight) ^ (EACH * u64::from(b'0'))) << (8 * (8 - wheels));
    // A byte above 9 has its top bit set, either before or after adding 118.
    if (digits | digits.wrapping_add(EACH * 118)) & (EACH * 128) != 0 {
        return NO_CODE;
    }
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    fours as u32 * 10_000 + (fours >> 32) as u32
}

/// `parse_digits` for up to four wheels, which need one join less.
#[inline(always)]
fn parse_few_digits(four: [u8; 4], wheels: usize) -> u32 {
    const EACH: u32 = u32::MAX / 255;
    let digits = (u32::from_le_bytes(four) ^ (EACH * u32::from(b'0'))) << (8 * (4 - wheels));
    if (digits | digits.wrapping_add(EACH * 118)) & (EACH * 128) != 0 {
        return NO_CODE;
    }
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff;
    // The product's upper half is 100 times the first pair, plus the second.
    pairs.wrapping_mul(100 << 16 | 1) >> 16
}
