//! What `-o` names: standard output, a stream, or a file to replace.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use same_file::Handle;

use super::is_standard;
use super::replace::{folder_of, replace};

/// Where a table, an export or a map goes.
pub struct Destination<'a> {
    path: &'a Path,
    kind: Kind,
}

enum Kind {
    Stdout,
    /// A pipe or a device, which must be written into.
    Stream,
    /// A regular file, and what is known of the one to replace.
    File(Option<Metadata>),
}

impl<'a> Destination<'a> {
    /// Touches nothing yet, but refuses a path that is the run's `input`.
    pub fn new(path: &'a Path, input: Option<&Path>) -> Result<Destination<'a>> {
        if is_standard(path) {
            return Ok(Destination { path, kind: Kind::Stdout });
        }
        let kind = match fs::metadata(path) {
            Ok(old) if old.is_file() => {
                let output = Handle::from_path(path).ok();
                if output.is_some() && output == input.and_then(regular_input) {
                    bail!("{} is also the input; choose another name for -o", path.display());
                }
                // As with /dev/stdout: replacing the file would lose what the shell put there.
                let is_stdout = output.is_some() && output == Handle::stdout().ok();
                if is_stdout { Kind::Stdout } else { Kind::File(Some(old)) }
            }
            Ok(_) => Kind::Stream,
            Err(error) if error.kind() == ErrorKind::NotFound => Kind::File(None),
            Err(error) => return Err(error).context(format!("can't write {}", path.display())),
        };
        Ok(Destination { path, kind })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.kind, Kind::Stdout) && io::stdout().is_terminal()
    }

    /// `content` may be called a second time, to start afresh.
    pub fn write(&self, content: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let written = match &self.kind {
            Kind::Stdout => {
                return buffered(io::stdout().lock(), content)
                    .context("can't write to standard output");
            }
            Kind::Stream => {
                File::options().write(true).open(self.path).and_then(|file| buffered(file, content))
            }
            Kind::File(old) => {
                replace(&follow_links(self.path), old.as_ref(), |file| buffered(file, &content))
            }
        };
        written.with_context(|| format!("can't write {}", self.path.display()))
    }
}

/// Opening anything but a regular file could block.
fn regular_input(path: &Path) -> Option<Handle> {
    if is_standard(path) {
        Handle::stdin().ok()
    } else {
        path.is_file().then(|| Handle::from_path(path).ok())?
    }
}

fn buffered(
    sink: impl Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, sink);
    content(&mut writer)?;
    writer.flush()
}

/// Where symbolic links lead, even if nothing is there yet. `Destination::new` has refused a loop.
fn follow_links(path: &Path) -> PathBuf {
    let links = std::iter::successors(Some(path.to_owned()), |link| {
        fs::read_link(link).ok().map(|target| folder_of(link).join(target))
    });
    links.take(256).last().unwrap_or_default()
}
