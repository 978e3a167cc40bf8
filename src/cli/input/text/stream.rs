//! The text of a file, a pipe or an argument, read as a parser asks for it.

use std::fs::File;
use std::io::{self, Read};

use super::buffer::Buffer;
use super::cursor::{Context, Cursor, Step, Stop};
use super::supply::{SharedFile, Supply};
use crate::cli::input::limits::{KIB, MAX_CASE, MAX_LOOK_AHEAD, MAX_RECORD};
use crate::cli::input::report::{Error, Kind, Place};

/// A block and the answers to it should stay in a core's own cache.
const BLOCK_LEN: usize = 128 * KIB;

/// Text to read: a file, a pipe or an argument.
pub struct Stream<'a> {
    supply: Supply<'a>,
    /// Holds what has been read but not consumed.
    buffer: Buffer,
    /// How much is read at a time.
    block_len: usize,
    /// The file, if it is a regular one, and its length when it was opened.
    file: Option<(File, u64)>,

    /// The offset in the whole text of the first byte that is not consumed.
    consumed: u64,
    /// The text's name, and the line of that byte.
    place: Place,
    context: Context,
    /// The last byte consumed was a CR, so an LF that comes next ends no further line.
    is_after_cr: bool,
    /// The offset at which a parser last gave a value.
    last_value_at: u64,
}

/// What a parser is after, which decides how much text it may take to find one.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// A code of a list. Any amount of text may come before it.
    Code,
    /// A code in a row or an object, which is held in memory until its end has come.
    Record,
    /// A case that is read a token at a time.
    PastedCase,
    /// A case or a set that is held in memory until its end has come.
    HeldCase,
}

/// Text that has been parsed elsewhere, for [`Stream::skip`].
pub struct Parsed<'a> {
    pub consumed: &'a [u8],
    /// How many lines end in that.
    pub lines: u64,
    /// What the parser left for later.
    pub rest: &'a [u8],
}

impl<'a> Stream<'a> {
    /// The text of the pipe `name`, or of anything else that is read in order.
    pub fn new(name: &str, reader: impl Read + Send + 'a) -> Stream<'a> {
        Stream::from_supply(name, Supply::InOrder(Box::new(reader)), Some(1))
    }

    /// The text of a regular file of `len` bytes, from where it stands.
    pub fn file(name: &str, file: File, len: u64) -> io::Result<Stream<'a>> {
        let supply = match SharedFile::new(&file, len)? {
            Some(shared) => Supply::Shared(shared),
            None => Supply::InOrder(Box::new(file.try_clone()?)),
        };
        Ok(Stream { file: Some((file, len)), ..Stream::from_supply(name, supply, Some(1)) })
    }

