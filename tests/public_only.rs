//! The commands are the library's first customer. Their shared code is compiled here, outside the
//! crate, where it fails to build if it uses anything that is not public.

#[allow(dead_code, unused_imports)]
#[path = "../src/cli/mod.rs"]
mod cli;

use locktable::*;
