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

use locktable::{Code, Lock, Table};

use self::reference::Plain;

impl Plain {
    /// Panics unless `bytes` are a table with this lock's deadends and answers.
    fn assert_table(&self, bytes: &[u8]) {
        let table = Table::from_bytes(bytes).unwrap();
        assert_eq!(table.codes().count(), self.count() as usize);
        let batch = moves_many(&table, &Vec::from_iter(0..self.count()));
        for ((code, expected), found) in table.codes().zip(self.solve()).zip(batch) {
            assert_eq!(table.moves(code), Ok(expected), "{code} in {table:?}");
            assert_eq!(found, expected.map_or(-1, u32::cast_signed), "{code}");
        }
        assert_eq!(Lock::from_table(&table), self.lock());
        assert_eq!(table.verify(), Ok(()));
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
