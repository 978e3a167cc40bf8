//! A folder of tables, as `locktable build --dir` writes it.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use locktable::cli::shared::{FileNames, NamedFolder, SetName, UnfitName, put_table, tables_in};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::files::{self, os_error};
use crate::table::Table;
use crate::work::map_on_every_core;

/// The tables, in the order of their files' names.
pub fn load(py: Python<'_>, path: &Path) -> PyResult<Vec<(SetName, Table)>> {
    let listed = py.detach(|| list(path))?;
    map_on_every_core(py, &listed, |(name, path)| {
        // Opening a pipe could block.
        if path.exists() && !path.is_file() {
            return Err(PyOSError::new_err(format!("{path:?} is not a regular file")));
        }
        Ok((name.clone(), Table(files::load(path)?)))
    })
}

/// Each name with its file. Of several spellings, that is the one that `lockquery` takes.
fn list(path: &Path) -> PyResult<Vec<(SetName, PathBuf)>> {
    fs::read_dir(path).map_err(|error| os_error(error, path))?;
    let mut files = Vec::from_iter(tables_in(path));
    files.sort();
    let folder = NamedFolder::at(path);
    let mut seen = HashSet::default();
    let mut listed = Vec::new();
    for file in files {
        let name = SetName::of_table(&file)
            .ok_or_else(|| PyValueError::new_err(format!("{file:?} has the name of no set")))?;
        if seen.insert(name.clone()) {
            let found = folder.find(&name).unwrap_or(file);
            listed.push((name, found));
        }
    }
    Ok(listed)
}

/// Writes nothing unless every name will do.
pub fn save(py: Python<'_>, path: &Path, tables: &[(SetName, Py<Table>)]) -> PyResult<()> {
    let writes = py.detach(|| plan(path, tables))?;
    fs::create_dir_all(path).map_err(|error| os_error(error, path))?;
    map_on_every_core(py, &writes, |(path, table)| {
        put_table(path, table).map_err(|error| os_error(error, path))
    })?;
    Ok(())
}

/// Each file to write, with its content.
fn plan<'a>(path: &Path, tables: &'a [(SetName, Py<Table>)]) -> PyResult<Vec<(PathBuf, &'a [u8])>> {
    let folder = NamedFolder::at(path);
    let mut file_names = FileNames::default();
    let mut writes = Vec::new();
    for (name, table) in tables {
        let refuse =
            |reason: UnfitName| PyValueError::new_err(format!("can't save {name:?}: {reason}"));
        let table = table.get().bytes();
        file_names.claim(name, table, || format!("{name:?}")).map_err(refuse)?;
        writes.extend(
            folder.paths_to_write(name).map_err(refuse)?.into_iter().map(|path| (path, table)),
        );
    }
    Ok(writes)
}
