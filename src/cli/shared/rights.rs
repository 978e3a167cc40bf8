//! Passing a file's owner, mode and access list on to the file that replaces it.
//!
//! The user or the file system may refuse any step. So the new file begins with rights for its owner alone,
//! and no step gives anyone more than the old file did.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

#[cfg(unix)]
use super::access_list::AccessList;

pub(super) struct Rights {
    metadata: Metadata,
    #[cfg(unix)]
    access_list: Option<AccessList>,
}

impl Rights {
    /// Those of the file at `path`, if there is one.
    pub(super) fn of(path: &Path) -> io::Result<Option<Rights>> {
        match fs::metadata(path) {
            Ok(metadata) => Ok(Some(Rights {
                metadata,
                #[cfg(unix)]
                access_list: AccessList::of(path)?,
            })),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    #[cfg(not(unix))]
    pub(super) fn give_to(&self, file: &File) {
        let _ = file.set_permissions(self.metadata.permissions());
    }
}

#[cfg(unix)]
impl Rights {
    /// The mode to create the new file with.
    pub(super) fn first_mode(&self) -> u32 {
        self.metadata.mode() & 0o700
    }

    pub(super) fn give_to(&self, file: &File) {
        let old = &self.metadata;
        let has_group = !may_be_unmapped("gid", old.gid()) && {
            let _ = fchown(file, None, Some(old.gid()));
            file.metadata().is_ok_and(|new| new.gid() == old.gid())
        };
        let is_given = self.give_access_to(file, has_group).is_ok();

        // The owner comes last, since whoever gives a file away may be unable to change it afterwards.
        let has_owner =
            !may_be_unmapped("uid", old.uid()) && fchown(file, Some(old.uid()), None).is_ok();
        if has_group && is_given && has_owner {
            // This adds the set-ID bits, which would lend the rights of any other owner or group.
            let _ = file.set_permissions(old.permissions());
        }
    }

    /// In another group than the old file's, a member may have been anyone, and anyone may have been a
    /// member. So the group and the others then get only what everyone had.
    fn give_access_to(&self, file: &File, has_group: bool) -> io::Result<()> {
        let mode = self.metadata.mode();
        match &self.access_list {
            // Setting a list sets the mode too.
            Some(list) if has_group => list.give_to(file),
            Some(list) => list.for_another_group().give_to(file),
            None => {
                // The folder may have given the new file a list.
                AccessList::remove_from(file)?;
                let common = mode & (mode >> 3) & 0o7;
                let narrowed = self.first_mode() | common << 3 | common;
                let mode = if has_group { mode & 0o777 } else { narrowed };
                file.set_permissions(fs::Permissions::from_mode(mode))
            }
        }
    }
}

/// Whether an `id` of this `kind` may stand for another. A user namespace shows every owner or group that it
/// does not map as one overflow ID, which may also be that of its own `nobody`.
#[cfg(unix)]
fn may_be_unmapped(kind: &str, id: u32) -> bool {
    const USUAL_OVERFLOW_ID: u32 = 65534;

    let read = |path: String| fs::read_to_string(path).ok();
    let overflow = || read(format!("/proc/sys/kernel/overflow{kind}"))?.trim().parse().ok();
    // Each line of a map ends with the length of a range.
    let mapped = |map: String| {
        map.lines().filter_map(|line| line.split_whitespace().last()?.parse::<u64>().ok()).sum()
    };
    cfg!(target_os = "linux")
        && id == overflow().unwrap_or(USUAL_OVERFLOW_ID)
        && read(format!("/proc/self/{kind}_map")).map(mapped) != Some(u64::from(u32::MAX))
}