    /// The text of the argument `name`.
    pub fn argument(name: &str, text: &str) -> Stream<'a> {
        let mut stream = Stream::from_supply(name, Supply::Ended, None);
        stream.buffer.replace(text.as_bytes());
        stream
    }

    fn from_supply(name: &str, supply: Supply<'a>, line: Option<u64>) -> Stream<'a> {
        Stream {
            supply,
            buffer: Buffer::default(),
            block_len: BLOCK_LEN,
            file: None,
            consumed: 0,
            place: Place { name: name.to_owned(), line },
            context: Context::default(),
            is_after_cr: false,
            last_value_at: 0,
        }
    }

    pub fn with_block_len(self, block_len: usize) -> Stream<'a> {
        Stream { block_len, ..self }
    }

    /// Under `no_comments`, its cursors take `#` and `//` for text.
    pub(in crate::cli::input) fn set_no_comments(&mut self, no_comments: bool) {
        self.context.no_comments = no_comments;
    }

    pub fn block_len(&self) -> usize {
        self.block_len
    }

    /// The length of the whole text, if it is a regular file.
    pub fn file_len(&self) -> Option<u64> {
        self.file.as_ref().map(|&(_, len)| len)
    }

    /// The file, if other threads can read it too and some of it is left.
    pub fn shared_file(&self) -> Option<&SharedFile> {
        match &self.supply {
            Supply::Shared(file) => Some(file),
            _ => None,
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

    /// How many bytes have been read.
    pub fn read_len(&self) -> u64 {
        self.consumed + self.buffer.held.len() as u64
    }

    pub fn context(&self) -> Context {
        self.context
    }

    /// A cursor at the first byte that is not consumed. What a parser has just consumed still lies
    /// before it.
    pub fn cursor(&self) -> Cursor<'_> {
        let mut cursor = self.cursor_over(self.buffer.bytes(), self.buffer.held.start);
        cursor.is_last = matches!(self.supply, Supply::Ended);
        cursor
    }

    /// [`Stream::cursor`] over a copy of the text, in which that byte is at the offset `at`.
    pub fn cursor_over<'b>(&'b self, bytes: &'b [u8], at: usize) -> Cursor<'b> {
        let mut cursor = Cursor::new(bytes, at, &self.place);
        cursor.context = self.context;
        cursor
    }

    /// Runs `parser` until it gives a value, reading more whenever it asks.
    pub fn parse<T>(
        &mut self,
        unit: Unit,
        parser: impl FnMut(&mut Cursor<'_>) -> Step<T>,
    ) -> Result<T, Error> {
        let value = self.parse_before(None, unit, parser)?;
        Ok(value.expect("only a fence stops a parser that asks for more"))
    }

    /// [`Stream::parse`], but it reads nothing beyond the offset `fence`, and gives no value if that is needed.
    pub fn parse_before<T>(
        &mut self,
        fence: Option<u64>,
        unit: Unit,
        mut parser: impl FnMut(&mut Cursor<'_>) -> Step<T>,
    ) -> Result<Option<T>, Error> {
        loop {
            match self.lend(&mut parser) {
                Ok(value) => {
                    self.last_value_at = self.consumed;
                    return Ok(Some(value));
                }
                Err(Stop::Failed(error)) => return Err(*error),
                Err(Stop::More) => {}
            }
            if let Some(kind) = self.passed_limit(unit) {
                return Err(self.place.clone().error(kind, ""));
            }
            let len = match fence {
                Some(fence) if fence <= self.read_len() => return Ok(None),
                Some(fence) => (fence - self.read_len()) as usize,
                // The other threads wait for the opening of a long file, so that is kept short.
                None if self.read_len() == 0 && self.is_long_file() => self.block_len.div_ceil(16),
                None => self.block_len,
            };
            self.fill(len).map_err(|error| {
                self.place.clone().error(Kind::Unreadable(error.to_string()), "")
            })?;
        }
    }

    /// Moves on as if it had itself read and parsed the text that comes next. It must hold nothing.
    pub fn skip(&mut self, parsed: Parsed<'_>) {
        self.consumed += parsed.consumed.len() as u64;
        self.last_value_at = self.consumed;
        self.place.line = self.place.line.map(|line| line + parsed.lines);
        self.is_after_cr = parsed.consumed.ends_with(b"\r");
        self.buffer.replace(parsed.rest);
    }

    fn is_long_file(&self) -> bool {
        self.shared_file().is_some_and(|file| file.len > 8 * self.block_len as u64)
    }

    /// Lends the parser a cursor, and consumes what it moves over.
    fn lend<T>(&mut self, parser: impl FnOnce(&mut Cursor<'_>) -> Step<T>) -> Step<T> {
        let mut cursor = self.cursor();
        let outcome = parser(&mut cursor);
        let Cursor { at, context, .. } = cursor;
        self.place.line = cursor.line_at(at);
        self.context = context;

        let consumed = &self.buffer.bytes()[self.buffer.held.start..at];
        if let Some(&last) = consumed.last() {
            self.is_after_cr = last == b'\r';
        }
        self.consumed += consumed.len() as u64;
        self.buffer.held.start = at;
        outcome
    }

    fn passed_limit(&self, unit: Unit) -> Option<Kind> {
        // After each read the parser looks ahead afresh, which without a limit takes quadratic time.
        let most_held = match unit {
            Unit::Code | Unit::PastedCase => MAX_LOOK_AHEAD,
            Unit::Record => MAX_LOOK_AHEAD + MAX_RECORD,
            Unit::HeldCase => usize::MAX,
        };
        if self.buffer.held.len() > most_held {
            return Some(Kind::LongGap);
        }
        let is_case = matches!(unit, Unit::PastedCase | Unit::HeldCase);
        let taken = self.read_len() - self.last_value_at;
        (is_case && taken > MAX_CASE as u64).then_some(Kind::LongCase)
    }

    /// Reads up to `len` more bytes.
    fn fill(&mut self, len: usize) -> io::Result<()> {
        let offset = self.read_len();
        let held_nothing = self.buffer.held.is_empty();
        let count = self.supply.read(self.buffer.space(len), offset)?;
        self.buffer.held.end += count;
        if count == 0 {
            self.expect_whole_file()?;
            self.supply = Supply::Ended;
        }
        if held_nothing && self.is_after_cr && self.buffer.held_bytes().starts_with(b"\n") {
            self.buffer.held.start += 1;
            self.consumed += 1;
            self.is_after_cr = false;
        }
        Ok(())
    }

    /// Fails if the text has ended only because its file has lost the rest.
    fn expect_whole_file(&self) -> io::Result<()> {
        match &self.file {
            Some((file, len)) if file.metadata()?.len() < *len => {
                Err(io::Error::other("the file was cut short while it was being read"))
            }
            _ => Ok(()),
        }
    }
}
