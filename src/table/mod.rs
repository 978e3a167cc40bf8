//! Reading a table. Nothing here needs std or allocates.

mod batch;
mod error;
pub(crate) mod format;
mod owned;
mod proof;
mod route;
mod run;
#[cfg(feature = "build")]
mod summary;
pub(crate) mod word;

use core::fmt;

pub use self::error::TableError;
use self::format::{CHECKSUM_LEN, DEADEND, DIRECT, HEADER_LEN, Header};
pub use self::owned::OwnedTable;
pub use self::route::Route;
#[cfg(feature = "build")]
pub use self::summary::Summary;
use crate::code::{Code, CodeError, code_count};

/// The moves for every code of one lock, read in place from borrowed bytes.
///
/// The bytes can come from anywhere: `include_bytes!`, a file, a memory map, flash.
///
/// # Example
///
/// ```
/// use locktable::Table;
///
/// # let bytes = include_bytes!("../../tests/fixtures/v1/example.lkt");
/// // `bytes` hold the table for the deadends 0201, 0101, 0102, 1212 and 2002.
/// let table = Table::from_bytes(bytes)?;
/// assert_eq!(table.moves("0202".parse()?)?, Some(6));
/// assert_eq!(table.moves("0201".parse()?)?, None);
/// assert!(table.is_deadend("0201".parse()?)?);
/// # Ok::<(), locktable::TableError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Table<'a> {
    header: Header,
    start: Code,
    bytes: &'a [u8],
}

impl<'a> Table<'a> {
    /// How many of a table's first bytes [`Table::len_from_header`] needs.
    pub const HEADER_LEN: usize = HEADER_LEN;

