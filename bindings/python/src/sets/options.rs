//! The keyword arguments `match_names` and `others`.

use locktable::cli::shared::{Matching, Others};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub fn matching(match_names: Option<&str>) -> PyResult<Matching> {
    match match_names {
        None => Ok(Matching::Strict),
        Some("exact") => Ok(Matching::Exact),
        Some("loose") => Ok(Matching::Loose),
        Some(other) => Err(PyValueError::new_err(format!(
            "match_names must be \"exact\", \"loose\" or None, not {other:?}"
        ))),
    }
}

pub fn others(others: Option<&str>) -> PyResult<Others> {
    match others {
        None => Ok(Others::Refuse),
        Some("keep") => Ok(Others::Keep),
        Some("delete") => Ok(Others::Delete),
        Some(other) => Err(PyValueError::new_err(format!(
            "others must be \"keep\", \"delete\" or None, not {other:?}"
        ))),
    }
}
