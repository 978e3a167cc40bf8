//! Reading a table's file, and writing one by the same code as the commands.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use locktable::cli::shared::{Outlet, quote};
use locktable::{OwnedTable, Table};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::TableError;

pub fn load(path: &Path) -> PyResult<OwnedTable<Vec<u8>>> {
    let bytes = read(path).map_err(|error| os_error(error, path))?;
    OwnedTable::new(bytes).map_err(|error| TableError::new_err(format!("{}: {error}", show(path))))
}

/// Reads no more than the header calls for, and one byte to show that there is too much.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    (&file).take(Table::HEADER_LEN as u64).read_to_end(&mut bytes)?;
    // A bad header is reported when the bytes are opened as a table.
    if let Ok(len) = Table::len_from_header(&bytes) {
        let rest = len - bytes.len() + 1;
        bytes.try_reserve_exact(rest)?;
        file.take(rest as u64).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

pub fn write(py: Python<'_>, path: &Path, bytes: &[u8]) -> PyResult<()> {
    let written = py.detach(|| Outlet::at(path)?.write(|out| out.write_all(bytes)));
    written.map_err(|error| os_error(error, path))
}

/// The exception that Python's own `open` would raise: of the right class, and with the file's name.
pub fn os_error(error: io::Error, path: &Path) -> PyErr {
    let Some(number) = error.raw_os_error() else {
        return io::Error::new(error.kind(), format!("{}: {error}", show(path))).into();
    };
    let reason = error.to_string().replace(&format!(" (os error {number})"), "");
    // Windows takes the number from the last argument, which other systems ignore.
    PyOSError::new_err((number, reason, path.as_os_str().to_owned(), number))
}

/// A path as a message quotes it.
pub fn show(path: &Path) -> String {
    quote(&path.to_string_lossy())
}
