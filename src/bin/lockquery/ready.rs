//! Ready-made plain answers for every code of four wheels, which make answering a matter of
//! copying.

use anyhow::{Result, ensure};
use locktable::Table;
use locktable::cli::print;
use locktable::cli::text::Run;

pub const WHEELS: usize = 4;

/// A power of two above the number of codes, so that a mask stands in for a bounds check.
const SLOTS: usize = 1 << 14;
const LINE: usize = size_of::<u64>();
/// Answers are gathered this many at a time, in a buffer that stays in the cache.
const BATCH: usize = 256;
/// And looked up this many at a time, so that no load waits for a store.
const GROUP: usize = 8;

/// Two steps from a code's text to its answer's, so that both fit the first-level cache.
pub struct ReadyAnswers {
    /// For each [`slot`], the number of its line: its moves plus 1, or 0 for no route.
    numbers: [u16; SLOTS],
    /// The text of each answer, with its length in the highest byte.
    lines: [u64; SLOTS],
}

/// A slot of its own for the code that `text` begins with, without parsing it.
#[inline(always)]
fn slot(text: &[u8]) -> usize {
    /// Found by trial.
    const FACTOR: u32 = 0x694b_84b5;
    let word = u32::from_le_bytes(*text.first_chunk().expect("a code of four digits"));
    (word.wrapping_mul(FACTOR) >> 18) as usize
}

impl ReadyAnswers {
    pub fn new(table: &Table<'_>) -> Result<Box<ReadyAnswers>> {
        let mut ready = Box::new(ReadyAnswers {
            numbers: [0; _],
            lines: [0; _],
        });
        let mut text = Vec::new();
        for code in table.codes() {
            let moves = table.moves(code)?;
            let number = moves.map_or(0, |moves| moves.saturating_add(1) as usize);
            ensure!(number < SLOTS, "the table is wrong: no route is that long");

            text.clear();
            print::code(&mut text, code);
            ready.numbers[slot(&text)] = number as u16;
            if ready.lines[number] == 0 {
                text.clear();
                print::moves(&mut text, moves);
                text.push(b'\n');
                let line = text
                    .iter()
                    .rfold(0, |line, &byte| line << 8 | u64::from(byte));
                ready.lines[number] = line | (text.len() as u64) << 56;
            }
        }
        Ok(ready)
    }

    /// Answers a run of unpadded codes.
    #[inline(never)]
    pub fn answer(&self, text: &mut Vec<u8>, run: Run<'_>) {
        let codes = &run.text[..run.count * run.stride];
        match run.stride {
            // Copies for LF and CRLF, in which the bounds checks fall away.
            5 => self.copy(text, codes, 5),
            6 => self.copy(text, codes, 6),
            stride => self.copy(text, codes, stride),
        }
    }

    #[inline(always)]
    fn copy(&self, text: &mut Vec<u8>, codes: &[u8], stride: usize) {
        let mut scratch = [0; (BATCH + 1) * LINE];
        for batch in codes.chunks(BATCH * stride) {
            let mut len = 0;
            let mut put = |line: u64| {
                scratch[len % (BATCH * LINE)..][..LINE].copy_from_slice(&line.to_le_bytes());
                len += (line >> 56) as usize;
            };
            let mut groups = batch.chunks_exact(GROUP * stride);
            for group in &mut groups {
                let mut lines = [0; GROUP];
                for (at, line) in lines.iter_mut().enumerate() {
                    *line = self.line(&group[at * stride..]);
                }
                lines.into_iter().for_each(&mut put);
            }
            for code in groups.remainder().chunks_exact(stride) {
                put(self.line(code));
            }
            text.extend_from_slice(&scratch[..len]);
        }
    }

    #[inline(always)]
    fn line(&self, code: &[u8]) -> u64 {
        self.lines[usize::from(self.numbers[slot(code)]) % SLOTS]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_code_has_a_slot_of_its_own() {
        let codes = (0..10_000).map(|index| format!("{index:04}"));
        let slots: HashSet<usize> = codes.map(|code| slot(code.as_bytes())).collect();
        assert_eq!(slots.len(), 10_000);
    }
}
