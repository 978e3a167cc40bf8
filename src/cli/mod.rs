//! What both commands need. None of it is part of the library's promises.

// Each module uses only those above it.
pub mod shared;

pub mod mutex;

pub mod console;

pub mod memory;

pub mod print;

pub mod input;

pub mod pipeline;

pub mod files;

pub mod lock_args;

pub mod command;
