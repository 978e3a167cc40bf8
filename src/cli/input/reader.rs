//! What lists and cases have in common.

use super::report::{Error, Note};

/// Reads a text in batches.
pub trait Reader {
    type Batch: Default;

    /// Replaces the content of `batch` with what has come, waiting for at least one code or case.
    /// It is false at the end of the text. After an error, the text has ended.
    fn read(&mut self, batch: &mut Self::Batch) -> Result<bool, Error>;

    /// The notes that have come up since the last call.
    fn take_notes(&mut self) -> Vec<Note>;

    /// How many bytes of the text have been read into batches.
    fn consumed(&self) -> u64;
}
