//! Telling, one by one, which quotes open and close cells and which are text, as the real parser does.
//!
//! ```text
//! text     7,12", "a,b",0201␊
//! quotes   00001001000100000
//! real     00000001000100000
//! spaced   00000001000000000
//! ```
//!
//! It is slower than taking every quote for a real one, so it is used only where that has failed.

use super::quotes::{is_space, quoted_on_one_line};

/// What is known of the quotes so far, from the beginning of a row on.
pub struct RealQuotes {
    row: usize,
    delimiter: u8,
    /// A quote that is text after spaces may have a second reading.
    stops_at_spaced_text: bool,
    is_inside: bool,
    /// The offset after the last closing quote. One that stands there has been doubled.
    after_closing: usize,
}

/// The quotes of one chunk, with a bit for each byte.
#[derive(Default)]
pub struct SortedQuotes {
    pub real: u64,
    /// Those of them that open a cell after spaces.
    pub spaced: u64,
    /// Those that only the real parser can judge.
    pub doubtful: u64,
}

enum Meaning {
    Real,
    SpacedOpening,
    Text,
    Doubtful,
}

impl RealQuotes {
    pub fn new(row: usize, delimiter: u8, stops_at_spaced_text: bool) -> RealQuotes {
        RealQuotes { row, delimiter, stops_at_spaced_text, is_inside: false, after_closing: row }
    }

    /// Sorts the `quotes` of the next chunk, which begins at the offset `chunk` of the text.
    #[inline(always)]
    pub fn sort(&mut self, text: &[u8], chunk: usize, mut quotes: u64) -> SortedQuotes {
        let mut sorted = SortedQuotes::default();
        while quotes != 0 {
            let (at, bit) =
                (chunk + quotes.trailing_zeros() as usize, quotes & quotes.wrapping_neg());
            quotes ^= bit;
            match self.meaning(text, at) {
                Meaning::Text => continue,
                Meaning::Doubtful => return SortedQuotes { doubtful: bit, ..sorted },
                Meaning::SpacedOpening => sorted.spaced |= bit,
                Meaning::Real => {}
            }
            sorted.real |= bit;
            self.is_inside = !self.is_inside;
            self.after_closing = at + 1;
        }
        sorted
    }

    #[inline(always)]
    fn meaning(&self, text: &[u8], at: usize) -> Meaning {
        if self.is_inside || at == self.after_closing {
            return Meaning::Real;
        }
        let before = &text[self.row..at];
        let spaces =
            before.iter().rev().take_while(|&&byte| is_space(byte, self.delimiter)).count();
        match before[..before.len() - spaces].last() {
            None | Some(b'\n' | b'\r') if spaces > 0 => Meaning::Doubtful,
            None | Some(b'\n' | b'\r') => Meaning::Real,
            Some(&other) if other != self.delimiter => Meaning::Text,
            _ if spaces == 0 => Meaning::Real,
            _ if quoted_on_one_line(&text[at..], self.delimiter).is_some() => {
                Meaning::SpacedOpening
            }
            _ if self.stops_at_spaced_text => Meaning::Doubtful,
            _ => Meaning::Text,
        }
    }
}
