//! Parsing the blocks of a long file ahead of its reader, on any thread: guess, and then confirm.
//!
//! The file is cut into blocks at the first likely record after each of some fixed offsets. A
//! [`Scout`] guesses that a record does begin at a block's cut, and that the parser will be in the
//! state that it was in at an earlier cut. Later the [`Reader`] comes to that block, and knows:
//!
//! ```text
//!                       cut                         cut
//! ...0202\n2,west,0009\n | 3,lab,0101\n4,"two lines\n | of text",0001\n5,hq,0...
//!                        '---- confirmed ---'
//!                                     '------- parsed again by the reader -----
//! ```
//!
//! If it stands at the cut and is in that state, the scout has done just what it would have done. It
//! gives the block's errors their true lines, and skips the block. If not, it parses the block itself.
//! A scout also gives up on any block that has a note. So no guess is ever trusted.

use std::iter;
use std::sync::{Arc, Mutex};

use super::batch::{Items, Text};
use super::boundary::Boundary;
use super::limits::KIB;
use super::reader::{Parser, Reader};
use super::report::{Notes, Place};
use super::rules::Rules;
use super::text::{Buffer, Context, Cursor, Parsed, SharedFile, Stop};
use crate::cli::mutex::hold;

/// A cut is nearly always found within this many bytes, so no more are read for it at first.
const NEAR: usize = 4 * KIB;
/// A block with more errors is left to the reader, so that the blocks that wait take little memory.
const MOST_ERRORS: usize = 4096;
/// A guess counts its lines from here. No text has so many, so none of them can pass for a true line.
const GUESSED_LINE: u64 = 1 << 62;

/// Reads and parses any block of a file. All threads share one.
pub struct Scout<'a, P> {
    file: SharedFile,
    /// Where each guess takes its text to begin.
    place: Place,
    rules: Rules<'a>,
    boundary: Boundary,
    block_len: usize,
    /// The first of the fixed offsets. What lies before its cut is block 0.
    first_offset: u64,
    /// The reader's state at the last cut where it left nothing over.
    forecast: Mutex<Option<Arc<State<P>>>>,
}

/// All that decides what a reader makes of the text ahead.
struct State<P> {
    parser: P,
    notes: Notes,
    context: Context,
}

/// One block of the file, and what a scout has made of it. It is used again for a later block.
pub struct Block<P: Parser> {
    /// The offset where it ends. The last block runs to the end of the text.
    pub end: Option<u64>,
    pub batch: P::Batch,
    /// Holds the text from the cut on.
    buffer: Buffer,
    guess: Option<Guess<P>>,
    /// The parser of the last guess, which spares making one for the next.
    spare_parser: Option<P>,
}

/// A block that was parsed without a note.
struct Guess<P> {
    /// The offset in the file where it begins.
    start: u64,
    /// The state that it began in, and ended in too.
    state: Arc<State<P>>,
    /// How many of its bytes were consumed. The others begin a record that goes on.
    consumed: usize,
    /// How many lines end in those.
    lines: u64,
}

