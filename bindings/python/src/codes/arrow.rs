//! An Arrow column of text, of integers, or of keys into either; and a table of such columns.

use std::borrow::Cow;
use std::slice;

use arrow_array::ffi::FFI_ArrowSchema;
use arrow_data::ArrayData;
use arrow_schema::DataType;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::export::{Export, unreadable};
use super::frame::Frame;
use super::{Codes, Request, Source};
use crate::cells::{Cell, Cells, Values};
use crate::indices::{Indices, Integers, Layout, NO_CODE};

/// How a schema spells a struct, which is also the type of a table's rows.
const STRUCT: &str = "+s";

struct Column {
    chunks: Vec<ArrayData>,
}

/// The codes of Arrow data, if its type is read here. Any other type is left to the data's own
/// library, unless that would pass it off as integers.
pub fn open<'py>(
    py: Python<'py>,
    export: Export,
    request: &Request,
) -> PyResult<Option<Codes<'py>>> {
    if export.schema().format() == STRUCT {
        request.allow_table()?;
        return open_table(py, export, request);
    }
    refuse_extensions(export.schema())?;
    if !is_readable(export.schema()) {
        return Ok(None);
    }
    let column = Column { chunks: export.into_chunks(py)? };
    Ok(Some(Codes::new(vec![column.len()], column, request)))
}

fn open_table<'py>(
    py: Python<'py>,
    export: Export,
    request: &Request,
) -> PyResult<Option<Codes<'py>>> {
    for field in export.schema().children() {
        refuse_extensions(field)?;
        // `__array__` would blend these with the other columns, into integers.
        if let Ok(found) = DataType::try_from(field)
            && (found == DataType::Boolean || found.is_temporal())
        {
            let name = field.name().unwrap_or_default();
            let message = format!("column {name:?} holds {found}: a code is a str or an int");
            return Err(PyTypeError::new_err(message));
        }
    }
    if !export.schema().children().all(is_readable) {
        return Ok(None);
    }
    let width = export.schema().children().count();
    let whole = Column { chunks: export.into_chunks(py)? };
    let columns = (0..width).map(|field| Box::new(whole.field(field)) as _).collect();
    let frame = Frame { columns, rows: whole.len(), first_null_row: whole.first_gap() };
    Ok(Some(frame.into_codes(request)))
}

/// An extension type gives its integers another meaning, such as months or booleans, which its
/// `__array__` may drop. Text speaks for itself.
fn refuse_extensions(schema: &FFI_ArrowSchema) -> PyResult<()> {
    let name = match schema.metadata() {
        Ok(mut keys) => keys.remove("ARROW:extension:name"),
        // An extension may describe itself in bytes that are no text.
        Err(_) => Some("unknown".into()),
    };
    let values = schema.dictionary().unwrap_or(schema);
    if let Some(name) = name
        && !DataType::try_from(values).is_ok_and(|it| it.is_string())
    {
        let message =
            format!("a column has the extension type {name:?}: a code is a str or an int");
        return Err(PyTypeError::new_err(message));
    }
    schema.children().chain(schema.dictionary()).try_for_each(refuse_extensions)
}

fn is_readable(schema: &FFI_ArrowSchema) -> bool {
    match schema.dictionary() {
        Some(values) => is_readable(values),
        None => DataType::try_from(schema).is_ok_and(|it| it.is_integer() || it.is_string()),
    }
}

impl Column {
    fn len(&self) -> usize {
        self.chunks.iter().map(ArrayData::len).sum()
    }

    /// One field of a column of structs.
    fn field(&self, field: usize) -> Column {
        let of_chunk =
            |chunk: &ArrayData| chunk.child_data()[field].slice(chunk.offset(), chunk.len());
        Column { chunks: self.chunks.iter().map(of_chunk).collect() }
    }
}

impl<'py> Source<'py> for Column {
    fn indices(&self, wheels: usize) -> PyResult<Indices<'_>> {
        let mut indices = Indices::default();
        for chunk in &self.chunks {
            indices.push(chunk.len(), layout(chunk, wheels)?);
        }
        Ok(indices)
    }

    fn cells(&self) -> PyResult<Cells<'_>> {
        Ok(cells(&self.chunks))
    }

    fn first_gap(&self) -> Option<usize> {
        let mut first = 0;
        for chunk in &self.chunks {
            if let Some(nulls) = chunk.nulls().filter(|nulls| nulls.null_count() > 0) {
                let leading = nulls.valid_slices().next().filter(|&(begin, _)| begin == 0);
                return Some(first + leading.map_or(0, |(_, end)| end));
            }
            first += chunk.len();
        }
        None
    }

    fn item(&self, py: Python<'py>, mut position: usize) -> PyResult<Bound<'py, PyAny>> {
        for chunk in &self.chunks {
            if position < chunk.len() {
                return item(py, chunk, position);
            }
            position -= chunk.len();
        }
        unreachable!("a position is within its column")
    }
}

