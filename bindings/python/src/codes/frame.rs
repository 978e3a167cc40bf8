//! A table of codes, such as a DataFrame, put together from its columns.
//!
//! A table's `__array__` would blend its columns into one type, where a date, a boolean or a null
//! can become an integer.

use std::borrow::Cow;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::{Codes, Request, Source};
use crate::indices::{Indices, Layout, NO_CODE};
use crate::work::filled;

/// Columns of one length, read row by row.
pub struct Frame<'py> {
    pub columns: Vec<Box<dyn Source<'py> + 'py>>,
    pub rows: usize,
    /// A struct can be null as a whole, whatever its fields hold.
    pub first_null_row: Option<usize>,
}

impl<'py> Frame<'py> {
    /// Opens each item of `columns` as it would be opened alone.
    pub fn of(columns: &Bound<'py, PyAny>, rows: usize, request: &Request) -> PyResult<Frame<'py>> {
        let mut sources = Vec::new();
        for (number, column) in columns.try_iter()?.enumerate() {
            columns.py().check_signals()?;
            match Codes::open(&column?, &request.for_column(number))? {
                Some(codes) if codes.shape == [rows] => sources.push(codes.source),
                _ => {
                    let message = format!("column {number} does not hold one code in each row");
                    return Err(PyTypeError::new_err(message));
                }
            }
        }
        Ok(Frame { columns: sources, rows, first_null_row: None })
    }

    pub fn into_codes(self, request: &Request) -> Codes<'py> {
        Codes::new(vec![self.rows, self.columns.len()], self, request)
    }
}

impl<'py> Source<'py> for Frame<'py> {
    fn indices(&self, wheels: usize) -> PyResult<Indices<'_>> {
        let width = self.columns.len();
        let len = self.rows * width;
        let mut all = filled(NO_CODE, len)?;
        for (field, column) in self.columns.iter().enumerate() {
            let indices = column.indices(wheels)?;
            indices.iter().enumerate().for_each(|(row, index)| all[row * width + field] = index);
        }
        Ok(Indices::new(len, Layout::Parsed(Cow::Owned(all))))
    }

    fn first_gap(&self) -> Option<usize> {
        let width = self.columns.len();
        let gaps = self.columns.iter().enumerate().filter_map(|(field, column)| {
            let row = column.first_gap().into_iter().chain(self.first_null_row).min()?;
            Some(row * width + field)
        });
        gaps.min()
    }

    fn item(&self, py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyAny>> {
        let width = self.columns.len();
        self.columns[position % width].item(py, position / width)
    }
}
