//! Recognising the objects of a data library, without importing it.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyType};

/// The class `name` of `module`. A module that was never imported has no objects to recognise.
fn class<'py>(py: Python<'py>, module: &str, name: &str) -> PyResult<Option<Bound<'py, PyType>>> {
    static MODULES: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
    let Some(module) = MODULES.import(py, "sys", "modules")?.get_item(module)? else {
        return Ok(None);
    };
    Ok(module.getattr_opt(name)?.and_then(|class| class.cast_into().ok()))
}

/// Whether `object` is of one of the `classes` of `module`.
pub fn is_any(object: &Bound<'_, PyAny>, module: &str, classes: &[&str]) -> PyResult<bool> {
    for name in classes {
        if let Some(class) = class(object.py(), module, name)?
            && object.is_instance(&class)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}