fn layout(chunk: &ArrayData, wheels: usize) -> PyResult<Layout<'_>> {
    let buffer = |number: usize| chunk.buffers()[number].as_slice();
    Ok(match chunk.data_type() {
        DataType::Utf8 => Layout::Text { offsets: chunk.buffer(0), bytes: buffer(1), wheels },
        DataType::LargeUtf8 => {
            Layout::LargeText { offsets: chunk.buffer(0), bytes: buffer(1), wheels }
        }
        DataType::Utf8View => {
            Layout::TextViews { views: &buffer(0).as_chunks().0[chunk.offset()..], wheels }
        }
        DataType::Dictionary(key_type, _) => dictionary(chunk, key_type, wheels)?,
        integer_type => Layout::Integers(integers(chunk, integer_type)),
    })
}

fn cells(chunks: &[ArrayData]) -> Cells<'_> {
    let mut all = Cells::default();
    for chunk in chunks {
        let buffer = |number: usize| chunk.buffers()[number].as_slice();
        let values = match chunk.data_type() {
            DataType::Utf8 => Values::Text { offsets: chunk.buffer(0), bytes: buffer(1) },
            DataType::LargeUtf8 => Values::LargeText { offsets: chunk.buffer(0), bytes: buffer(1) },
            DataType::Utf8View => Values::TextViews {
                views: &buffer(0).as_chunks().0[chunk.offset()..],
                buffers: &chunk.buffers()[1..],
            },
            DataType::Dictionary(key_type, _) => Values::Dictionary {
                keys: integers(chunk, key_type),
                entries: cells(chunk.child_data()),
            },
            integer_type => Values::Integers(integers(chunk, integer_type)),
        };
        all.push(chunk.len(), values, chunk.nulls());
    }
    all
}

fn integers<'a>(chunk: &'a ArrayData, integer_type: &DataType) -> Integers<'a> {
    let width = integer_type.primitive_width().expect("every other readable type is an integer");
    let bytes = &chunk.buffers()[0][chunk.offset() * width..];
    Integers { bytes, width, is_signed: integer_type.is_signed_integer() }
}

fn dictionary<'a>(
    chunk: &'a ArrayData,
    key_type: &DataType,
    wheels: usize,
) -> PyResult<Layout<'a>> {
    let keys = integers(chunk, key_type);
    let values = &chunk.child_data()[0];
    let value_indices = Indices::new(values.len(), layout(values, wheels)?);

    // Many short chunks may share one long dictionary. Then only the rows' own values are parsed.
    if values.len() > chunk.len() {
        let mut rows = Indices::new(chunk.len(), Layout::Integers(keys)).to_vec()?;
        for row in &mut rows {
            let key = *row as usize;
            let has_value = key < values.len() && values.is_valid(key);
            *row = if has_value { value_indices.get(key) } else { NO_CODE };
        }
        return Ok(Layout::Parsed(Cow::Owned(rows)));
    }

    let mut entries = value_indices.to_vec()?;
    if let Some(nulls) = values.nulls() {
        for (entry, is_valid) in entries.iter_mut().zip(nulls) {
            if !is_valid {
                *entry = NO_CODE;
            }
        }
    }
    Ok(Layout::Dictionary { keys, entries: Cow::Owned(entries) })
}

/// One value as a Python object. It is `None` for a null, and for a key that has no value.
fn item<'py>(py: Python<'py>, chunk: &ArrayData, position: usize) -> PyResult<Bound<'py, PyAny>> {
    match cells(slice::from_ref(chunk)).get(position) {
        // A producer's text need not be UTF-8.
        Cell::Text { bytes, len } => String::from_utf8_lossy(&bytes[..len]).into_bound_py_any(py),
        Cell::Integer(number) => number.into_bound_py_any(py),
        Cell::Missing => Ok(py.None().into_bound(py)),
        _ => Err(unreadable("a text lies outside its buffer")),
    }
}
