//! A table together with its bytes.

use core::fmt;

use super::format::Header;
use super::{Table, TableError};

/// A table that owns its bytes, so that a function can return it and a struct can keep it.
///
/// The bytes can be a `Vec<u8>`, an `Arc<[u8]>`, an array or a memory map. They are checked once.
///
/// # Example
///
/// ```
/// use locktable::OwnedTable;
///
/// fn load(path: &str) -> Result<OwnedTable<Vec<u8>>, Box<dyn std::error::Error>> {
///     Ok(OwnedTable::new(std::fs::read(path)?)?)
/// }
///
/// let owned = load("tests/fixtures/v1/example.lkt")?;
/// assert_eq!(owned.table().moves("0202".parse()?)?, Some(6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct OwnedTable<B> {
    header: Header,
    bytes: B,
}

impl<B: AsRef<[u8]>> OwnedTable<B> {
    /// Takes the bytes, after the checks of [`Table::from_bytes`].
    ///
    /// # Errors
    ///
    /// If the bytes are not a table, are damaged, or have a newer format version.
    pub fn new(bytes: B) -> Result<OwnedTable<B>, TableError> {
        let header = Table::from_bytes(bytes.as_ref())?.header;
        Ok(OwnedTable { header, bytes })
    }

    /// The table, in constant time.
    #[inline]
    pub fn table(&self) -> Table<'_> {
        Table::trusted(self.header, self.bytes.as_ref())
    }

    /// Gives up the table for its bytes, without copying them. [`Table::as_bytes`] borrows them.
    ///
    /// # Example
    ///
    /// ```
    /// let bytes = std::fs::read("tests/fixtures/v1/example.lkt")?;
    /// let owned = locktable::OwnedTable::new(bytes.clone())?;
    /// assert_eq!(owned.into_bytes(), bytes);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn into_bytes(self) -> B {
        self.bytes
    }
}

#[cfg(feature = "build")]
impl OwnedTable<Vec<u8>> {
    /// Takes bytes that were just built with this header.
    pub(crate) fn trusted(header: Header, bytes: Vec<u8>) -> OwnedTable<Vec<u8>> {
        OwnedTable { header, bytes }
    }
}

impl<B: AsRef<[u8]>> fmt::Debug for OwnedTable<B> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table().fmt(formatter)
    }
}
