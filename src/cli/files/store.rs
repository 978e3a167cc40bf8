//! A folder of tables, each named after its lock. `docs/format.md` defines the names.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};

use super::TableFile;
use crate::Lock;
use crate::cli::print;
use crate::cli::shared::put_table;

/// How many hexadecimal digits of the digest make a name.
const NAME_LEN: usize = 32;

#[derive(Clone, Copy)]
pub struct Store<'a> {
    folder: &'a Path,
}

impl<'a> Store<'a> {
    pub fn at(folder: &'a Path) -> Store<'a> {
        Store { folder }
    }

    pub fn create(folder: &'a Path) -> Result<Store<'a>> {
        fs::create_dir_all(folder)
            .with_context(|| format!("can't create the store {}", folder.display()))?;
        Ok(Store { folder })
    }

    /// The file with the lock's name. Nothing says yet that it is the lock's table.
    pub fn get(&self, lock: &Lock) -> Result<TableFile> {
        let path = self.path(lock);
        match fs::metadata(&path) {
            Ok(found) if found.is_file() => TableFile::open(&path),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error)
                .with_context(|| format!("can't read the store {}", self.folder.display())),
            _ => bail!("the store {} has no table for this lock", self.folder.display()),
        }
    }

    /// Builds the lock's table, and gives its path.
    pub fn put(&self, lock: &Lock) -> Result<PathBuf> {
        let path = self.path(lock);
        put_table(&path, &lock.build_table())?;
        Ok(path)
    }

    fn path(&self, lock: &Lock) -> PathBuf {
        let mut digest = Sha256::new();
        let mut lines = Vec::new();
        for code in std::iter::once(lock.start()).chain(lock.deadends()) {
            print::code(&mut lines, code);
            lines.push(b'\n');
            if lines.len() >= 1 << 16 {
                digest.update(lines.drain(..));
            }
        }
        let name = format!("{:x}", digest.chain_update(lines).finalize());
        self.folder.join(format!("{}.lkt", &name[..NAME_LEN]))
    }
}
