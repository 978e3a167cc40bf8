//! The two breadth-first searches: every code at once, and one target from both ends.

mod agenda;
pub(crate) mod all_codes;
pub(crate) mod both_ends;
mod grid;
mod row;
