//! Tables by the names of their sets. The class `Sets`, in `_sets.py`, makes a `Mapping` of them.

mod folder;
mod moves;
mod names;
mod options;
mod rows;

use std::path::PathBuf;

use locktable::cli::shared::{NameIndex, SetName};
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;

use crate::table::Table;

#[pyclass(module = "locktable._native", frozen)]
pub struct NamedTables {
    names: NameIndex,
    /// In the order of `names`.
    tables: Vec<Py<Table>>,
}

type Pairs<'py> = Vec<(Bound<'py, PyAny>, Py<Table>)>;

#[pymethods]
impl NamedTables {
    #[new]
    fn new(pairs: Pairs<'_>, match_names: Option<&str>) -> PyResult<NamedTables> {
        NamedTables::of_pairs(pairs, match_names, |index, name| {
            index.add(name).map_err(|doubt| PyValueError::new_err(names::explain(&doubt)))
        })
    }

    /// Like a stored folder, a pickle may hold names that are alike.
    #[staticmethod]
    fn unpickle(pairs: Pairs<'_>, match_names: Option<&str>) -> PyResult<NamedTables> {
        NamedTables::of_pairs(pairs, match_names, |index, name| Ok(index.add_stored(name)))
    }

    #[staticmethod]
    fn build(
        names: &Bound<'_, PyAny>,
        deadends: &Bound<'_, PyAny>,
        wheels: i64,
        start: Option<&Bound<'_, PyAny>>,
        match_names: Option<&str>,
    ) -> PyResult<NamedTables> {
        let matching = options::matching(match_names)?;
        let (index, tables) = rows::build(names, deadends, wheels, start, matching)?;
        NamedTables::of_new(names.py(), index, tables)
    }

    #[staticmethod]
    fn load(py: Python<'_>, folder: PathBuf, match_names: Option<&str>) -> PyResult<NamedTables> {
        let (index, tables) = folder::load(py, &folder, options::matching(match_names)?)?;
        NamedTables::of_new(py, index, tables)
    }

    fn save(&self, py: Python<'_>, folder: PathBuf, others: Option<&str>) -> PyResult<()> {
        folder::save(py, &folder, self, options::others(others)?)
    }

    fn moves<'py>(
        slf: &Bound<'py, Self>,
        names: &Bound<'py, PyAny>,
        targets: &Bound<'py, PyAny>,
        default: Option<&Table>,
    ) -> PyResult<Bound<'py, PyAny>> {
        moves::answer(slf, names, targets, default)
    }

    /// The table of a name. What is no name has none either, and a name in doubt raises `KeyError`.
    fn find(&self, name: &Bound<'_, PyAny>) -> PyResult<Option<&Py<Table>>> {
        let Some(name) = names::of_object(name)? else {
            return Ok(None);
        };
        let found = self.names.find(&name);
        let position = found.map_err(|doubt| PyKeyError::new_err(names::explain(&doubt)))?;
        Ok(position.map(|position| &self.tables[position]))
    }

    fn names(&self) -> Vec<String> {
        let text = |name: &SetName| String::from_utf8_lossy(name.as_bytes()).into_owned();
        self.names.names().iter().map(text).collect()
    }

    fn __len__(&self) -> usize {
        self.tables.len()
    }
}

impl NamedTables {
    fn of(index: NameIndex, tables: Vec<Py<Table>>) -> PyResult<NamedTables> {
        for (name, table) in index.names().iter().zip(&tables) {
            let [wanted, found] = [&tables[0], table].map(|table| table.get().wheels());
            if found != wanted {
                return Err(PyValueError::new_err(format!(
                    "the table of {name:?} has {found} wheels, but that of {:?} has {wanted}",
                    index.names()[0]
                )));
            }
        }
        Ok(NamedTables { names: index, tables })
    }

    fn of_new(py: Python<'_>, index: NameIndex, tables: Vec<Table>) -> PyResult<NamedTables> {
        let shared = tables.into_iter().map(|table| Py::new(py, table));
        NamedTables::of(index, shared.collect::<PyResult<_>>()?)
    }

    /// `add` gives each name its position. Names that are only alike may share one, if their tables are equal.
    fn of_pairs(
        pairs: Pairs<'_>,
        match_names: Option<&str>,
        add: impl Fn(&mut NameIndex, SetName) -> PyResult<usize>,
    ) -> PyResult<NamedTables> {
        let mut index = NameIndex::new(options::matching(match_names)?);
        let mut tables: Vec<Py<Table>> = Vec::new();
        for (name, table) in pairs {
            let name = names::extract(&name)?;
            let position = add(&mut index, name.clone())?;
            let Some(first) = tables.get(position) else {
                tables.push(table);
                continue;
            };
            let first_name = &index.names()[position];
            if *first_name == name || first.get().bytes() != table.get().bytes() {
                let message = format!("two tables have the name {first_name:?}");
                return Err(PyValueError::new_err(message));
            }
        }
        NamedTables::of(index, tables)
    }
}
