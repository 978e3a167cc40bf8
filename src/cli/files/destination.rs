//! What `-o` names: standard output, a stream, or a file to replace.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::{is_input, is_standard};
use crate::cli::shared::Outlet;

/// Where a table, an export or a map goes.
pub struct Destination<'a> {
    path: &'a Path,
    outlet: Outlet,
}

impl<'a> Destination<'a> {
    /// Touches nothing yet, but refuses a path that is the run's `input`.
    pub fn new(path: &'a Path, input: Option<&Path>) -> Result<Destination<'a>> {
        if is_standard(path) {
            return Ok(Destination { path, outlet: Outlet::Stdout });
        }
        if input.is_some_and(|input| is_input(path, input)) {
            bail!("{} is also the input; choose another name for -o", path.display());
        }
        let outlet = Outlet::at(path).with_context(|| format!("can't write {}", path.display()))?;
        Ok(Destination { path, outlet })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.outlet, Outlet::Stdout) && io::stdout().is_terminal()
    }

    /// `content` may be called a second time, to start afresh.
    pub fn write(&self, content: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.outlet.write(content).with_context(|| match self.outlet {
            Outlet::Stdout => "can't write to standard output".to_owned(),
            _ => format!("can't write {}", self.path.display()),
        })
    }
}
