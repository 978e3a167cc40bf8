//! Telling where a path leads, and whether two lead to one file, without opening a pipe or a device.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::device::is_windows_device;
use super::name::fold;

/// Whether both paths lead to the same regular file.
///
/// Inodes alone can't tell: exfat-fuse takes `Front` and `front` for one file, but gives each spelling an
/// inode of its own. So two such paths are compared again, as their folders list them.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let (Some(one_file), Some(other_file)) = (regular_file(one), regular_file(other)) else {
        return false;
    };
    if one_file == other_file {
        return true;
    }
    folded_name(&follow_links(one)) == folded_name(&follow_links(other))
        && regular_file(&as_listed(one))
            .is_some_and(|one_file| Some(one_file) == regular_file(&as_listed(other)))
}

/// Opening anything but a regular file could block, or take from a pipe what its writer has sent.
pub fn regular_file(path: &Path) -> Option<Handle> {
    if !is_windows_device(path) && path.is_file() { Handle::from_path(path).ok() } else { None }
}

/// Where symbolic links lead, even if nothing is there yet. `fs::metadata` has refused a loop.
pub fn follow_links(path: &Path) -> PathBuf {
    let links = std::iter::successors(Some(path.to_owned()), |link| {
        fs::read_link(link).ok().map(|target| folder_of(link).join(target))
    });
    links.take(256).last().unwrap_or_default()
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Equal for two files of a folder that some file system takes for one.
pub(super) fn folded_name(path: &Path) -> String {
    fold(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// The path of a file that exists, with each name in the spelling that its folder lists.
fn as_listed(path: &Path) -> PathBuf {
    let mut listed = PathBuf::new();
    // A path can't be made absolute below a folder that may not be searched.
    for name in &fs::canonicalize(path).unwrap_or_else(|_| follow_links(path)) {
        let spelling = other_spelling(folder_of(&listed.join(name)), name);
        listed.push(spelling.as_deref().unwrap_or(name));
    }
    listed
}

/// What the `folder` calls a file that it has, unless it lists just this `name`.
fn other_spelling(folder: &Path, name: &OsStr) -> Option<OsString> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let listed = Vec::from_iter(entries.map(|entry| entry.file_name()));
    if listed.iter().any(|listed| listed == name) {
        return None;
    }
    let folded = folded_name(name.as_ref());
    listed.into_iter().find(|listed| folded_name(listed.as_ref()) == folded)
}
