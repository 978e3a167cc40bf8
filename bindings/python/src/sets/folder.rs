//! A folder of tables, as `locktable build --dir` writes it.

use std::fs;
use std::path::Path;

use locktable::cli::shared::{
    ClaimError, FileError, Listing, Matching, NameIndex, Others, Rebuild, SetName, Slot,
    show_tables, tables_in,
};
use pyo3::exceptions::{PyFileExistsError, PyOSError, PyValueError};
use pyo3::prelude::*;

use super::{NamedTables, names};
use crate::files::{self, os_error, show};
use crate::table::Table;
use crate::work::map_on_every_core;

/// The names and their tables, in the order of their files' names.
pub fn load(py: Python<'_>, path: &Path, matching: Matching) -> PyResult<(NameIndex, Vec<Table>)> {
    let listing = py.detach(|| tables_in(path).map(|paths| Listing::of_tables(paths, matching)));
    let listing = listing.map_err(|error| os_error(error, path))?;
    if let Some(file) = listing.nameless.first() {
        return Err(PyValueError::new_err(format!("{} has the name of no set", show(file))));
    }
    let tables = map_on_every_core(py, &listing.files, |spellings| {
        let path = &spellings[0];
        // Opening a pipe could block.
        if path.exists() && !path.is_file() {
            return Err(PyOSError::new_err(format!("{} is not a regular file", show(path))));
        }
        files::load(path).map(Table)
    })?;
    Ok((listing.names, tables))
}

/// Writes nothing unless every name will do, and the folder's other tables are settled.
pub fn save(py: Python<'_>, path: &Path, sets: &NamedTables, others: Others) -> PyResult<()> {
    let (rebuild, slots) = py.detach(|| plan(path, sets, others))?;
    fs::create_dir_all(path).map_err(|error| os_error(error, path))?;
    let writes = Vec::from_iter(slots.iter().zip(&sets.tables));
    map_on_every_core(py, &writes, |(slot, table)| {
        slot.put(table.get().bytes()).map_err(file_error)
    })?;
    if others == Others::Delete {
        py.detach(|| rebuild.delete_others(|_| ())).map_err(file_error)?;
    }
    Ok(())
}

/// A slot for each of the `sets`.
fn plan<'a>(
    path: &'a Path,
    sets: &NamedTables,
    others: Others,
) -> PyResult<(Rebuild<'a>, Vec<Slot>)> {
    let names = sets.names.names();
    let mut rebuild = Rebuild::of(path, sets.names.matching(), others).map_err(file_error)?;
    if others == Others::Delete && !names.iter().any(|name| rebuild.is_vouched_for_by(name)) {
        return Err(PyValueError::new_err(format!(
            "no set names a table in {}, as after a failed or empty query, so nothing was changed; if these sets are right, save them once with others=\"keep\", or remove the old tables yourself",
            show(path)
        )));
    }
    let claim = |name| rebuild.claim(name).map_err(|error| refusal(name, error));
    let slots = names.iter().map(claim).collect::<PyResult<_>>()?;
    if others == Others::Refuse
        && let left @ [_, ..] = &rebuild.others().map_err(file_error)?[..]
    {
        return Err(PyFileExistsError::new_err(format!(
            "{} holds tables that these sets do not name: {}; they would go on answering, so pass others=\"delete\", or else others=\"keep\"",
            show(path),
            show_tables(left)
        )));
    }
    Ok((rebuild, slots))
}

fn refusal(name: &SetName, error: ClaimError) -> PyErr {
    let reason = match &error {
        ClaimError::InDoubt(_, doubt) => format!("{error}, {}", names::explain(doubt)),
        _ => error.to_string(),
    };
    PyValueError::new_err(format!("can't save {name:?}: {reason}"))
}

fn file_error(error: FileError) -> PyErr {
    os_error(error.source, &error.path)
}
