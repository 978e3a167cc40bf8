use crate::code::{Code, CodeError};

/// Why bytes are not a sound table, or why a table can't answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The bytes don't begin as every table does.
    #[error("not a lock table: it does not begin with a table's signature")]
    NotATable,
    /// The bytes end inside the header.
    #[error("the table is cut short: {found} bytes are not even a header")]
    NoHeader {
        /// The number of bytes.
        found: usize,
    },
    /// A later release wrote the table.
    #[error(
        "the table has format version {found}, newer than version {supported} that this release \
         reads; upgrade locktable"
    )]
    NewerVersion {
        /// The table's format version.
        found: u16,
        /// The newest that this release reads.
        supported: u16,
    },
    /// The header holds a value that no table has.
    #[error("the table is damaged: its header gives {found} as the {field}")]
    BadHeader {
        /// What the value stands for, in words.
        field: &'static str,
        /// The value.
        found: u32,
    },
    /// There are fewer bytes than the header calls for.
    #[error("the table is cut short or damaged: it has {found} of {expected} bytes")]
    TooShort {
        /// The length that follows from the header.
        expected: usize,
        /// The number of bytes.
        found: usize,
    },
    /// There are more bytes than the header calls for.
    #[error("the table is damaged: it goes on after the {expected} bytes that it should have")]
    TooLong {
        /// The length that follows from the header.
        expected: usize,
    },
    /// The bytes have changed since the table was built.
    #[error("the table is damaged: its checksum is {found:08x}, but should be {expected:08x}")]
    Checksum {
        /// The checksum that the table carries.
        expected: u32,
        /// The checksum of its bytes.
        found: u32,
    },
    /// An entry contradicts its neighbours, although the checksum holds.
    #[error("the table is wrong: the entry for {code} does not follow from its neighbours")]
    WrongEntry {
        /// Where the contradiction shows.
        code: Code,
    },
    /// The header and the entries disagree about the deadends, although the checksum holds.
    #[error("the table is wrong: its header counts {expected} deadends, its entries {found}")]
    WrongDeadendCount {
        /// The count in the header.
        expected: u32,
        /// The count in the entries.
        found: u32,
    },
    /// The code that was asked about has another number of wheels.
    #[error(transparent)]
    Code(#[from] CodeError),
}
