//! The fast path through a whole list that is one stretch throughout, in a cell or in a JSON value:
//!
//! ```text
//! ["0201", "0101", "0102"]        0201,0101,0102
//!   '------''------'                '---''---'
//! ```

use super::repeats::{convert, ignoring_digits, repeated_len};
use crate::cli::input::rules::Rules;
use crate::cli::input::text::digits::{self, EIGHT};

/// What may stand before the first number, between two of them, and after the last.
struct Style {
    opening: &'static str,
    gaps: &'static [&'static str],
    closing: &'static str,
}

const JSON: Style = Style { opening: "[\"", gaps: &["\", \"", "\",\""], closing: "\"]" };
const PYTHON: Style = Style { opening: "['", gaps: &["', '"], closing: "']" };
const POSTGRES: Style = Style { opening: "{", gaps: &[","], closing: "}" };
const BARE: Style = Style { opening: "", gaps: &[", ", ",", ";", " "], closing: "" };

/// Two or more numbers of `len` digits, which stand `stride` apart and begin and end the `text`.
struct Numbers<'a> {
    text: &'a [u8],
    len: usize,
    stride: usize,
}

/// The codes of the `list`, if it is regular.
pub fn regular_list(list: &[u8], rules: &Rules<'_>) -> Option<Vec<u32>> {
    let numbers = [JSON, PYTHON, POSTGRES, BARE].iter().find_map(|style| style.numbers_in(list));
    let Numbers { text, len, stride } = numbers.filter(|numbers| numbers.len == rules.wheels)?;

    // The last codes have too few bytes after them to be loaded as eight.
    let count = text.len().saturating_sub(EIGHT) / stride;
    let mut indices = Vec::with_capacity(text.len() / stride + 1);
    convert(text, stride, len, count, &mut indices);
    indices.extend(text[count * stride..].chunks(stride).map(|code| digits::value(&code[..len])));
    Some(indices)
}

/// Whether the `array` is regular, and so is JSON.
pub fn is_regular_array(array: &[u8]) -> bool {
    JSON.numbers_in(array).is_some()
}

impl Style {
    fn numbers_in<'a>(&self, list: &'a [u8]) -> Option<Numbers<'a>> {
        let text = list.strip_prefix(self.opening.as_bytes())?;
        let text = text.strip_suffix(self.closing.as_bytes())?;
        let len = text.iter().position(|byte| !byte.is_ascii_digit()).filter(|&len| len > 0)?;
        let gap = self.gaps.iter().find(|gap| text[len..].starts_with(gap.as_bytes()))?;
        let stride = len + gap.len();
        if text.len() % stride != len {
            return None;
        }
        let compared = repeated_len(text, stride);
        let mut last_pairs = text[compared..].iter().zip(&text[compared + stride..]);
        last_pairs
            .all(|(&earlier, &later)| ignoring_digits(earlier) == ignoring_digits(later))
            .then_some(Numbers { text, len, stride })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_taken_in_each_style_until_any_one_byte_is_wrong() {
        let rules = &Rules::bare(4, false);
        for Style { opening, gaps, closing } in [JSON, PYTHON, POSTGRES, BARE] {
            for (gap, count) in gaps.iter().flat_map(|gap| [2, 3, 40].map(|count| (gap, count))) {
                let indices = Vec::from_iter((0..count).map(|at| at * 251));
                let codes = Vec::from_iter(indices.iter().map(|index| format!("{index:04}")));
                let list = format!("{opening}{}{closing}", codes.join(gap)).into_bytes();
                assert_eq!(regular_list(&list, rules), Some(indices), "{opening}{gap}");
                for at in 0..list.len() {
                    let mut spoilt = list.clone();
                    spoilt[at] = b':';
                    assert_eq!(regular_list(&spoilt, rules), None, "{opening}{gap} at {at}");
                }
            }
        }
    }
}
