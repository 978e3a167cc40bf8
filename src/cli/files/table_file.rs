//! A table's bytes: mapped from a file where possible, and read from anything else.

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use memmap2::Mmap;

use crate::table::Table;
use crate::table::format::{CHECKSUM_LEN, HEADER_LEN, Header};

pub struct TableFile {
    name: String,
    content: Content,
}

enum Content {
    Mapped {
        map: Mmap,
        file: File,
        seen: Metadata,
        checksum: Option<[u8; CHECKSUM_LEN]>,
    },
    InMemory(Cow<'static, [u8]>),
}

impl TableFile {
    pub fn open(path: &Path) -> Result<TableFile> {
        let name = super::input_name(path);
        let content = match super::is_standard(path) {
            true => read(io::stdin()),
            false => File::open(path).and_then(map_or_read),
        };
        let content = content.with_context(|| format!("can't read {name}"))?;
        Ok(TableFile { name, content })
    }

    pub fn built_in(name: String, bytes: &'static [u8]) -> TableFile {
        TableFile {
            name,
            content: Content::InMemory(bytes.into()),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Checks the bytes, which reads them all.
    pub fn table(&self) -> Result<Table<'_>> {
        let bytes: &[u8] = match &self.content {
            Content::Mapped { map, .. } => map,
            Content::InMemory(bytes) => bytes,
        };
        Table::from_bytes(bytes).with_context(|| self.name.clone())
    }

    /// Fails if the file has been written to since it was mapped. Replacing it does no harm.
    pub fn ensure_unchanged(&self) -> Result<()> {
        let Content::Mapped {
            map,
            file,
            seen,
            checksum,
        } = &self.content
        else {
            return Ok(());
        };
        let now = file
            .metadata()
            .with_context(|| format!("can't read {}", self.name))?;
        // The length comes first, as a read beyond it is fatal. The checksum catches a writer
        // that keeps the time.
        ensure!(
            now.len() == seen.len()
                && now.modified().ok() == seen.modified().ok()
                && map.last_chunk() == checksum.as_ref(),
            "{} was changed in place while in use; replace a table by renaming, as \
             `locktable build` does",
            self.name
        );
        Ok(())
    }
}

fn map_or_read(file: File) -> io::Result<Content> {
    let seen = file.metadata()?;
    // SAFETY: this can't be sound against a process that writes to the file. Our own writers
    // rename instead, and `ensure_unchanged` looks out for the others between batches of work.
    #[allow(unsafe_code)]
    match seen.is_file().then(|| unsafe { Mmap::map(&file) }) {
        Some(Ok(map)) => Ok(Content::Mapped {
            checksum: map.last_chunk().copied(),
            map,
            file,
            seen,
        }),
        _ => read(file),
    }
}

/// Reads no more than the header calls for, and one byte to show that there is too much.
fn read(mut reader: impl Read) -> io::Result<Content> {
    let mut bytes = Vec::new();
    reader
        .by_ref()
        .take(HEADER_LEN as u64)
        .read_to_end(&mut bytes)?;
    if let Ok(header) = Header::decode(&bytes) {
        reader
            .take((header.table_len() + 1 - HEADER_LEN) as u64)
            .read_to_end(&mut bytes)?;
    }
    Ok(Content::InMemory(bytes.into()))
}
