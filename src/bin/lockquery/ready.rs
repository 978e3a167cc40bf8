//! Ready-made plain answers for every code of a small lock, which make answering a matter of
//! copying.

use anyhow::Result;
use locktable::cli::print;
use locktable::cli::text::Run;
use locktable::{Code, Solver};

pub const MAX_WHEELS: usize = 4;

/// A power of two above the number of codes, so that a mask stands in for a bounds check.
const SLOTS: usize = 1 << 14;
const LINE: usize = 8;

/// For each code, its line of at most five bytes, with that length in the last byte.
pub struct ReadyAnswers(Box<[[u8; LINE]; SLOTS]>);

impl ReadyAnswers {
    pub fn new(solver: &mut Solver<'_>, wheels: usize) -> Result<ReadyAnswers> {
        let (mut lines, mut text) = (Box::new([[0; LINE]; SLOTS]), Vec::new());
        for (index, line) in (0..10_u32.pow(wheels as u32)).zip(lines.iter_mut()) {
            text.clear();
            print::moves(&mut text, solver.moves(Code::from_index(index, wheels)?)?);
            text.push(b'\n');
            anyhow::ensure!(
                text.len() < LINE,
                "the table is wrong: no route is that long"
            );
            line[..text.len()].copy_from_slice(&text);
            line[LINE - 1] = text.len() as u8;
        }
        Ok(ReadyAnswers(lines))
    }

    pub fn answer(&self, text: &mut Vec<u8>, run: Run<'_>) {
        const ROOM: usize = 4096;
        let mut scratch = [0; ROOM + LINE];
        let mut indices = run.short_indices();
        for _ in 0..run.count().div_ceil(ROOM / LINE) {
            let mut len = 0;
            for index in indices.by_ref().take(ROOM / LINE) {
                let line = &self.0[index as usize % SLOTS];
                scratch[len % ROOM..][..LINE].copy_from_slice(line);
                len += usize::from(line[LINE - 1]);
            }
            text.extend_from_slice(&scratch[..len]);
        }
    }
}
