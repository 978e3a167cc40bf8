//! Replacing a file in one step, so that it is either as it was or complete.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
#[cfg(unix)]
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use super::identity::folder_of;
use super::rights::Rights;

/// Keeps the process from ending while a temporary file exists.
pub struct WriteGuard {
    /// Runs a step, and ends the process only after it.
    pub run: fn(&mut dyn FnMut()),
    /// Whether the process is waiting to end, so that the step should give up.
    pub is_ending: fn() -> bool,
}

static WRITE_GUARD: OnceLock<WriteGuard> = OnceLock::new();

/// The commands set one. In Python, signals and the exit belong to the interpreter.
pub fn set_write_guard(guard: WriteGuard) {
    WRITE_GUARD.get_or_init(|| guard);
}

fn guarded<T>(step: impl FnOnce() -> T) -> T {
    let Some(guard) = WRITE_GUARD.get() else {
        return step();
    };
    let (mut step, mut outcome) = (Some(step), None);
    (guard.run)(&mut || outcome = step.take().map(|step| step()));
    outcome.expect("a guard runs its step once")
}

/// A file whose writes fail once the process is waiting to end. A long export then stops at once.
struct UntilEnding<'a>(&'a File);

impl Write for UntilEnding<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match WRITE_GUARD.get().is_some_and(|guard| (guard.is_ending)()) {
            true => Err(io::Error::other("the process is ending")),
            false => self.0.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Replaces `path` by what `write` writes, and waits until that is on the disk. The new file takes
/// the [`Rights`] of the old one. `write` may be called a second time, to start afresh.
pub(super) fn replace(
    path: &Path,
    write: impl Fn(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let old = Rights::of(path)?;
    let fill = |file: &File| {
        write(&mut UntilEnding(file))?;
        old.iter().for_each(|old| old.give_to(file));
        unless_refused(file.sync_all())
    };
    match through_unnamed_file(path, old.as_ref(), fill) {
        // An unnamed file gets its name through /proc, which a chroot may lack.
        Err(error) if is_refusal(&error) || error.kind() == ErrorKind::NotFound => {
            through_named_file(path, old.as_ref(), fill)?;
            sync_folder(folder_of(path))
        }
        replaced => replaced,
    }
}

/// Replaces `path` itself, even if it is a link, and does not wait for the disk, which would take
/// far longer than building a table. A table that a crash damages fails its checksum.
pub(super) fn replace_unsynced(path: &Path, bytes: &[u8]) -> io::Result<()> {
    through_named_file(path, None, |mut file| file.write_all(bytes))
}

/// Whether the error is what atomic-write-file meets on a file system that won't sync, in a folder
/// that can't be listed, or with a name too long to take a suffix.
fn is_refusal(error: &io::Error) -> bool {
    use ErrorKind::{InvalidFilename, InvalidInput, PermissionDenied, Unsupported};
    [InvalidFilename, InvalidInput, PermissionDenied, Unsupported].contains(&error.kind())
}

/// Only Unix can open a folder for that.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    unless_refused(File::open(folder).and_then(|folder| folder.sync_all()))
}

fn unless_refused(synced: io::Result<()>) -> io::Result<()> {
    synced.or_else(|error| if is_refusal(&error) { Ok(()) } else { Err(error) })
}

/// Where the file system allows it, the new file has no name until it is complete, so even a kill
/// leaves nothing behind.
#[cfg_attr(not(unix), expect(unused_variables))]
fn through_unnamed_file(
    path: &Path,
    old: Option<&Rights>,
    fill: impl Fn(&File) -> io::Result<()>,
) -> io::Result<()> {
    let options = &mut AtomicWriteFile::options();
    #[cfg(unix)]
    {
        use atomic_write_file::unix::OpenOptionsExt as _;
        // It would take a refused chmod for a failure, and it knows of no access list.
        options.preserve_mode(false).preserve_owner(false).mode(first_mode(old));
    }
    guarded(|| {
        let new = options.open(path)?;
        fill(&new)?;
        let identity = Handle::from_file(new.try_clone()?)?;
        new.commit().inspect_err(|_| remove_draft(path, &identity))
    })
}

/// A failed commit leaves its file beside `path`, under a name that it doesn't tell.
fn remove_draft(path: &Path, draft: &Handle) {
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten();
    for entry in entries.flatten() {
        let found = entry.path();
        let is_file = entry.file_type().is_ok_and(|it| it.is_file());
        if is_file
            && found.file_name() != path.file_name()
            && Handle::from_path(&found).is_ok_and(|found| found == *draft)
        {
            let _ = fs::remove_file(found);
        }
    }
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn through_named_file(
    path: &Path,
    old: Option<&Rights>,
    fill: impl Fn(&File) -> io::Result<()>,
) -> io::Result<()> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    options.mode(first_mode(old));
    guarded(|| {
        let (file, new) = temporary_beside(path, |name| options.open(name))?;
        fill(&file)?;
        if cfg!(windows) {
            rename_over_open_file(&new.path, path)?;
        } else {
            fs::rename(&new.path, path)?;
        }
        new.keep();
        Ok(())
    })
}

/// On Windows, `fs::rename` replaces an open file only where the file system has POSIX renames.
/// Elsewhere that file can still be moved aside, which leaves `path` missing for a moment.
fn rename_over_open_file(new: &Path, path: &Path) -> io::Result<()> {
    /// Between the two steps, another builder may put its own file there.
    const ATTEMPTS: usize = 100;

    let mut old = None;
    let mut renamed = fs::rename(new, path);
    for _ in 0..ATTEMPTS {
        let is_denied = renamed.as_ref().is_err_and(|it| it.kind() == ErrorKind::PermissionDenied);
        if !is_denied || path.is_dir() {
            break;
        }
        if let Ok(((), aside)) = temporary_beside(path, |aside| fs::rename(path, aside)) {
            old = Some(aside);
        }
        renamed = fs::rename(new, path);
    }
    if let (Err(_), Some(old)) = (&renamed, old) {
        let _ = fs::rename(&old.path, path);
        old.keep();
    }
    renamed
}

/// Has `make` put a file under a fresh name.
///
/// tempfile gives only that name. Its own paths are absolute, and so are of no use below a folder that
/// may not be searched.
fn temporary_beside<T>(
    path: &Path,
    mut make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, Temporary)> {
    let folder = folder_of(path);
    let make_in_folder = |absolute: &Path| {
        let path = folder.join(absolute.file_name().expect("tempfile has named the file"));
        Ok((make(&path)?, Temporary { path, is_kept: false }))
    };
    let mut names = tempfile::Builder::new();
    names.prefix(".locktable-").disable_cleanup(true);
    Ok(names.make_in(folder, make_in_folder)?.into_file())
}

/// A file that is deleted when this is dropped.
struct Temporary {
    path: PathBuf,
    is_kept: bool,
}

impl Temporary {
    fn keep(mut self) {
        self.is_kept = true;
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if !self.is_kept {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// With no `old` file, it is the mode of any new one, which the umask then narrows.
#[cfg(unix)]
fn first_mode(old: Option<&Rights>) -> u32 {
    old.map_or(0o666, Rights::first_mode)
}
