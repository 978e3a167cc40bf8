//! Tables by name: `build --dir`, and `info` and `verify` on many tables.
