//! What stands at a path that is to be written, and the safe way to write there.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::device::is_windows_device;
use super::identity::follow_links;
use super::replace::replace;

pub enum Outlet {
    Stdout,
    /// A pipe or a device, which must be written into.
    Stream(PathBuf),
    /// A regular file at the end of any links. It need not exist yet.
    File(PathBuf),
}

impl Outlet {
    /// Finds out what stands at `path`, and touches nothing.
    pub fn at(path: &Path) -> io::Result<Outlet> {
        if is_windows_device(path) {
            return Ok(Outlet::Stream(path.to_owned()));
        }
        match fs::metadata(path) {
            Ok(found) if !found.is_file() => return Ok(Outlet::Stream(path.to_owned())),
            // As with /dev/stdout: replacing the file would lose what the shell put there.
            Ok(_) if is_stdout(path) => return Ok(Outlet::Stdout),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let path = follow_links(path);
        if names_a_folder(&path) {
            return Err(io::Error::new(ErrorKind::IsADirectory, "it names a folder, not a file"));
        }
        Ok(Outlet::File(path))
    }

    /// `content` may be called a second time, to start afresh.
    pub fn write(&self, content: impl Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        match self {
            Outlet::Stdout => buffered(io::stdout().lock(), content),
            Outlet::Stream(path) => buffered(File::options().write(true).open(path)?, content),
            Outlet::File(path) => replace(path, |file| buffered(file, &content)),
        }
    }
}

fn is_stdout(path: &Path) -> bool {
    match (Handle::from_path(path), Handle::stdout()) {
        (Ok(file), Ok(stdout)) => file == stdout,
        _ => false,
    }
}

/// Whether the path goes on after its last name, as `tables/` and `tables/.` do. `Path` ignores
/// such an ending, so the file would be called `tables`.
fn names_a_folder(path: &Path) -> bool {
    let whole = path.as_os_str().as_encoded_bytes();
    path.file_name().is_some_and(|name| !whole.ends_with(name.as_encoded_bytes()))
}

fn buffered(
    writer: impl Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, writer);
    content(&mut writer)?;
    writer.flush()
}