    /// Opens a table after checking its header, length and checksum. Any alignment will do.
    ///
    /// # Errors
    ///
    /// If the bytes are not a table, are damaged, or have a newer format version.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Table<'a>, TableError> {
        let header = Header::decode(bytes)?;
        let expected = header.table_len();
        if bytes.len() < expected {
            return Err(TableError::TooShort { expected, found: bytes.len() });
        }
        if bytes.len() > expected {
            return Err(TableError::TooLong { expected });
        }
        let (content, stored) = bytes.split_at(expected - CHECKSUM_LEN);
        let (expected, found) = (load_word(stored, 0), format::checksum(content));
        if expected != found {
            return Err(TableError::Checksum { expected, found });
        }
        Ok(Table::trusted(header, bytes))
    }

    /// The length of the whole table that `bytes` begin with. Only its header is read.
    ///
    /// It tells how much to take from a stream, or from flash that holds more than the table. The
    /// header may be damaged or forged, but the length is never above 400,000,024.
    ///
    /// # Errors
    ///
    /// If the bytes don't begin with a whole header that this release can read.
    ///
    /// # Example
    ///
    /// ```
    /// use locktable::Table;
    ///
    /// # let mut flash = include_bytes!("../../tests/fixtures/v1/example.lkt").to_vec();
    /// # flash.resize(4096, 0xff);
    /// // `flash` holds a table, and then other data.
    /// let len = Table::len_from_header(&flash[..Table::HEADER_LEN])?;
    /// let table = Table::from_bytes(&flash[..len])?;
    /// assert_eq!((len, table.wheels()), (2524, 4));
    /// # Ok::<(), locktable::TableError>(())
    /// ```
    pub fn len_from_header(bytes: &[u8]) -> Result<usize, TableError> {
        Ok(Header::decode(bytes)?.table_len())
    }

    /// Opens bytes that are known to be a table with this header.
    #[inline]
    fn trusted(header: Header, bytes: &'a [u8]) -> Table<'a> {
        debug_assert_eq!(bytes.len(), header.table_len());
        let start = Code::at(header.start, header.wheels.into());
        Table { header, start, bytes }
    }

    /// The bytes that the table was opened from: the content of its `.lkt` file.
    ///
    /// # Example
    ///
    /// ```
    /// let bytes = include_bytes!("../../tests/fixtures/v1/example.lkt");
    /// assert_eq!(locktable::Table::from_bytes(bytes)?.as_bytes(), bytes);
    /// # Ok::<(), locktable::TableError>(())
    /// ```
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The entries, then the checksum, which leaves four bytes to load from any entry on.
    #[inline]
    fn body(&self) -> &'a [u8] {
        &self.bytes[HEADER_LEN..]
    }

    /// The lock's number of wheels.
    #[inline]
    pub fn wheels(&self) -> usize {
        self.start.wheels()
    }

    /// The code that moves are counted from.
    pub fn start(&self) -> Code {
        self.start
    }

    /// The fewest turns from the start to `target`, in constant time.
    ///
    /// It is `None` if `target` is a deadend or cut off. If the start is a deadend, every code is.
    ///
    /// # Errors
    ///
    /// If `target` has another number of wheels.
    #[inline]
    pub fn moves(&self, target: Code) -> Result<Option<u32>, CodeError> {
        Ok(self.moves_to(target.expect_wheels(self.wheels())?))
    }

    /// Whether `code` jams the lock.
    ///
    /// # Errors
    ///
    /// If `code` has another number of wheels.
    #[inline]
    pub fn is_deadend(&self, code: Code) -> Result<bool, CodeError> {
        Ok(self.entry(code.expect_wheels(self.wheels())?.index()) == DEADEND)
    }

    /// Whether `code` is no deadend and yet has no route.
    ///
    /// # Errors
    ///
    /// If `code` has another number of wheels.
    pub fn is_cut_off(&self, code: Code) -> Result<bool, CodeError> {
        Ok(self.moves(code)?.is_none() && !self.is_deadend(code)?)
    }

    /// The number of deadends, in constant time.
    pub fn deadend_count(&self) -> u32 {
        self.header.deadends
    }

    /// The deadends, in order.
    pub fn deadends(&self) -> impl Iterator<Item = Code> + use<'a> {
        let wheels = self.wheels();
        self.deadend_indices().map(move |index| Code::at(index, wheels))
    }

    #[inline]
    pub(crate) fn deadend_indices(&self) -> impl Iterator<Item = u32> + use<'a> {
        let table = *self;
        self.eventful_runs()
            .flat_map(move |run| table.words(run.indices()))
            .flat_map(|word| word.indices(word.equal_to(DEADEND)))
    }

    /// Every code of the lock, in order.
    pub fn codes(&self) -> impl Iterator<Item = Code> + use<> {
        let wheels = self.wheels();
        (0..code_count(wheels)).map(move |index| Code::at(index, wheels))
    }

    /// [`Table::moves`] for a code known to have the right number of wheels.
    #[inline]
    fn moves_to(&self, target: Code) -> Option<u32> {
        let half_detour = self.entry(target.index()).wrapping_sub(DIRECT);
        // Only a forged entry saturates. Wrapping would let it pass for the true one.
        let moves = u64::from(self.start.open_moves(target)) + 2 * u64::from(half_detour);
        let has_route = half_detour < format::cut_off(self.header.entry_bits) - DIRECT;
        has_route.then_some(u32::try_from(moves).unwrap_or(u32::MAX))
    }

    #[inline]
    pub(crate) fn entry(&self, index: u32) -> u32 {
        debug_assert!(index < code_count(self.wheels()));
        // Even 32 bits for each of 100 million codes can be counted in a `u32`.
        let bit = index * u32::from(self.header.entry_bits);
        let word = load_word(self.body(), (bit / 8) as usize);
        word >> (bit % 8) & format::cut_off(self.header.entry_bits)
    }
}

#[inline]
fn load_word(bytes: &[u8], at: usize) -> u32 {
    let mut word = [0; 4];
    word.copy_from_slice(&bytes[at..at + 4]);
    u32::from_le_bytes(word)
}

impl fmt::Debug for Table<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Table")
            .field("start", &self.start)
            .field("deadends", &self.deadend_count())
            .finish_non_exhaustive()
    }
}
