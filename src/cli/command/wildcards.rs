//! `*.txt` on Windows, whose shells leave wildcards to the program.
//!
//! Only `*` and `?` count, which no file's name can hold there, and only in arguments that are
//! paths. The crate `wild` would also take `door[1].txt` for `door1.txt`, and `--column why?` for
//! a file `whys`. `glob` ignores letter case only in ASCII, and takes `**` for any number of folders.

use std::env;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use clap::error::ErrorKind;
use clap::{ArgMatches, Command};
use glob::MatchOptions;

/// The arguments of this run of `command`, with each pattern replaced by the paths that it matches.
pub fn expanded_arguments(command: Command) -> Result<Vec<OsString>, clap::Error> {
    let mut patterns = paths_in(&command.try_get_matches()?);
    patterns.retain(|path| has_wildcard(path));

    let mut arguments = Vec::new();
    for argument in env::args_os() {
        match patterns.iter().find(|pattern| pattern.as_os_str() == argument) {
            Some(pattern) => arguments.extend(expand(pattern)?),
            None => arguments.push(argument),
        }
    }
    Ok(arguments)
}

fn paths_in(matches: &ArgMatches) -> Vec<PathBuf> {
    let own = matches.ids().filter_map(|id| matches.try_get_many(id.as_str()).ok()?);
    let nested = matches.subcommand().into_iter().flat_map(|(_, matches)| paths_in(matches));
    own.flatten().cloned().chain(nested).collect()
}

/// The `?` of a prefix such as `\\?\C:` is none.
fn has_wildcard(path: &Path) -> bool {
    path.components().any(|part| {
        matches!(part, Component::Normal(name) if name.to_string_lossy().contains(['*', '?']))
    })
}

/// The matches, sorted by name.
fn expand(pattern: &Path) -> Result<Vec<OsString>, clap::Error> {
    let refuse = |cause: &str| {
        clap::Error::raw(ErrorKind::InvalidValue, format!("{}: {cause}", pattern.display()))
    };
    let with_plain_brackets = pattern.to_string_lossy().replace('[', "[[]");
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    let found =
        glob::glob_with(&with_plain_brackets, options).map_err(|error| refuse(error.msg))?;
    let mut paths: Vec<PathBuf> =
        found.collect::<Result<_, _>>().map_err(|error| refuse(&error.to_string()))?;
    // As in a Unix shell, no wildcard matches the dot of a hidden file or folder. The option of `glob`
    // for this panics on a name that is not Unicode.
    paths.retain(|path| hidden_names(path) <= hidden_names(pattern));
    if paths.is_empty() {
        return Err(refuse("no file matches"));
    }
    Ok(paths.into_iter().map(PathBuf::into_os_string).collect())
}

/// How many of the names in a path begin with a dot.
fn hidden_names(path: &Path) -> usize {
    let is_hidden = |part: &Component<'_>| matches!(part, Component::Normal(name) if name.as_encoded_bytes().starts_with(b"."));
    path.components().filter(is_hidden).count()
}
