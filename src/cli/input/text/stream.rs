//! The bytes of a file, a pipe or an argument, a block at a time.

use std::io::{self, Read};
use std::mem;
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytes;

use super::cursor::{Context, Cursor, Step, Stop};
use crate::cli::input::limits::{KIB, MAX_CASE, MAX_LOOK_AHEAD};
use crate::cli::input::report::{Error, Kind, Place};

const READ_SIZE: usize = 128 * KIB;
/// The system copies several times as fast to an address that is a multiple of this.
const CACHE_LINE: usize = 64;

/// Text to read: a file, a pipe or an argument.
pub struct Stream<'a> {
    /// The name, and the line of the first byte that is not consumed.
    place: Place,
    /// `None` once all has been read.
    reader: Option<Box<dyn Read + Send + 'a>>,
    block: Block,
    context: Context,
    consumed: u64,
    /// The last byte consumed was a CR, so an LF that comes next ends no further line.
    is_after_cr: bool,
    /// How the parser of batches has ended.
    end: Option<Result<(), Error>>,
}

/// What a parser is after, which decides how much text it may take to find one.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// A code of a list. Any amount of text may come before it.
    Code,
    /// A case that is read a token at a time.
    PastedCase,
    /// A case or a set that is held in memory until its end has come.
    HeldCase,
}

impl Unit {
    /// The limit that a parser has passed, if any, with so many bytes `consumed` and `held`.
    fn passed_limit(self, consumed: u64, held: usize) -> Option<Kind> {
        // After each read the parser looks ahead afresh, which without a limit takes quadratic time.
        if self != Unit::HeldCase && held > MAX_LOOK_AHEAD {
            return Some(Kind::LongGap);
        }
        (self != Unit::Code && consumed + held as u64 > MAX_CASE as u64).then_some(Kind::LongCase)
    }
}

/// A buffer, and the part of it that has been read but not consumed.
#[derive(Default)]
pub struct Block {
    pub buffer: Vec<u8>,
    unconsumed: Range<usize>,
}

impl<'a> Stream<'a> {
    /// The text of the file or pipe `name`.
    pub fn new(name: &str, reader: impl Read + Send + 'a) -> Stream<'a> {
        let mut stream = Stream::argument(name, "");
        stream.place.line = Some(1);
        stream.reader = Some(Box::new(reader));
        stream
    }

    /// The text of the argument `name`.
    pub fn argument(name: &str, text: &str) -> Stream<'a> {
        Stream {
            place: Place { name: name.to_owned(), line: None },
            reader: None,
            block: Block { buffer: text.into(), unconsumed: 0..text.len() },
            context: Context::default(),
            consumed: 0,
            is_after_cr: false,
            end: None,
        }
    }

    /// The place for a message about the text as a whole.
    pub fn whole(&self) -> Place {
        Place { name: self.place.name.clone(), line: None }
    }

    /// How many bytes have been consumed.
    pub fn consumed(&self) -> u64 {
        self.consumed
    }

    /// Runs `parser` until it gives a value, reading more whenever it asks. It is an error to ask
    /// for more than the `unit` allows.
    pub fn parse<T>(
        &mut self,
        unit: Unit,
        mut parser: impl FnMut(&mut Cursor<'_>) -> Step<T>,
    ) -> Result<T, Error> {
        let began = self.consumed;
        loop {
            let Block { buffer, unconsumed } = &mut self.block;
            let mut cursor = Cursor::new(&buffer[..unconsumed.end], unconsumed.start, &self.place);
            (cursor.context, cursor.is_last) = (self.context, self.reader.is_none());
            let outcome = parser(&mut cursor);

            let Cursor { at, context, .. } = cursor;
            (self.place.line, self.context) = (cursor.line_at(at), context);
            if at > unconsumed.start {
                self.is_after_cr = buffer[at - 1] == b'\r';
            }
            self.consumed += (at - mem::replace(&mut unconsumed.start, at)) as u64;
            let held = unconsumed.len();
            let kind = match outcome {
                Ok(value) => return Ok(value),
                Err(Stop::Failed(error)) => return Err(*error),
                Err(Stop::More) => match unit.passed_limit(self.consumed - began, held) {
                    Some(kind) => kind,
                    None => match self.fill() {
                        Ok(()) => continue,
                        Err(error) => Kind::Unreadable(error),
                    },
                },
            };
            return Err(self.place.clone().error(kind, ""));
        }
    }

    /// Runs `parser` until its batch has something, which it tells beside how it has stopped. The
    /// batch's `block` then keeps the text. It is false once the parser has ended. An error that
    /// ends the reading waits until the batch before it has been given.
    pub fn read_batch(
        &mut self,
        block: &mut Block,
        unit: Unit,
        mut parser: impl FnMut(&mut Cursor<'_>) -> (Step<()>, bool),
    ) -> Result<bool, Error> {
        let mut has_any = false;
        if self.end.is_none() {
            // Each thread reads into its own block, which stays in its own cache.
            self.trade(block);
            let outcome = self.parse(unit, |cursor| {
                let step;
                (step, has_any) = parser(cursor);
                match step {
                    Err(Stop::More) if has_any => Ok(None),
                    ended => ended.map(Some),
                }
            });
            self.trade(block);
            self.end = outcome.transpose();
        }
        if has_any {
            return Ok(true);
        }
        self.end.replace(Ok(())).transpose().map(|_| false)
    }

    fn trade(&mut self, block: &mut Block) {
        block.hold(&self.block.buffer[self.block.unconsumed.clone()], 0);
        mem::swap(&mut self.block, block);
    }

    fn fill(&mut self) -> io::Result<()> {
        let mut reader = self.reader.take().expect("no parser asks for more at the end");
        if self.block.buffer.len() < self.block.unconsumed.end + READ_SIZE {
            let old = mem::take(&mut self.block);
            let text = &old.buffer[old.unconsumed];
            self.block.hold(text, text.len() + READ_SIZE + 4 * KIB);
        }
        let Block { buffer, unconsumed } = &mut self.block;
        let space = &mut buffer[unconsumed.end..][..READ_SIZE];
        let mut count = read(&mut reader, space)?;
        // The decoder waits for three bytes, but a conversation may open with two. So it gets only
        // text that can begin with a UTF-16 BOM.
        if self.consumed == 0
            && unconsumed.start == unconsumed.end
            && matches!(space[..count], [0xfe | 0xff, ..])
        {
            let whole = io::Cursor::new(space[..count].to_vec()).chain(reader);
            reader = Box::new(DecodeReaderBytes::new(whole));
            count = read(&mut reader, space)?;
        }
        if mem::take(&mut self.is_after_cr)
            && unconsumed.start == unconsumed.end
            && space[..count].starts_with(b"\n")
        {
            unconsumed.start += 1;
        }
        unconsumed.end += count;
        self.reader = (count > 0).then_some(reader);
        Ok(())
    }
}

impl Block {
    /// Takes `text` so that it ends on a cache line, with at least `room` bytes after it.
    fn hold(&mut self, text: &[u8], room: usize) {
        let len = CACHE_LINE + text.len() + room;
        if self.buffer.len() < len {
            self.buffer = vec![0; len];
        }
        let start = self.buffer[text.len()..].as_ptr().align_offset(CACHE_LINE);
        self.unconsumed = start..start + text.len();
        self.buffer[self.unconsumed.clone()].copy_from_slice(text);
    }
}

fn read(reader: &mut impl Read, space: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(space) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
