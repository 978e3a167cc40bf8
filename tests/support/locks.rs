//! Plain locks as the crate has them.

use locktable::{Code, Lock};

use crate::reference::Plain;

impl Plain {
    pub fn code(&self, index: u32) -> Code {
        Code::from_index(index, self.wheels).unwrap()
    }

    pub fn lock(&self) -> Lock {
        let mut lock = Lock::new(self.code(self.start));
        for &index in &self.deadends {
            lock.add_deadend(self.code(index)).unwrap();
        }
        lock
    }
}
