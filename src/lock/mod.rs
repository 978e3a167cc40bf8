//! A lock: its wheels, its start and its deadends.

mod difference;

use std::fmt;

use bitvec::prelude::{BitVec, Lsb0};

pub use self::difference::Difference;
use crate::code::{Code, CodeError, code_count};
use crate::table::Table;
use crate::table::word::{load, ones};

/// A start, which sets the number of wheels, and a set of deadends.
///
/// The order of the deadends and repeats among them don't matter. A lock takes one bit for each of
/// its codes: 1,250 bytes for four wheels, 12.5 MB for eight.
///
/// # Example
///
/// ```
/// use locktable::{Lock, Table};
///
/// let mut lock = Lock::new("500".parse()?);
/// lock.add_deadend("501".parse()?)?;
///
/// let bytes = lock.build_table();
/// assert_eq!(Table::from_bytes(&bytes)?.moves("502".parse()?)?, Some(4));
/// # Ok::<(), locktable::TableError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Lock {
    start: Code,
    deadends: BitVec<u8, Lsb0>,
    deadend_count: u32,
}

/// A deadend given to [`Lock::with_deadends`] is not a code of four wheels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad deadend {text:?}: {reason}")]
#[non_exhaustive]
pub struct DeadendError {
    /// The deadend as it was given, cut to 40 characters.
    pub text: String,
    /// What is wrong with it.
    pub reason: CodeError,
}

impl Lock {
    /// A lock with no deadends yet, and as many wheels as `start` has.
    pub fn new(start: Code) -> Lock {
        let codes = code_count(start.wheels()) as usize;
        // Zeroed pages cost nothing until they are touched, which `BitVec::repeat` would do.
        let mut deadends = BitVec::from_vec(vec![0; codes.div_ceil(8)]);
        deadends.truncate(codes);
        Lock { start, deadends, deadend_count: 0 }
    }

    /// The usual lock, of four wheels that start at `0000`, with these deadends.
    ///
    /// # Errors
    ///
    /// If a deadend is not exactly four digits.
    pub fn with_deadends(
        deadends: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Lock, DeadendError> {
        let mut lock = Lock::new(Code::at(0, 4));
        for text in deadends {
            let text = text.as_ref();
            text.parse()
                .and_then(|code| lock.add_deadend(code))
                .map_err(|reason| DeadendError { text: text.chars().take(40).collect(), reason })?;
        }
        Ok(lock)
    }

    /// The lock that `table` was built for.
    pub fn from_table(table: &Table<'_>) -> Lock {
        let mut lock = Lock::new(table.start());
        table.deadend_indices().for_each(|index| lock.jam(index));
        lock
    }

    /// Makes `code` a deadend.
    ///
    /// # Errors
    ///
    /// If `code` has another number of wheels.
    #[inline]
    pub fn add_deadend(&mut self, code: Code) -> Result<(), CodeError> {
        self.jam(code.expect_wheels(self.wheels())?.index());
        Ok(())
    }

    /// Makes `code` an ordinary code again. It need not have been a deadend.
    ///
    /// # Errors
    ///
    /// If `code` has another number of wheels.
    ///
    /// # Example
    ///
    /// ```
    /// let mut lock = locktable::Lock::with_deadends(["0201", "0101"])?;
    /// lock.remove_deadend("0201".parse()?)?;
    /// assert_eq!(lock, locktable::Lock::with_deadends(["0101"])?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn remove_deadend(&mut self, code: Code) -> Result<(), CodeError> {
        let index = code.expect_wheels(self.wheels())?.index();
        self.deadend_count -= u32::from(self.deadends.replace(index as usize, false));
        Ok(())
    }

    /// Whether `code` jams the lock.
    ///
    /// # Errors
    ///
    /// If `code` has another number of wheels.
    ///
    /// # Example
    ///
    /// ```
    /// let lock = locktable::Lock::with_deadends(["0201"])?;
    /// assert!(lock.is_deadend("0201".parse()?)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn is_deadend(&self, code: Code) -> Result<bool, CodeError> {
        Ok(self.jams_on(code.expect_wheels(self.wheels())?))
    }

    /// Moves the start, and keeps the deadends.
    ///
    /// # Errors
    ///
    /// If `start` has another number of wheels.
    pub fn set_start(&mut self, start: Code) -> Result<(), CodeError> {
        self.start = start.expect_wheels(self.wheels())?;
        Ok(())
    }

    /// The number of wheels.
    #[inline]
    pub fn wheels(&self) -> usize {
        self.start.wheels()
    }

    /// The code that moves are counted from.
    pub fn start(&self) -> Code {
        self.start
    }

    /// The number of distinct deadends.
    pub fn deadend_count(&self) -> u32 {
        self.deadend_count
    }

    /// The deadends, in order.
    pub fn deadends(&self) -> impl Iterator<Item = Code> {
        self.deadend_indices().map(|index| Code::at(index, self.wheels()))
    }

    #[inline]
    fn deadend_indices(&self) -> impl Iterator<Item = u32> {
        let words = (0..self.deadends.len()).step_by(64);
        words.flat_map(|first| {
            ones(load(self.deadend_bytes(), first / 8)).map(move |bit| first as u32 + bit)
        })
    }

    #[inline]
    pub(crate) fn jams_on(&self, code: Code) -> bool {
        self.deadends[code.index() as usize]
    }

    /// A bit for each code, set for a deadend, the lowest bit of each byte first.
    pub(crate) fn deadend_bytes(&self) -> &[u8] {
        self.deadends.as_raw_slice()
    }

    #[inline]
    fn jam(&mut self, index: u32) {
        let byte = &mut self.deadends.as_raw_mut_slice()[index as usize / 8];
        self.deadend_count += u32::from(!*byte >> (index % 8) & 1);
        *byte |= 1 << (index % 8);
    }
}

impl fmt::Debug for Lock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Lock")
            .field("start", &self.start)
            .field("deadends", &self.deadend_count)
            .finish_non_exhaustive()
    }
}
