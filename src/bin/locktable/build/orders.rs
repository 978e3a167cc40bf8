//! Reading the locks of a build of many tables.

use std::path::Path;
use std::{iter, mem};

use anyhow::{Result, bail, ensure};
use locktable::cli::input::{NamedSet, Place, Rules, Sets};
use locktable::cli::lock_args::Deadends;
use locktable::cli::shared::{Others, Rebuild, SetName};
use locktable::cli::{console, files};
use locktable::{Code, Lock};

use super::Args;

/// A lock to build a table for, among many.
pub struct Order {
    pub lock: Lock,
    pub name: Option<SetName>,
    pub place: Place,
    /// How much progress it stands for.
    pub steps: u64,
}

/// The locks, each read when it is asked for, and the progress that all of them stand for.
type Orders<'a> = (Box<dyn Iterator<Item = Result<Order>> + 'a>, Option<u64>);

/// For the `rebuild` of a whole folder, it fails unless some set vouches for the input.
pub fn read<'a>(args: &'a Args, start: Code, rebuild: Option<&Rebuild<'_>>) -> Result<Orders<'a>> {
    match &args.sets {
        Some(path) => of_sets(args, start, path, rebuild),
        None => Ok(of_lists(args, start)),
    }
}

fn of_lists(args: &Args, start: Code) -> Orders<'_> {
    let files = args.files.iter().map(|path| Deadends::File(path, args.start_column.as_deref()));
    let lists: Vec<_> =
        files.chain(Deadends::given(args.deadends.as_deref(), None, None)).collect();
    let total = lists.len() as u64;
    let orders = lists.into_iter().map(move |deadends| {
        let (name, shown) = match deadends {
            Deadends::File(path, _) => (
                SetName::of_file(path).filter(|_| !files::is_standard(path)),
                files::input_name(path),
            ),
            Deadends::Argument { flag, .. } => (None, flag.to_owned()),
        };
        Ok(Order {
            lock: args.lock.read_set(deadends, start)?,
            name,
            place: Place { name: shown, line: None },
            steps: 1,
        })
    });
    (Box::new(orders), Some(total))
}

fn of_sets<'a>(
    args: &'a Args,
    start: Code,
    path: &Path,
    rebuild: Option<&Rebuild<'_>>,
) -> Result<Orders<'a>> {
    let stream = files::open_text(path)?;
    let file_len = stream.file_len();
    let rules = args.lock.rules_of_sets(&args.set_column, args.start_column.as_deref(), start);
    let rules = Rules { matching: args.match_names.unwrap_or_default(), ..rules };
    let mut reader = Sets::new(stream, rules)?;
    // Progress goes by bytes, unless all the sets had to be read first.
    let total = match reader.consumed() {
        Some(_) => file_len,
        None => reader.size_hint().1.map(|count| count as u64),
    };
    let mut reached = 0;
    let mut sets = iter::from_fn(move || {
        let next = reader.next();
        reader.take_notes().iter().for_each(console::note);
        let now = reader.consumed().unwrap_or(reached + 1);
        let steps = now.saturating_sub(mem::replace(&mut reached, now));
        Some(next?.and_then(|named| {
            rules.expect_found(named.found, named.place.clone())?;
            Ok((named, steps))
        }))
    })
    .fuse();

    let first = match rebuild {
        Some(rebuild) => read_until_vouched_for(&mut sets, rebuild, path)?,
        // A file that gives no set leaves no folder behind.
        None => Vec::from_iter(sets.next().transpose()?),
    };
    if first.is_empty() && args.others == Some(Others::Delete) {
        bail!("{} has no set, so --others delete has deleted nothing", files::input_name(path));
    }
    let orders = first.into_iter().map(Ok).chain(sets).map(|next| {
        let (NamedSet { set, name, place, .. }, steps) = next?;
        Ok(Order { lock: set.lock(), name, place, steps })
    });
    Ok((Box::new(orders), total))
}

/// The `sets` up to the first that vouches for the file at `path`. No table may be written before that, or
/// its name would vouch for the same file the next time.
fn read_until_vouched_for(
    sets: impl Iterator<Item = Result<(NamedSet, u64)>>,
    rebuild: &Rebuild<'_>,
    path: &Path,
) -> Result<Vec<(NamedSet, u64)>> {
    let mut read = Vec::new();
    for next in sets {
        let (named, steps) = next?;
        let Some(name) = &named.name else {
            // It ends the build with an error of its own.
            return Ok(vec![(named, steps)]);
        };
        let vouches = rebuild.is_vouched_for_by(name);
        read.push((named, steps));
        if vouches {
            return Ok(read);
        }
    }
    ensure!(
        read.is_empty(),
        "{} names none of the folder's tables, as after a failed or empty export, so nothing was changed; if it is right, build it once with --others keep, or remove the old tables yourself",
        files::input_name(path)
    );
    Ok(read)
}
