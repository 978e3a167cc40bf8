//! The end of the line for each code of a small lock, with its route, to be copied rather than made.

use std::ops::Range;

use super::answers::{Answer, Targets};
use super::page::Page;
use super::style::Style;

/// The most bytes of text. That holds all routes of an ordinary lock many times over, but not those of a long maze.
const MOST: usize = 4 << 20;

/// All threads share one.
pub struct RouteCache {
    text: Vec<u8>,
    /// Where the text of each index begins, and last where it all ends.
    starts: Vec<usize>,
}

impl RouteCache {
    pub fn new() -> RouteCache {
        RouteCache { text: Vec::new(), starts: vec![0] }
    }

    pub fn is_full(&self) -> bool {
        self.text.len() >= MOST
    }

    /// Adds the answer for the next index, from 0 on.
    pub fn add(&mut self, style: &Style, answer: Answer<'_>) {
        style.end(&mut self.text, answer);
        self.starts.push(self.text.len());
    }

    /// Writes the lines of the `rows` until one is not cached or the page is full, and gives their number.
    pub fn copy(
        &self,
        style: &Style,
        targets: Targets<'_>,
        rows: Range<usize>,
        page: &mut Page,
    ) -> usize {
        let mut count = 0;
        page.add(|text| {
            for (row, &index) in rows.clone().zip(&targets.batch.indices[rows]) {
                let Some(&[start, end]) =
                    self.starts.get(index as usize..).and_then(<[_]>::first_chunk)
                else {
                    break;
                };
                style.begin(text, targets.given(row), index);
                text.extend_from_slice(&self.text[start..end]);
                count += 1;
                if text.len() >= Page::FULL {
                    break;
                }
            }
        });
        count
    }
}
