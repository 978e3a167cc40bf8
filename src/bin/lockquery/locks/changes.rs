//! What `--add-deadends` and `--remove-deadends` do to a lock.

use anyhow::{Result, bail};
use locktable::cli::command::Refusal;
use locktable::cli::lock_args::Deadends;
use locktable::{Code, Lock};

use crate::args::Args;

pub struct Changes {
    added: Vec<Code>,
    removed: Vec<Code>,
}

impl Changes {
    pub fn read(args: &Args, start: Code) -> Result<Changes> {
        let read = |flag, lists: &[String]| {
            let mut codes = Vec::new();
            for text in lists {
                codes.extend(
                    args.lock.read_lock(Deadends::Argument { flag, text }, start)?.deadends(),
                );
            }
            codes.sort_unstable();
            anyhow::Ok(codes)
        };
        let added = read("--add-deadends", &args.add_deadends)?;
        let removed = read("--remove-deadends", &args.remove_deadends)?;
        if let Some(code) = added.iter().find(|code| removed.binary_search(code).is_ok()) {
            bail!(Refusal::Usage(format!(
                "{code} is in both --add-deadends and --remove-deadends"
            )));
        }
        Ok(Changes { added, removed })
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }

    pub fn apply(&self, mut lock: Lock) -> Result<Lock> {
        self.added.iter().try_for_each(|&code| lock.add_deadend(code))?;
        self.removed.iter().try_for_each(|&code| lock.remove_deadend(code))?;
        Ok(lock)
    }
}
