//! The public library, against a plain search.

mod api;
mod batch;
mod damage;
mod fixtures;
#[path = "../support/locks.rs"]
mod locks;
#[allow(dead_code)]
#[path = "../support/reference.rs"]
mod reference;
mod search;

use locktable::{Code, Lock, Summary, Table};

use self::reference::Plain;

impl Plain {
    /// Panics unless `bytes` are a table with this lock's deadends and answers.
    fn assert_table(&self, bytes: &[u8]) {
        let table = Table::from_bytes(bytes).unwrap();
        assert_eq!(Table::len_from_header(&bytes[..Table::HEADER_LEN]), Ok(bytes.len()));
        assert_eq!(table.codes().count(), self.count() as usize);
        let batch = moves_many(&table, &Vec::from_iter(0..self.count()));
        let moves = self.solve();
        for ((code, &expected), found) in table.codes().zip(&moves).zip(batch) {
            assert_eq!(table.moves(code), Ok(expected), "{code} in {table:?}");
            assert_eq!(found, expected.map_or(-1, u32::cast_signed), "{code}");
        }
        assert_eq!(Lock::from_table(&table), self.lock());
        assert_eq!(table.verify(), Ok(()));
        self.assert_summary(&table.summary().unwrap(), &moves);
    }

    fn assert_summary(&self, summary: &Summary, moves: &[Option<u32>]) {
        let detour = |(moves, code): (&Option<u32>, u32)| Some((*moves)? - self.open_moves(code));
        let detours: Vec<Option<u32>> = moves.iter().zip(0..).map(detour).collect();
        let record = |values: &[Option<u32>], least: u32| {
            let most = *values.iter().max().unwrap();
            let codes = values.iter().zip(0..);
            let codes = codes.filter(|(value, _)| **value == most && most >= Some(least));
            (most, Vec::from_iter(codes.take(10).map(|(_, code)| self.code(code))))
        };
        assert_eq!((summary.max_moves, summary.farthest.clone()), record(moves, 0));
        assert_eq!((summary.max_detour, summary.most_detoured.clone()), record(&detours, 1));

        let mut histogram = vec![0; summary.max_moves.map_or(0, |most| most as usize + 1)];
        for &moves in moves.iter().flatten() {
            histogram[moves as usize] += 1;
        }
        assert_eq!(summary.histogram, histogram);
        assert_eq!(summary.reachable, histogram.iter().sum::<u32>());
        assert_eq!(summary.deadends + summary.reachable + summary.cut_off, self.count());
    }
}

fn code(text: &str) -> Code {
    text.parse().unwrap()
}

fn moves_many(table: &Table<'_>, indices: &[u32]) -> Vec<i32> {
    let mut moves = vec![i32::MIN; indices.len()];
    table.moves_many(indices, &mut moves).unwrap();
    moves
}
