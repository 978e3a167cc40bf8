//! A mapped file that notices when it is written to.

use std::ffi::c_int;
use std::fs::{File, Metadata};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::{io, process};

use anyhow::{Context, Result, bail};
use memmap2::Mmap;

use super::signals;
use crate::cli::console;

pub struct Mapping {
    map: Mmap,
    origin: Arc<Origin>,
    /// The last bytes, where a table has its checksum.
    ending: Option<[u8; 4]>,
}

/// A file, and how it looked when it was mapped.
struct Origin {
    name: String,
    file: File,
    seen: Metadata,
}

impl Mapping {
    /// Maps a regular file. Anything else is given back.
    pub fn new(name: &str, file: File) -> Result<Mapping, File> {
        let Some(seen) = file.metadata().ok().filter(Metadata::is_file) else {
            return Err(file);
        };
        // SAFETY: this can't be sound against a process that writes to the file. Our own writers
        // rename instead; `ensure_unchanged` and `report_lost_page` look out for the others.
        #[allow(unsafe_code)]
        let Ok(map) = (unsafe { Mmap::map(&file) }) else {
            return Err(file);
        };
        static GUARDED: Once = Once::new();
        GUARDED.call_once(|| signals::on_lost_page(report_lost_page));

        let name = name.to_owned();
        let origin = Arc::new(Origin { name, file, seen });
        mapped_files().push(Arc::clone(&origin));
        let ending = map.last_chunk().copied();
        Ok(Mapping { map, origin, ending })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.map
    }

    pub fn ensure_unchanged(&self) -> Result<()> {
        self.origin.ensure_unchanged()?;
        // This catches a writer that keeps the length and the time.
        if self.map.last_chunk() != self.ending.as_ref() {
            bail!(self.origin.changed());
        }
        Ok(())
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        mapped_files().retain(|origin| !Arc::ptr_eq(origin, &self.origin));
    }
}

impl Origin {
    fn ensure_unchanged(&self) -> Result<()> {
        let Origin { name, file, seen } = self;
        let now = file.metadata().with_context(|| format!("can't read {name}"))?;
        if now.len() != seen.len() || now.modified().ok() != seen.modified().ok() {
            bail!(self.changed());
        }
        Ok(())
    }

    fn changed(&self) -> String {
        format!(
            "{} was changed in place while in use; replace a table by renaming, as \
             `locktable build` does",
            self.name
        )
    }
}

fn mapped_files() -> MutexGuard<'static, Vec<Arc<Origin>>> {
    static FILES: Mutex<Vec<Arc<Origin>>> = Mutex::new(Vec::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the run when a thread reads what has been cut off a file, or what a disk can't deliver.
extern "C" fn report_lost_page(_signal: c_int) -> ! {
    // Lets another thread finish its answers, as half of one would read as a wrong one.
    let _stdout = io::stdout().lock();
    let files = mapped_files();
    match files.iter().try_for_each(|file| file.ensure_unchanged()) {
        Err(change) => console::error(format_args!("{change:#}")),
        Ok(()) => {
            let names: Vec<&str> = files.iter().map(|file| &*file.name).collect();
            console::error(format_args!("can't read all of {}", names.join(" or ")));
        }
    }
    process::exit(1)
}
