//! Reading a table's file, and replacing one in a single step.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use locktable::{Table, TableError};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

/// More bytes than a header has, and fewer than any table.
const OPENING: u64 = 24;

/// Reads no more than the header calls for, and one byte to show that there is too much.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    (&file).take(OPENING).read_to_end(&mut bytes)?;
    if let Err(TableError::TooShort { expected, found }) = Table::from_bytes(&bytes) {
        let rest = expected - found + 1;
        bytes.try_reserve_exact(rest)?;
        file.take(rest as u64).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Leaves the file at `path` either as it was or complete.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A device or a pipe must stay what it is.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes);
    }
    // So must a link.
    if let Ok(target) = fs::read_link(path) {
        // A loop of links fails here, with anything but "not found".
        if let Err(error) = fs::metadata(path)
            && error.kind() != io::ErrorKind::NotFound
        {
            return Err(error);
        }
        return replace(&path.with_file_name("").join(target), bytes);
    }
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// The exception that Python's own `open` would raise: of the right class, and with the file's name.
pub fn os_error(error: io::Error, path: &Path) -> PyErr {
    let Some(number) = error.raw_os_error() else {
        return io::Error::new(error.kind(), format!("{path:?}: {error}")).into();
    };
    let reason = error.to_string().replace(&format!(" (os error {number})"), "");
    // Windows takes the number from the last argument, which other systems ignore.
    PyOSError::new_err((number, reason, path.as_os_str().to_owned(), number))
}
