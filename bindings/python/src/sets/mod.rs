//! Tables by the names of their sets. The class `Sets`, in `_sets.py`, makes a `Mapping` of them.

mod folder;
mod moves;
mod names;
mod rows;

use std::path::PathBuf;

use foldhash::HashMap;
use locktable::cli::shared::{SetName, Spellings};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::table::Table;

#[pyclass(module = "locktable._native", frozen)]
pub struct NamedTables {
    tables: Vec<(SetName, Py<Table>)>,
    /// Where each name is in `tables`.
    positions: HashMap<SetName, usize>,
}

#[pymethods]
impl NamedTables {
    #[new]
    fn new(pairs: Vec<(Bound<'_, PyAny>, Py<Table>)>) -> PyResult<NamedTables> {
        let named = pairs.into_iter().map(|(name, table)| Ok((names::extract(&name)?, table)));
        NamedTables::of(named.collect::<PyResult<_>>()?)
    }

    #[staticmethod]
    fn build(
        names: &Bound<'_, PyAny>,
        deadends: &Bound<'_, PyAny>,
        wheels: i64,
        start: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<NamedTables> {
        NamedTables::of_new(names.py(), rows::build(names, deadends, wheels, start)?)
    }

    #[staticmethod]
    fn load(py: Python<'_>, folder: PathBuf) -> PyResult<NamedTables> {
        NamedTables::of_new(py, folder::load(py, &folder)?)
    }

    fn save(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        folder::save(py, &folder, &self.tables)
    }

    fn moves<'py>(
        &self,
        names: &Bound<'py, PyAny>,
        targets: &Bound<'py, PyAny>,
        default: Option<&Table>,
    ) -> PyResult<Bound<'py, PyAny>> {
        moves::answer(self, names, targets, default)
    }

    /// The table of a name. What is no name has none either.
    fn find(&self, name: &Bound<'_, PyAny>) -> PyResult<Option<&Py<Table>>> {
        let position = names::of_object(name)?.and_then(|name| self.positions.get(&name));
        Ok(position.map(|&position| &self.tables[position].1))
    }

    fn names(&self) -> Vec<String> {
        let text = |name: &SetName| String::from_utf8_lossy(name.as_bytes()).into_owned();
        self.tables.iter().map(|(name, _)| text(name)).collect()
    }

    /// What the commands would note about the names.
    fn notes(&self) -> Vec<String> {
        let mut spellings = Spellings::default();
        self.tables.iter().for_each(|(name, _)| spellings.add(name, || ()));
        spellings.notes().map(|((), note)| note).collect()
    }

    fn __len__(&self) -> usize {
        self.tables.len()
    }
}

impl NamedTables {
    fn of(tables: Vec<(SetName, Py<Table>)>) -> PyResult<NamedTables> {
        let mut positions = HashMap::default();
        for (position, (name, table)) in tables.iter().enumerate() {
            if let Some(earlier) = positions.insert(name.clone(), position) {
                let message = format!("two tables have the name {:?}", tables[earlier].0);
                return Err(PyValueError::new_err(message));
            }
            let (first_name, first) = &tables[0];
            let [wanted, found] = [first, table].map(|table| table.get().wheels());
            if found != wanted {
                return Err(PyValueError::new_err(format!(
                    "the table of {name:?} has {found} wheels, but that of {first_name:?} has {wanted}"
                )));
            }
        }
        Ok(NamedTables { tables, positions })
    }

    fn of_new(py: Python<'_>, tables: Vec<(SetName, Table)>) -> PyResult<NamedTables> {
        let shared = tables.into_iter().map(|(name, table)| Ok((name, Py::new(py, table)?)));
        NamedTables::of(shared.collect::<PyResult<_>>()?)
    }
}
