//! Finding a set's table in a folder, which may be rebuilt meanwhile.
//!
//! A name that has a file of just that spelling needs no listing. That is not so where the file system
//! ignores case: `Front.lkt` opens `front.lkt` there, and only the listing tells the true name.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::alike::{Matching, NameError};
use super::listing::Listing;
use super::name::SetName;
use super::nearest::nearest;

pub struct NamedFolder<'a> {
    path: &'a Path,
    matching: Matching,
    ignores_case: OnceLock<bool>,
    /// The latest listing, and when the folder had last been changed then.
    listed: Mutex<Option<(Listing, Option<SystemTime>)>>,
}

pub struct FoundTable {
    /// The name of its set, of which a row may have given another spelling.
    pub name: SetName,
    pub path: PathBuf,
}

impl<'a> NamedFolder<'a> {
    pub fn at(path: &'a Path, matching: Matching) -> NamedFolder<'a> {
        NamedFolder { path, matching, ignores_case: OnceLock::new(), listed: Mutex::default() }
    }

    /// The table of the set that a name means, unless there is none.
    pub fn find(&self, name: &SetName) -> Result<FoundTable> {
        let mut paths = name.preferred_file_names().into_iter().map(|file| self.path.join(file));
        if let Some(path) = paths.find(|path| path.exists())
            && !*self.ignores_case.get_or_init(|| path.with_extension("LKT").exists())
        {
            return Ok(FoundTable { name: name.clone(), path });
        }
        if let Some(found) = self.find_listed(name)? {
            return Ok(found);
        }
        let path = self.path.join(name.usual_file_name()?);
        let cause = fs::metadata(&path).err().unwrap_or_else(|| {
            io::Error::new(ErrorKind::NotFound, "the folder has no file of just this name")
        });
        Err(cause).with_context(|| format!("can't read {}", path.display()))
    }

    /// Whether the folder has no table of this name, or of an alike one.
    pub fn lacks(&self, name: &SetName) -> bool {
        matches!(self.find_listed(name), Ok(None))
    }

    /// The [`nearest`] name among those of its tables.
    pub fn nearest(&self, name: &SetName) -> Option<SetName> {
        nearest(name, Listing::of(self.path, Matching::Exact).names.names()).cloned()
    }

    /// The folder is listed again only after a miss, and only if it has changed.
    fn find_listed(&self, name: &SetName) -> Result<Option<FoundTable>, NameError> {
        let mut listed = self.listed.lock().unwrap_or_else(PoisonError::into_inner);
        let modified = || fs::metadata(self.path).and_then(|folder| folder.modified()).ok();
        if let Some((listing, then)) = &*listed {
            let found = find_in(listing, name);
            if matches!(found, Ok(Some(_))) || modified() == *then {
                return found;
            }
        }
        let now = modified();
        let (listing, _) = listed.insert((Listing::of(self.path, self.matching), now));
        find_in(listing, name)
    }
}

fn find_in(listing: &Listing, name: &SetName) -> Result<Option<FoundTable>, NameError> {
    Ok(listing.names.find(name)?.and_then(|position| {
        let path = listing.files[position].iter().find(|path| path.exists())?.clone();
        Some(FoundTable { name: listing.names.names()[position].clone(), path })
    }))
}
