//! A value as the name of a set, by the commands' rule.

use foldhash::HashMap;
use locktable::cli::shared::{ByCell, NameError, SetName, Span};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::cells::{Cell, Cells};
use crate::code::{self, Fault, NAME};
use crate::codes::{cell_of, with_long_integer_as_text};

/// Each cache of texts holds at most so many spellings, as every row may have a new one.
const MOST_SPELLINGS: usize = 1 << 18;

pub fn of_cell(cell: Cell<'_>) -> Option<SetName> {
    SetName::new(cell.text()?.as_bytes())
}

pub fn of_object(object: &Bound<'_, PyAny>) -> PyResult<Option<SetName>> {
    Ok(of_cell(cell_of(&with_long_integer_as_text(object.clone())?)?))
}

/// Fails where [`of_object`] gives `None`.
pub fn extract(object: &Bound<'_, PyAny>) -> PyResult<SetName> {
    of_object(object)?.ok_or_else(|| refusal(object, ""))
}

/// Fills `out` with what `convert` makes of the names from `first` on, or of `None` for what is no
/// name. A name is made only of a spelling that is new, which takes far longer than finding its bytes.
pub fn convert<T: Copy>(
    cells: &Cells<'_>,
    first: usize,
    out: &mut [T],
    mut convert: impl FnMut(Option<SetName>) -> T,
) {
    let mut tiny_texts: HashMap<u128, T> = HashMap::default();
    let mut texts: ByCell<T> = ByCell::default();
    let mut integers: HashMap<i128, T> = HashMap::default();
    cells.convert(
        first,
        out,
        #[inline(always)]
        |cell| {
            // No column has both kinds of text, so their bytes can share a map.
            let (bytes, len) = match cell {
                Cell::Text { bytes, len } => (bytes, len),
                Cell::Padded(characters) => (characters.as_flattened(), size_of_val(characters)),
                Cell::Integer(number) => {
                    return *integers.entry(number).or_insert_with(|| convert(of_cell(cell)));
                }
                Cell::Missing | Cell::Other => return convert(None),
            };
            if let Some(key) = tiny_key(bytes, len) {
                return tiny_texts.get(&key).copied().unwrap_or_else(|| {
                    let converted = convert(of_cell(cell));
                    if tiny_texts.len() < MOST_SPELLINGS {
                        tiny_texts.insert(key, converted);
                    }
                    converted
                });
            }
            let spelling = Span::new(0..len);
            texts.get(spelling, bytes).copied().unwrap_or_else(|| {
                let converted = convert(of_cell(cell));
                if texts.count() < MOST_SPELLINGS {
                    texts.insert(spelling, bytes, converted);
                }
                converted
            })
        },
    );
}

/// A text of up to 15 bytes as one number, with its length on top. Most names are so short, and this
/// key is cheaper to hash and compare than that of [`ByCell`].
#[inline(always)]
fn tiny_key(bytes: &[u8], len: usize) -> Option<u128> {
    let loaded = u128::from_le_bytes(*bytes.first_chunk().filter(|_| len < 16)?);
    Some(loaded & ((1 << (8 * len)) - 1) | (len as u128) << 120)
}

pub fn explain(doubt: &NameError) -> String {
    doubt.explain(|value| format!("match_names={value:?}"))
}

/// The exception for an `object` at `place` that is no name.
pub fn refusal(object: &Bound<'_, PyAny>, place: &str) -> PyErr {
    if let Ok(text) = object.cast::<PyString>() {
        let is_blank = text.to_str().is_ok_and(|text| SetName::new(text.as_bytes()).is_none());
        let reason = if is_blank { "the name is blank" } else { "it is no Unicode text" };
        return PyValueError::new_err(format!("bad name {}{place}: {reason}", code::show(object)));
    }
    code::integer(object).err().unwrap_or(Fault::OtherType).raise(object, NAME, place)
}
