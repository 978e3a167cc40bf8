//! Telling whether two paths lead to one file, without opening a pipe or a device.

use std::path::Path;

use same_file::Handle;

use super::device::is_windows_device;

/// Whether both paths lead to the same regular file.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    regular_file(one).is_some_and(|one| Some(one) == regular_file(other))
}

/// Opening anything but a regular file could block, or take from a pipe what its writer has sent.
pub fn regular_file(path: &Path) -> Option<Handle> {
    if !is_windows_device(path) && path.is_file() { Handle::from_path(path).ok() } else { None }
}
