//! Turns each list in `data/` into a built-in table, through the library's own modules.

#[cfg(feature = "cli")]
#[allow(dead_code, unused_imports)]
#[path = "src"]
mod library {
    pub mod code;
    pub mod generate;
    pub mod lock;
    pub mod search;
    pub mod table;
}

// The modules name each other from the crate's root.
#[cfg(feature = "cli")]
use library::{code, lock, search, table};

fn main() {
    println!("cargo::rerun-if-changed=data");
    #[cfg(feature = "cli")]
    if let Err(error) = builtins::write() {
        println!("cargo::error={error}");
    }
}

#[cfg(feature = "cli")]
mod builtins {
    use std::error::Error;
    use std::path::{Path, PathBuf};
    use std::{env, fs, io};

    use crate::code::Code;
    use crate::lock::Lock;

    /// Writes the tables, and `builtins.rs`: an array of each one's name and bytes.
    pub fn write() -> Result<(), Box<dyn Error>> {
        let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
        let entries = fs::read_dir("data")?.map(|entry| Ok(entry?.path()));
        let mut lists = entries.collect::<io::Result<Vec<PathBuf>>>()?;
        lists.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
        lists.sort();

        let mut source = String::from("&[\n");
        for (number, list) in lists.iter().enumerate() {
            let file = format!("{number}.lkt");
            fs::write(out.join(&file), read_lock(list)?.build_table())?;
            let name = list.file_stem().unwrap_or_default().to_string_lossy();
            source += &format!("    ({name:?}, include_bytes!({file:?})),\n");
        }
        Ok(fs::write(out.join("builtins.rs"), source + "]\n")?)
    }

    /// Reads one code a line, with `#` comments.
    fn read_lock(path: &Path) -> Result<Lock, Box<dyn Error>> {
        let name = path.display();
        let text = fs::read_to_string(path).map_err(|error| format!("{name}: {error}"))?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut lock = Lock::new(Code::from_index(0, 4)?);
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            let word = line.split('#').next().unwrap_or_default().trim();
            if !word.is_empty() {
                word.parse()
                    .and_then(|code| lock.add_deadend(code))
                    .map_err(|error| format!("{name}:{number}: bad deadend {word:?}: {error}"))?;
            }
        }
        Ok(lock)
    }
}
