//! The devices of Windows, which go by names that look like those of files.

use std::path::{self, Component, Path, Prefix};

/// Whether the path is one such as `NUL` or `\\.\pipe\name`. Only the name can tell: a device has no
/// metadata, and asking for that of a pipe would use up a connection to it.
pub(super) fn is_windows_device(path: &Path) -> bool {
    if !cfg!(windows) {
        return false;
    }
    // This turns `NUL` into `\\.\NUL`, by the system's own list of such names.
    let Ok(path) = path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    let Prefix::DeviceNS(device) = prefix.kind() else { return false };
    // `\\.\C:\lock.lkt` is an ordinary file.
    path.file_name().is_none() || device.eq_ignore_ascii_case("pipe")
}

/// Whether any version of Windows keeps this file name for a device, whatever follows a dot. The system
/// is not asked, since a table must have one name on all of them.
pub(super) fn is_reserved_on_windows(name: &str) -> bool {
    let base = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    match base.strip_prefix("COM").or(base.strip_prefix("LPT")) {
        Some(port) => matches!(port.parse(), Ok('0'..='9' | '¹' | '²' | '³')),
        None => ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&base.as_str()),
    }
}
