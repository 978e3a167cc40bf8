//! A table's file: mapped for a few look-ups, or read for work on the whole.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::mapping::Mapping;
use super::{expect_not_output, input_name, is_standard};
use crate::{OwnedTable, Table};

/// In bytes. It holds any table of six wheels, and an ordinary one of seven.
const SMALL_TABLE: u64 = 4 << 20;

/// Reads a table into memory, where nothing can change it once its checksum has held.
pub fn read_table(path: &Path) -> Result<OwnedTable<Vec<u8>>> {
    let name = input_name(path);
    let bytes = match is_standard(path) {
        true => read(io::stdin()),
        false => read(open(path, &name)?),
    };
    OwnedTable::new(bytes.with_context(|| format!("can't read {name}"))?).context(name)
}

/// A table's bytes: mapped from a file where possible, and read from anything else.
pub struct TableFile {
    name: String,
    content: Content,
}

enum Content {
    Mapped(Mapping),
    InMemory(Cow<'static, [u8]>),
}

impl TableFile {
    pub fn open(path: &Path) -> Result<TableFile> {
        let name = input_name(path);
        let in_memory = |bytes: Vec<u8>| Content::InMemory(bytes.into());
        let content = match is_standard(path) {
            true => read(io::stdin()).map(in_memory),
            false => match Mapping::new(&name, open(path, &name)?) {
                Ok(mapping) => Ok(Content::Mapped(mapping)),
                Err(file) => read(file).map(in_memory),
            },
        };
        let content = content.with_context(|| format!("can't read {name}"))?;
        Ok(TableFile { name, content })
    }

    /// Opens one of many tables. A small one is read, so that it keeps no file open and no mapping.
    pub fn open_among_many(path: &Path) -> Result<TableFile> {
        let name = path.display().to_string();
        let unreadable = || format!("can't read {name}");
        let found = fs::metadata(path).with_context(unreadable)?;
        // Opening anything else could block.
        ensure!(found.is_file(), "{name} is not a regular file");
        // An empty one may be the output, which `open` tells.
        if found.len() > SMALL_TABLE || found.len() == 0 {
            return TableFile::open(path);
        }
        let bytes = fs::read(path).with_context(unreadable)?;
        Ok(TableFile { name, content: Content::InMemory(bytes.into()) })
    }

    pub fn is_mapped(&self) -> bool {
        matches!(self.content, Content::Mapped(_))
    }

    pub fn built_in(name: String, bytes: &'static [u8]) -> TableFile {
        TableFile { name, content: Content::InMemory(bytes.into()) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Checks the bytes, which reads them all.
    pub fn table(&self) -> Result<Table<'_>> {
        Table::from_bytes(self.bytes()).with_context(|| self.name.clone())
    }

    pub fn bytes(&self) -> &[u8] {
        match &self.content {
            Content::Mapped(mapping) => mapping.bytes(),
            Content::InMemory(bytes) => bytes,
        }
    }

    /// Fails if the file has been written to since it was mapped. Replacing it does no harm.
    pub fn ensure_unchanged(&self) -> Result<()> {
        match &self.content {
            Content::Mapped(mapping) => mapping.ensure_unchanged(),
            Content::InMemory(_) => Ok(()),
        }
    }
}

fn open(path: &Path, name: &str) -> Result<File> {
    let file = File::open(path).with_context(|| format!("can't read {name}"))?;
    expect_not_output(path)?;
    Ok(file)
}

/// Reads no more than the header calls for, and one byte to show that there is too much.
fn read(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.by_ref().take(Table::HEADER_LEN as u64).read_to_end(&mut bytes)?;
    // A bad header is reported when the bytes are opened as a table.
    if let Ok(len) = Table::len_from_header(&bytes) {
        let rest = (len - bytes.len()) as u64;
        reader.take(rest + 1).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
