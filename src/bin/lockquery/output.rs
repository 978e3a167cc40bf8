//! When answers are written, and what is watched between reads.

use std::cell::{Cell, RefCell, RefMut};
use std::path::Path;

use anyhow::Result;
use locktable::cli::console::Progress;
use locktable::cli::files::{self, TableFile};
use locktable::cli::text::{Input, Watcher};

/// Answers are written once there are this many bytes of them, and before every read.
const BATCH: usize = 256 * 1024;
/// A pipe that has brought this much is a long job rather than a conversation.
const LONG_PIPE: u64 = 16 << 20;

/// Shared between the reader, which flushes it, and the answerer, which fills it.
#[derive(Default)]
pub struct Output<'a> {
    /// The file whose mapping the answers may come from.
    table: Option<&'a TableFile>,
    unwritten: RefCell<Vec<u8>>,
    progress: RefCell<Progress>,
    /// How much a pipe has brought. It is `None` for other inputs.
    piped: Cell<Option<u64>>,
}

impl<'a> Output<'a> {
    pub fn new(table: Option<&'a TableFile>) -> Output<'a> {
        Output {
            table,
            ..Output::default()
        }
    }

    /// Opens the file of targets or cases, to be flushed before each of its reads.
    pub fn open(&self, path: &Path) -> Result<Input<'_>> {
        let (input, len) = files::open_text(path)?;
        match len {
            Some(_) => self.show_progress(len),
            None => self.piped.set(Some(0)),
        }
        Ok(input.watched_by(self))
    }

    pub fn show_progress(&self, total: Option<u64>) {
        self.progress.replace(Progress::new("answering", total));
    }

    pub fn table_name(&self) -> &str {
        self.table.map_or("the store", TableFile::name)
    }

    /// The text to add whole lines to.
    pub fn text(&self) -> RefMut<'_, Vec<u8>> {
        self.unwritten.borrow_mut()
    }

    pub fn flush_if_full(&self) -> Result<()> {
        let is_full = self.text().len() >= BATCH;
        if is_full { self.flush() } else { Ok(()) }
    }

    pub fn flush(&self) -> Result<()> {
        let mut text = self.text();
        if text.is_empty() {
            return Ok(());
        }
        // Answers from a table that changed under them are dropped.
        let written = self.ensure_unchanged().and_then(|()| files::print(&text));
        text.clear();
        written
    }

    fn ensure_unchanged(&self) -> Result<()> {
        self.table.map_or(Ok(()), TableFile::ensure_unchanged)
    }
}

impl Watcher for Output<'_> {
    fn before_read(&self) -> Result<()> {
        // In a conversation, the spinner shows only while an answer is being worked on.
        if self.piped.get().is_some_and(|bytes| bytes < LONG_PIPE) {
            self.progress.take();
        }
        self.flush()
    }

    fn after_read(&self, bytes: usize) -> Result<()> {
        if let Some(before) = self.piped.get() {
            if before < LONG_PIPE {
                self.show_progress(None);
            }
            self.piped.set(Some(before + bytes as u64));
        }
        self.progress.borrow().advance(bytes as u64);
        // At the end, a last target without a line end may still wait for its answer.
        self.ensure_unchanged()
    }
}
