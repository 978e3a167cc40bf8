//! An Arrow column of text, of integers, or of keys into either; and a table of such columns.

use std::borrow::Cow;

use arrow_array::cast::AsArray;
use arrow_array::ffi::FFI_ArrowSchema;
use arrow_array::make_array;
use arrow_data::ArrayData;
use arrow_schema::DataType;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::capsule::Export;
use super::{Codes, Request, Source};
use crate::indices::{Indices, Integers, Layout, NO_CODE};
use crate::work::reserve;

/// How a schema spells a struct, which is also the type of a table's rows.
const STRUCT: &str = "+s";

struct Column {
    chunks: Vec<ArrayData>,
}

/// Columns of one length, read row by row.
struct Columns {
    columns: Vec<Column>,
    rows: usize,
    /// A struct can be null as a whole, whatever its fields hold.
    first_null_row: Option<usize>,
}

/// The codes of `object`, if it offers Arrow data of a type that is read here. Any other type is
/// left to the object's own library, which knows what it means.
pub fn open<'py>(object: &Bound<'py, PyAny>, request: &Request) -> PyResult<Option<Codes<'py>>> {
    let Some(export) = Export::of(object)? else {
        return Ok(None);
    };
    if export.schema().format() == STRUCT {
        if !is_pyarrow_table_of_one_column(object)? {
            request.allow_table()?;
        }
        return open_table(object.py(), export, request);
    }
    if !is_readable(export.schema()) {
        return Ok(None);
    }
    let column = Column { chunks: export.into_chunks(object.py())? };
    Ok(Some(Codes::new(vec![column.len()], column, request)))
}

/// Such a table has nothing else that could pass for deadends, and programs rely on its being read.
fn is_pyarrow_table_of_one_column(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    object.getattr_opt("num_columns")?.map_or(Ok(false), |count| count.eq(1))
}

fn open_table<'py>(
    py: Python<'py>,
    export: Export,
    request: &Request,
) -> PyResult<Option<Codes<'py>>> {
    for field in export.schema().children() {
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
    let columns = (0..width).map(|field| whole.field(field)).collect();
    let rows = whole.len();
    let table = Columns { columns, rows, first_null_row: whole.first_gap() };
    Ok(Some(Codes::new(vec![rows, width], table, request)))
}

fn is_readable(schema: &FFI_ArrowSchema) -> bool {
    // An extension type gives its integers another meaning, such as months or booleans.
    let is_plain = schema.metadata().is_ok_and(|keys| !keys.contains_key("ARROW:extension:name"));
    let has_codes = match schema.dictionary() {
        Some(values) => is_readable(values),
        None => DataType::try_from(schema).is_ok_and(|it| it.is_integer() || it.is_string()),
    };
    is_plain && has_codes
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

impl<'py> Source<'py> for Columns {
    fn indices(&self, wheels: usize) -> PyResult<Indices<'_>> {
        let width = self.columns.len();
        let len = self.rows * width;
        let mut all = Vec::new();
        reserve(&mut all, len)?;
        all.resize(len, NO_CODE);
        for (field, column) in self.columns.iter().enumerate() {
            for (row, index) in column.indices(wheels)?.iter().enumerate() {
                all[row * width + field] = index;
            }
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
    if position >= chunk.len() || chunk.is_null(position) {
        return Ok(py.None().into_bound(py));
    }
    let array = || make_array(chunk.clone());
    // A producer may not have checked that its text is UTF-8.
    let text = |text: &str| String::from_utf8_lossy(text.as_bytes()).into_bound_py_any(py);
    match chunk.data_type() {
        DataType::Utf8 => text(array().as_string::<i32>().value(position)),
        DataType::LargeUtf8 => text(array().as_string::<i64>().value(position)),
        DataType::Utf8View => text(array().as_string_view().value(position)),
        DataType::Dictionary(key_type, _) => {
            let key = integers(chunk, key_type).get(position);
            item(py, &chunk.child_data()[0], key.try_into().unwrap_or(usize::MAX))
        }
        integer_type => integers(chunk, integer_type).get(position).into_bound_py_any(py),
    }
}
