//! A mapped file that notices when it is written to.

use std::fs::File;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use memmap2::Mmap;

use super::metadata_if_regular;
use super::signals::Watch;
use crate::cli::console;

const ADVICE: &str = "replace a table by renaming, as `locktable build` does";

pub struct Mapping {
    /// It stands before `map` so as to be dropped first: the next mapping may get these addresses.
    _watch: Watch,
    map: Mmap,
    name: String,
    /// Kept open, since its name may come to stand for another file.
    file: File,
    /// The file's time when it was mapped.
    modified: Option<SystemTime>,
    /// The last bytes, where a table has its checksum.
    ending: Option<[u8; 4]>,
}

impl Mapping {
    /// Maps a regular file. Anything else is given back.
    pub fn new(name: &str, file: File) -> Result<Mapping, File> {
        let Some(seen) = metadata_if_regular(&file) else {
            return Err(file);
        };
        // SAFETY: this can't be sound against a process that writes to the file. Our own writers
        // rename instead; `ensure_unchanged` and the watch look out for the others.
        #[allow(unsafe_code)]
        let Ok(map) = (unsafe { Mmap::map(&file) }) else {
            return Err(file);
        };
        let if_page_is_lost = console::error_line(format_args!(
            "{name} was changed in place while in use, or its disk has failed; {ADVICE}"
        ));
        let watch = Watch::new(&map, if_page_is_lost);
        let modified = seen.modified().ok();
        let ending = map.last_chunk().copied();
        Ok(Mapping { _watch: watch, map, name: name.to_owned(), file, modified, ending })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.map
    }

    pub fn ensure_unchanged(&self) -> Result<()> {
        let Mapping { map, name, file, modified, ending, .. } = self;
        let now = file.metadata().with_context(|| format!("can't read {name}"))?;
        // The ending catches a writer that keeps the length and the time.
        let is_unchanged = now.len() == map.len() as u64
            && now.modified().ok() == *modified
            && map.last_chunk() == ending.as_ref();
        ensure!(is_unchanged, "{name} was changed in place while in use; {ADVICE}");
        Ok(())
    }
}
