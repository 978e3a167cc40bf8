//! A window on a stream of text: its encoding, its buffer and its line numbers.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;

use super::mistake::Mistake;
use super::{KIB, MAX_CASE};

const READ_SIZE: usize = 128 * KIB;
const CACHE_LINE: usize = 64;

/// Is told of each read, because a read can take any length of time.
pub trait Watcher {
    fn before_read(&self) -> Result<()>;
    fn after_read(&self, bytes: usize) -> Result<()>;
}

/// A place in the text.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub offset: u64,
    pub line: u64,
    /// Nothing but separators has come on this line.
    pub line_is_fresh: bool,
    /// Where a line feed would only complete a CRLF.
    pub after_cr: Option<u64>,
}

/// Text to read: a file, a pipe or an argument.
pub struct Input<'a> {
    name: String,
    has_lines: bool,
    reader: Option<Box<dyn Read + 'a>>,
    watcher: Option<&'a dyn Watcher>,
    buffer: Vec<u8>,
    /// The offsets of the buffer's first byte, and of the end of what it holds.
    first: u64,
    end: u64,
    /// Keeps all that has been read in the buffer, so that `place` can be set back.
    pub(super) keeps_all: bool,
    /// Reading on from this offset is an error, with this message.
    limit: Option<(u64, &'static str)>,
    pub(super) place: Place,
}

impl<'a> Input<'a> {
    pub fn new(name: impl Display, reader: impl Read + 'a) -> Input<'a> {
        Input {
            reader: Some(Box::new(reader)),
            ..Input::excerpt(name, 1, b"")
        }
    }

    /// The text of the argument `name`.
    pub fn argument(name: &str, text: &str) -> Input<'a> {
        Input {
            has_lines: false,
            ..Input::excerpt(name, 1, text.as_bytes())
        }
    }

    /// A part of a file that begins on `line`.
    pub(super) fn excerpt(name: impl Display, line: u64, text: &[u8]) -> Input<'a> {
        Input {
            name: name.to_string(),
            has_lines: true,
            reader: None,
            watcher: None,
            buffer: text.to_vec(),
            first: 0,
            end: text.len() as u64,
            keeps_all: false,
            limit: None,
            place: Place {
                offset: 0,
                line,
                line_is_fresh: true,
                after_cr: None,
            },
        }
    }

    pub fn watched_by(self, watcher: &'a dyn Watcher) -> Input<'a> {
        Input {
            watcher: Some(watcher),
            ..self
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many bytes have been consumed.
    pub fn offset(&self) -> u64 {
        self.place.offset
    }

    /// Splits off the next line that holds more than separators and comments.
    pub fn next_line(&mut self) -> Result<Option<Input<'static>>> {
        self.limit(MAX_CASE, "the line is longer than the limit of 32 MiB");
        if self.next_byte()?.is_none() {
            return Ok(None);
        }
        let mut len = 0;
        loop {
            let found = memchr::memchr2(b'\n', b'\r', &self.rest()[len..]);
            len = found.map_or(self.rest().len(), |more| len + more);
            if found.is_some() || !self.fill()? {
                let line = Input::excerpt(&self.name, self.place.line, &self.rest()[..len]);
                self.advance(len);
                return Ok(Some(line));
            }
        }
    }

    /// The bytes that are buffered and not yet consumed.
    #[inline]
    pub(super) fn rest(&self) -> &[u8] {
        &self.buffer[(self.place.offset - self.first) as usize..(self.end - self.first) as usize]
    }

    /// The buffered bytes from `offset` on, unless those have been dropped.
    #[inline]
    pub(super) fn since(&self, offset: u64) -> Option<&[u8]> {
        self.buffer
            .get(offset.checked_sub(self.first)? as usize..(self.end - self.first) as usize)
    }

    /// Consumes bytes that hold no line end.
    #[inline]
    pub(super) fn advance(&mut self, bytes: usize) {
        self.place.offset += bytes as u64;
    }

    /// Consumes bytes, and counts the line ends among them.
    pub(super) fn advance_over_lines(&mut self, bytes: usize) {
        let end = self.place.offset + bytes as u64;
        let left = |input: &Input<'_>| (end - input.place.offset) as usize;
        while let Some(before) = memchr::memchr2(b'\n', b'\r', &self.rest()[..left(self)]) {
            self.advance(before);
            self.end_line(1);
        }
        self.place.offset = end;
    }

    /// Consumes a line end of `len` bytes. It is false for the second half of a CRLF.
    pub(super) fn end_line(&mut self, len: usize) -> bool {
        let byte = self.rest()[0];
        let is_new = byte != b'\n' || self.place.after_cr != Some(self.place.offset);
        self.advance(len);
        self.place.after_cr = (byte == b'\r').then_some(self.place.offset);
        self.place.line += u64::from(is_new);
        self.place.line_is_fresh = true;
        is_new
    }

    /// Makes it an error to read on after `bytes` more.
    pub(super) fn limit(&mut self, bytes: usize, message: &'static str) {
        self.limit = Some((self.place.offset + bytes as u64, message));
    }

    pub(super) fn lift_limit(&mut self) {
        self.limit = None;
    }

    /// Reads more, without consuming anything. It is false at the end of the text.
    #[cold]
    pub(super) fn fill(&mut self) -> Result<bool> {
        let Some(mut reader) = self.reader.take() else {
            return Ok(false);
        };
        if let Some((_, message)) = self.limit.filter(|&(limit, _)| self.end > limit) {
            return Err(self.mistake(message).into());
        }
        if !self.keeps_all {
            self.drop_consumed();
        }
        let held = (self.end - self.first) as usize;
        self.buffer
            .resize(self.buffer.len().max(held + READ_SIZE), 0);

        self.watcher.map(Watcher::before_read).transpose()?;
        let space = &mut self.buffer[held..held + READ_SIZE];
        let mut count = read(&mut reader, space);
        if let (0, Ok(len @ 1..), 0xfe | 0xff) = (self.end, &count, space[0]) {
            // Perhaps a UTF-16 BOM. The decoder waits for three bytes, so it's not used otherwise.
            let whole = Cursor::new(space[..*len].to_vec()).chain(reader);
            reader = Box::new(DecodeReaderBytes::new(whole));
            count = read(&mut reader, space);
        }
        let count = count.with_context(|| format!("can't read {}", self.name))?;
        self.watcher
            .map(|watcher| watcher.after_read(count))
            .transpose()?;

        self.end += count as u64;
        self.reader = (count > 0).then_some(reader);
        Ok(count > 0)
    }

    /// Keeps just enough consumed bytes that the next read lands on a cache line, where the
    /// system copies much faster.
    fn drop_consumed(&mut self) {
        let extra = self
            .buffer
            .as_ptr()
            .wrapping_add(self.rest().len())
            .align_offset(CACHE_LINE);
        let keep_from = self.place.offset.saturating_sub(extra as u64);
        if keep_from > self.first {
            let kept = (keep_from - self.first) as usize..(self.end - self.first) as usize;
            self.buffer.copy_within(kept, 0);
            self.first = keep_from;
        }
    }

    pub(super) fn mistake(&self, message: impl Display) -> Mistake {
        self.mistake_on(self.place.line, message)
    }

    pub(super) fn mistake_on(&self, line: u64, message: impl Display) -> Mistake {
        Mistake::new(match self.has_lines {
            true => format!("{}:{line}: {message}", self.name),
            false => format!("{}: {message}", self.name),
        })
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
