//! Tests that call the macros as a library.

mod random_formats;
mod snapshots;
