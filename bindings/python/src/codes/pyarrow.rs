//! A column, a table or a stream of pyarrow.
//!
//! Not every pyarrow has capsules, and its `__array__` may make up values for nulls. So each
//! object is brought to the same form: columns that hand over their buffers.

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::export::{Export, unreadable};
use super::frame::Frame;
use super::{Codes, Request, arrow, library};

pub fn owns(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    let classes = ["Array", "ChunkedArray", "Table", "RecordBatch", "RecordBatchReader"];
    library::is_any(object, "pyarrow", &classes)
}

pub fn open<'py>(object: &Bound<'py, PyAny>, request: &Request) -> PyResult<Option<Codes<'py>>> {
    if library::is_any(object, "pyarrow", &["Array", "ChunkedArray"])? {
        let export = Export::of_pyarrow_column(object)?;
        return export.map_or(Ok(None), |export| arrow::open(object.py(), export, request));
    }
    request.allow_table()?;
    if library::is_any(object, "pyarrow", &["RecordBatchReader"])? {
        return open_table(&read_to_end(object)?, request).map(Some);
    }
    open_table(object, request).map(Some)
}

fn open_table<'py>(table: &Bound<'py, PyAny>, request: &Request) -> PyResult<Codes<'py>> {
    let columns = table.getattr("columns")?;
    let rows = table.getattr("num_rows")?.extract()?;
    Ok(Frame::of(&columns, rows, request)?.into_codes(request))
}

/// The batches of `reader` as one table, which checks that each has the schema that was promised.
fn read_to_end<'py>(reader: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = reader.py();
    let batches = PyList::empty(py);
    for batch in reader.try_iter()? {
        py.check_signals()?;
        match batch {
            Ok(batch) => batches.append(batch)?,
            Err(error) if error.is_instance_of::<PyException>(py) => return Err(unreadable(error)),
            // Ctrl-C or `sys.exit` is no fault of the data.
            Err(error) => return Err(error),
        }
    }
    let table_class = py.import("pyarrow")?.getattr("Table")?;
    table_class.call_method1("from_batches", (batches, reader.getattr("schema")?))
}
