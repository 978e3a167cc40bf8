//! The public library, against a plain search.

mod api;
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
        for (code, expected) in table.codes().zip(self.solve()) {
            assert_eq!(table.moves(code), Ok(expected), "{code} in {table:?}");
        }
        assert_eq!(Lock::from_table(&table), self.lock());
        assert_eq!(table.verify(), Ok(()));
    }
}

fn code(text: &str) -> Code {
    text.parse().unwrap()
}
