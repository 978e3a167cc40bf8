//! Python objects that are kept as they are, since one that no row uses, or a blank, may be anything.

use std::borrow::Cow;

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::{Codes, Request, Source};
use crate::cells::{Cell, Cells, Values};
use crate::code::{self, Fault};
use crate::indices::{Indices, Layout, NO_CODE};
use crate::work::{check_signals_at, reserve};

pub struct Items<'py>(Vec<Bound<'py, PyAny>>);

impl<'py> Items<'py> {
    pub fn of(iterable: &Bound<'py, PyAny>) -> PyResult<Items<'py>> {
        let mut items = Vec::new();
        for item in iterable.try_iter()? {
            // Each item may be long in coming.
            iterable.py().check_signals()?;
            reserve(&mut items, 1)?;
            items.push(with_long_integer_as_text(item?)?);
        }
        Ok(Items(items))
    }

    pub fn into_codes(self, request: &Request) -> Codes<'py> {
        Codes::new(vec![self.0.len()], self, request)
    }

    fn map<'a, T>(
        &'a self,
        convert: impl Fn(&'a Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<Vec<T>> {
        let mut converted = Vec::new();
        reserve(&mut converted, self.0.len())?;
        for (position, item) in self.0.iter().enumerate() {
            check_signals_at(item.py(), position)?;
            converted.push(convert(item)?);
        }
        Ok(converted)
    }
}

impl<'py> Source<'py> for Items<'py> {
    fn indices(&self, wheels: usize) -> PyResult<Indices<'_>> {
        let indices = self.map(|item| match code::parse(item, wheels) {
            Ok(code) => Ok(code.index()),
            Err(Fault::Raised(error)) => Err(error),
            Err(_) => Ok(NO_CODE),
        })?;
        Ok(Indices::new(self.0.len(), Layout::Parsed(Cow::Owned(indices))))
    }

    fn cells(&self) -> PyResult<Cells<'_>> {
        Ok(Cells::new(self.0.len(), Values::Listed(self.map(cell_of)?)))
    }

    fn item(&self, _py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyAny>> {
        Ok(self.0[position].clone())
    }
}

/// An integer of more than 64 bits is no code, and as a name it means its digits.
pub fn with_long_integer_as_text(item: Bound<'_, PyAny>) -> PyResult<Bound<'_, PyAny>> {
    if item.is_instance_of::<PyString>()
        || item.is_none()
        || !matches!(code::integer(&item), Ok(None))
    {
        return Ok(item);
    }
    Ok(item.call_method0("__index__")?.str()?.into_any())
}

pub fn cell_of<'a>(item: &'a Bound<'_, PyAny>) -> PyResult<Cell<'a>> {
    if let Ok(text) = item.cast::<PyString>() {
        return Ok(text
            .to_str()
            .map_or(Cell::Other, |text| Cell::Text { bytes: text.as_bytes(), len: text.len() }));
    }
    match code::integer(item) {
        Ok(Some(number)) => Ok(Cell::Integer(number.into())),
        Err(Fault::Missing) => Ok(Cell::Missing),
        Err(Fault::Raised(error)) => Err(error),
        _ => Ok(Cell::Other),
    }
}
