//! Rows in, rows out: `lockquery --append`, and changed sets of deadends.
