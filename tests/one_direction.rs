//! The files of `lockquery` use each other in one direction, so that each can be read on its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = "src/bin/lockquery";

/// Each uses only those after it.
const LAYERS: [&[&str]; 6] =
    [&["main"], &["targets", "own_sets", "cases"], &["locks"], &["output"], &["write"], &["args"]];

/// The source of each file of a folder, by its name without `.rs`. A folder in it counts as one file.
fn sources(folder: &Path) -> BTreeMap<String, String> {
    let source = |path: &PathBuf| match path.is_dir() {
        true => sources(path).into_values().collect(),
        false => fs::read_to_string(path).unwrap(),
    };
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), source(&path)))
        .collect()
}

/// The word after each `prefix`, in the code above the unit tests. It is empty before a brace.
fn words_after<'a>(prefix: &str, source: &'a str) -> BTreeSet<&'a str> {
    let word =
        |rest: &'a str| rest.split(|mark: char| !mark.is_alphanumeric() && mark != '_').next();
    let code = source.split("#[cfg(test)]").next().unwrap();
    code.split(prefix).skip(1).filter_map(word).collect()
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let depth = |module: &str| {
        let found = LAYERS.iter().position(|layer| layer.contains(&module));
        found.unwrap_or_else(|| panic!("{module:?} is in no layer"))
    };
    let mut uses = 0;
    for (module, source) in sources(Path::new(ROOT)) {
        for used in words_after("crate::", &source) {
            assert!(depth(used) > depth(&module), "{module} uses {used}");
            uses += 1;
        }
    }
    assert!(uses > 10, "only {uses} uses were seen");
}

#[test]
fn the_files_of_a_folder_use_each_other_in_no_circle() {
    let paths = fs::read_dir(ROOT).unwrap().map(|entry| entry.unwrap().path());
    for folder in paths.filter(|path| path.is_dir()) {
        let files = sources(&folder);
        let mut placed = BTreeSet::new();
        // A file has its place once all that it uses has. `mod.rs` uses every other, so none may use it.
        while let Some((name, _)) = files.iter().find(|(name, source)| {
            let is_ready = words_after("super::", source).is_subset(&placed);
            is_ready && !placed.contains(name.as_str())
        }) {
            placed.insert(name);
        }
        let unplaced: Vec<_> =
            files.keys().filter(|name| !placed.contains(name.as_str())).collect();
        assert!(unplaced.is_empty(), "in {}, these use a circle: {unplaced:?}", folder.display());
    }
}
