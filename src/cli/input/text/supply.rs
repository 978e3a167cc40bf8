//! Where the bytes of a text come from.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytes;

pub enum Supply<'a> {
    /// Bytes that can only be read in order, as those of a pipe.
    InOrder(Box<dyn Read + Send + 'a>),
    Shared(SharedFile),
    /// All has been read.
    Ended,
}

impl Supply<'_> {
    /// Reads the next bytes, which have this `offset` in the text. Only at the end are there none.
    pub fn read(&mut self, space: &mut [u8], offset: u64) -> io::Result<usize> {
        match self {
            Supply::InOrder(reader) => {
                let count = uninterrupted(|| reader.read(space))?;
                // The decoder waits for three bytes, but a conversation may open with two. So it
                // gets only text that can begin with a UTF-16 BOM.
                if offset > 0 || !may_be_utf16(&space[..count]) {
                    return Ok(count);
                }
                let rest = std::mem::replace(reader, Box::new(io::empty()));
                let whole = io::Cursor::new(space[..count].to_vec()).chain(rest);
                *reader = Box::new(DecodeReaderBytes::new(whole));
                uninterrupted(|| reader.read(space))
            }
            Supply::Shared(file) => file.read_at(space, offset),
            Supply::Ended => Ok(0),
        }
    }
}

/// A regular file that several threads can read at once, each at its own offset.
#[derive(Clone)]
pub struct SharedFile {
    file: Arc<File>,
    /// Its length when it was opened.
    pub len: u64,
}

impl SharedFile {
    /// Shares the file unless its text has to be read in order: because it may be UTF-16, because
    /// someone has already read a part of it, or because its file system makes it up as it goes.
    pub fn new(mut file: &File, len: u64) -> io::Result<Option<SharedFile>> {
        if len == 0 || !matches!(file.stream_position(), Ok(0)) {
            return Ok(None);
        }
        let mut first = [0];
        uninterrupted(|| file.read(&mut first))?;
        if may_be_utf16(&first) {
            return file.rewind().map(|()| None);
        }
        // Whoever has given us the file as standard input expects it to be used up.
        file.seek(SeekFrom::End(0))?;
        Ok(Some(SharedFile { file: Arc::new(file.try_clone()?), len }))
    }

    /// Fills `space`, unless the file ends first, and gives the number of bytes.
    pub fn read_at(&self, space: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut filled = 0;
        while filled < space.len() {
            let at = offset + filled as u64;
            match uninterrupted(|| read_once_at(&self.file, &mut space[filled..], at))? {
                0 => break,
                count => filled += count,
            }
        }
        Ok(filled)
    }
}

fn may_be_utf16(opening: &[u8]) -> bool {
    matches!(opening, [0xfe | 0xff, ..])
}

fn read_once_at(file: &File, space: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, space, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, space, offset);
}

fn uninterrupted(mut read: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match read() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