impl<'a, P: Parser> Scout<'a, P> {
    /// A scout for what is left of the reader's text, if its file and its form allow one.
    pub fn new(reader: &Reader<'a, P>) -> Option<Scout<'a, P>> {
        let stream = &reader.stream;
        let file = stream.shared_file().filter(|file| file.len > stream.read_len())?;
        reader.parser.fork()?;
        Some(Scout {
            file: file.clone(),
            place: Place { line: Some(GUESSED_LINE), ..stream.whole() },
            rules: reader.rules,
            boundary: reader.parser.boundary(stream.cursor().rest()),
            block_len: stream.block_len(),
            first_offset: stream.read_len(),
            forecast: Mutex::new(None),
        })
    }

    pub fn block_count(&self) -> u64 {
        // The last offset is a whole block from the end, so that its cut lies within the file.
        (self.file.len - self.first_offset) / self.block_len as u64 + 1
    }

    /// Finds the ends of the block with this `number`, and parses it if that is possible.
    pub fn read(&self, number: u64, block: &mut Block<P>) {
        block.guess = None;
        block.end = None;
        if number + 1 == self.block_count() {
            return;
        }
        // The fixed offsets on either side. The block before the first of them has only one.
        let end_offset = self.first_offset + number * self.block_len as u64;
        let len = if number == 0 { 0 } else { self.block_len };
        let offset = end_offset - len as u64;

        let buffer = &mut block.buffer;
        buffer.replace(b"");
        let end_cut = self.windows().find_map(|window| {
            self.fill(buffer, offset, len + window)?;
            self.boundary.find(&buffer.held_bytes()[len..])
        });
        block.end = Some(end_offset + end_cut.unwrap_or(0) as u64);

        if let Some(end_cut) = end_cut
            && let Some(start_cut) = self.cut(&buffer.held_bytes()[..len])
        {
            buffer.held = buffer.held.start + start_cut..buffer.held.start + len + end_cut;
            block.guess = self.guess(offset + start_cut as u64, block);
        }
    }

    /// Takes the state of a reader that has come to the end of a block, for the next guesses.
    pub fn learn_from(&self, reader: &Reader<'a, P>) {
        let mut forecast = hold(&self.forecast);
        let is_known = forecast.as_ref().is_some_and(|state| reader.is_in(state));
        if !is_known && reader.holds_nothing() {
            *forecast = reader.parser.fork().map(|parser| {
                let notes = reader.notes.clone();
                Arc::new(State { parser, notes, context: reader.stream.context() })
            });
        }
    }

    /// Reads until the buffer holds `len` bytes from `offset` on. If that fails, the reader will
    /// meet the cause too, and report it.
    fn fill(&self, buffer: &mut Buffer, offset: u64, len: usize) -> Option<()> {
        let held = buffer.held.len();
        let count = self.file.read_at(buffer.space(len - held), offset + held as u64).ok()?;
        buffer.held.end += count;
        (held + count == len).then_some(())
    }

    /// Where to cut the text that follows a fixed offset, or else none if that text is empty.
    fn cut(&self, text: &[u8]) -> Option<usize> {
        self.windows().find_map(|window| self.boundary.find(text.get(..window)?))
    }

    /// How many bytes after a fixed offset are searched for a cut, in turn. The blocks on both sides get the
    /// same one, since each tries the same lengths.
    fn windows(&self) -> impl Iterator<Item = usize> {
        let longer = |&len: &usize| (len < self.block_len).then(|| self.block_len.min(2 * len));
        iter::successors(Some(NEAR.min(self.block_len)), longer)
    }

    /// Parses the text that the block holds, which begins at the offset `start` of the file.
    fn guess(&self, start: u64, block: &mut Block<P>) -> Option<Guess<P>> {
        let state = hold(&self.forecast).clone()?;
        let spare = block.spare_parser.take().filter(|spare| spare.is_in_same_state(&state.parser));
        let mut parser = spare.or_else(|| state.parser.fork())?;
        let mut notes = state.notes.clone();

        let text = block.buffer.held_bytes();
        let mut cursor = Cursor::new(text, 0, &self.place);
        cursor.is_last = false;
        cursor.context = state.context;
        block.batch.clear();
        let outcome = parser.read(&mut cursor, &mut block.batch, &self.rules, &mut notes);

        let is_uneventful = matches!(outcome, Err(Stop::More))
            && block.batch.count() > 0
            && !block.batch.has_dropped_errors()
            && state.is(&parser, &notes, cursor.context);
        block.spare_parser = Some(parser);
        let lines = cursor.line_at(cursor.at)? - GUESSED_LINE;
        is_uneventful.then_some(Guess { start, state, consumed: cursor.at, lines })
    }
}

impl<P: Parser> State<P> {
    fn is(&self, parser: &P, notes: &Notes, context: Context) -> bool {
        // Notes are only ever added, so their number tells whether they are the same.
        self.parser.is_in_same_state(parser)
            && self.notes.count() == notes.count()
            && self.context == context
    }
}

impl<P: Parser> Block<P> {
    /// The text of the batch, if a scout has parsed one. Its lines have no numbers yet.
    pub fn guessed_text(&self) -> Option<Text<'_>> {
        self.guess.as_ref().map(|_| Text(Cursor::unplaced(self.buffer.held_bytes())))
    }
}

impl<P: Parser> Default for Block<P> {
    fn default() -> Block<P> {
        let batch = P::Batch::keeping_errors(MOST_ERRORS);
        Block { end: None, batch, buffer: Buffer::default(), guess: None, spare_parser: None }
    }
}

impl<P: Parser> Reader<'_, P> {
    /// Skips the block if its guess was right, and then gives its batch with the text.
    pub fn confirm<'b>(
        &'b mut self,
        block: &'b mut Block<P>,
    ) -> Option<(&'b mut P::Batch, Text<'b>)> {
        let guess = block.guess.as_ref()?;
        let is_right = self.end.is_none()
            && self.holds_nothing()
            && self.stream.consumed() == guess.start
            && self.is_in(&guess.state);
        if !is_right {
            return None;
        }
        let first_line = self.stream.cursor().here().line?;
        block.batch.error_lines().for_each(|line| *line = *line - GUESSED_LINE + first_line);
        let text = block.buffer.held_bytes();
        let (consumed, rest) = text.split_at(guess.consumed);
        self.stream.skip(Parsed { consumed, lines: guess.lines, rest });
        Some((&mut block.batch, Text(self.stream.cursor_over(text, guess.consumed))))
    }

    /// Whether it has consumed all that it has read.
    fn holds_nothing(&self) -> bool {
        self.stream.consumed() == self.stream.read_len()
    }

    fn is_in(&self, state: &State<P>) -> bool {
        state.is(&self.parser, &self.notes, self.stream.context())
    }
}
