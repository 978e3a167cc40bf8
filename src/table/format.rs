//! The bytes of a table: header, entries, checksum. `docs/format.md` defines them.

use bincode::config::{self, Config};

use super::TableError;
use crate::code::{Code, code_count};

/// The high byte and the line ends show up a copy made in text mode.
pub(crate) const SIGNATURE: [u8; 8] = *b"\x89LKT\r\n\x1a\n";
pub(crate) const VERSION: u16 = 1;
pub(crate) const HEADER_LEN: usize = 20;
pub(crate) const CHECKSUM_LEN: usize = 4;

/// The entry of a deadend.
pub(crate) const DEADEND: u32 = 0;
/// The entry of a code with no detour. Each step above it is two more moves.
pub(crate) const DIRECT: u32 = 1;

/// The entry of a code that is cut off: every bit set.
#[inline]
pub(crate) fn cut_off(entry_bits: u8) -> u32 {
    u32::MAX >> (32 - entry_bits)
}

/// The fields in the order of their bytes.
#[derive(Clone, Copy, bincode::Encode, bincode::Decode)]
pub(crate) struct Header {
    pub signature: [u8; 8],
    pub version: u16,
    pub wheels: u8,
    pub entry_bits: u8,
    pub start: u32,
    pub deadends: u32,
}

pub(crate) fn encoding() -> impl Config {
    config::standard().with_little_endian().with_fixed_int_encoding()
}

impl Header {
    /// Reads the header that `bytes` begin with, and checks the range of each field.
    pub fn decode(bytes: &[u8]) -> Result<Header, TableError> {
        if bytes.iter().zip(&SIGNATURE).any(|(found, expected)| found != expected) {
            return Err(TableError::NotATable);
        }
        let (header, _): (Header, _) = bincode::decode_from_slice(bytes, encoding())
            .map_err(|_| TableError::NoHeader { found: bytes.len() })?;
        if header.version > VERSION {
            return Err(TableError::NewerVersion { found: header.version, supported: VERSION });
        }

        let check = |holds: bool, field, found| {
            if holds { Ok(()) } else { Err(TableError::BadHeader { field, found }) }
        };
        let Header { version, wheels, entry_bits, start, deadends, .. } = header;
        check(version == VERSION, "format version", version.into())?;
        check((1..=Code::MAX_WHEELS).contains(&wheels.into()), "number of wheels", wheels.into())?;
        check(matches!(entry_bits, 2 | 4 | 8 | 16 | 32), "entry width", entry_bits.into())?;
        check(start < code_count(wheels.into()), "start", start)?;
        check(deadends <= code_count(wheels.into()), "number of deadends", deadends)?;
        Ok(header)
    }

    /// The length of the whole table. If that does not fit a `usize`, no slice is this long.
    pub fn table_len(&self) -> usize {
        let bits = code_count(self.wheels.into()) * u32::from(self.entry_bits);
        let len = bits.div_ceil(8) + (HEADER_LEN + CHECKSUM_LEN) as u32;
        usize::try_from(len).unwrap_or(usize::MAX)
    }
}

/// CRC-32, with the processor's instructions for it.
#[cfg(feature = "build")]
pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    crc32fast::hash(bytes)
}

/// The same CRC-32 from 1 KiB of tables rather than 16, for the sake of firmware.
#[cfg(not(feature = "build"))]
pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(bytes)
}
