//! What both commands need. None of it is part of the library's promises.

// Each module uses only those above it, except that `input::sets` reads long files through `pipeline`.
pub mod shared;

pub mod mutex;

pub mod memory;

pub mod threads;

pub mod console;

pub mod print;

pub mod input;

pub mod pipeline;

pub mod files;

pub mod allocator;

pub mod lock_args;

pub mod command;
