//! What open sets take of each thing that a process may run out of.

use std::ops::{Add, Sub};

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// In bytes. A mapped table takes none, since the system can drop its pages.
    pub memory: u64,
    /// The bytes that count against `ulimit -v`: those in memory, and those of mapped tables.
    pub addresses: u64,
    /// A mapped table keeps its file open.
    pub files: u64,
}

impl Size {
    pub fn in_memory(bytes: u64) -> Size {
        Size { memory: bytes, addresses: bytes, files: 0 }
    }

    pub fn mapped(bytes: u64) -> Size {
        Size { memory: 0, addresses: bytes, files: 1 }
    }

    pub fn fits_in(self, bound: Size) -> bool {
        self.memory <= bound.memory
            && self.addresses <= bound.addresses
            && self.files <= bound.files
    }

    pub fn max_of_each(self, other: Size) -> Size {
        self.combine(other, u64::max)
    }

    pub fn map(self, change: impl Fn(u64) -> u64) -> Size {
        self.combine(self, |own, _| change(own))
    }

    fn combine(self, other: Size, combine: impl Fn(u64, u64) -> u64) -> Size {
        Size {
            memory: combine(self.memory, other.memory),
            addresses: combine(self.addresses, other.addresses),
            files: combine(self.files, other.files),
        }
    }
}

impl Add for Size {
    type Output = Size;

    fn add(self, other: Size) -> Size {
        self.combine(other, u64::add)
    }
}

impl Sub for Size {
    type Output = Size;

    fn sub(self, other: Size) -> Size {
        self.combine(other, u64::sub)
    }
}
