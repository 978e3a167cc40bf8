//! A file's access list, as `setfacl` sets it. Only Linux is asked for one.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use xattr::FileExt;

/// The extended attribute that holds the list.
const ATTRIBUTE: &str = "system.posix_acl_access";

/// After a version, each entry has a tag of 2 bytes, rights of 2 and an ID of 4, all little-endian.
const VERSION_LEN: usize = 4;
const ENTRY_LEN: usize = 8;
const OWNER_TAG: u8 = 0x01;
const GROUP_TAG: u8 = 0x04;
const OTHERS_TAG: u8 = 0x20;

pub(super) struct AccessList(Vec<u8>);

impl AccessList {
    pub(super) fn of(path: &Path) -> io::Result<Option<AccessList>> {
        Ok(read(|| xattr::get(path, ATTRIBUTE))?.map(AccessList))
    }

    pub(super) fn give_to(&self, file: &File) -> io::Result<()> {
        file.set_xattr(ATTRIBUTE, &self.0)
    }

    pub(super) fn remove_from(file: &File) -> io::Result<()> {
        match read(|| file.get_xattr(ATTRIBUTE))? {
            Some(_) => file.remove_xattr(ATTRIBUTE),
            None => Ok(()),
        }
    }

    /// The list in which the file's group and the others have only the rights that everyone has.
    pub(super) fn for_another_group(&self) -> AccessList {
        let mut bytes = self.0.clone();
        let (entries, _) = bytes[VERSION_LEN..].as_chunks_mut::<ENTRY_LEN>();
        let all_but_owner = entries.iter().filter(|[tag, ..]| *tag != OWNER_TAG);
        let common = all_but_owner.fold(0o7, |common, [_, _, rights, ..]| common & rights);
        for [tag, _, rights, ..] in entries {
            if matches!(*tag, GROUP_TAG | OTHERS_TAG) {
                *rights = common;
            }
        }
        AccessList(bytes)
    }
}

/// What `get` gives, where the system and the file system have such lists.
fn read(get: impl FnOnce() -> io::Result<Option<Vec<u8>>>) -> io::Result<Option<Vec<u8>>> {
    if !cfg!(target_os = "linux") {
        return Ok(None);
    }
    match get() {
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(None),
        found => found,
    }
}
