//! The two commands, run as a user runs them.

mod cases;
mod completions;
mod docs;
mod doubts;
#[cfg(target_os = "linux")]
mod exfat;
mod exports;
#[cfg(target_os = "linux")]
mod faults;
mod inputs;
#[cfg(target_os = "linux")]
mod limits;
mod looking;
#[cfg(target_os = "linux")]
mod lost_page;
mod messages;
mod named;
mod names;
mod own_sets;
mod queries;
mod readers;
#[allow(dead_code)]
#[path = "../support/reference.rs"]
mod reference;
#[cfg(target_os = "linux")]
mod rights;
mod rows;
mod sandbox;
#[cfg(target_os = "linux")]
mod services;
mod setting;
mod starts;
mod store;
mod threads;
mod two_files;
