//! The output: Rust's names, comments and files, and the folder that holds them.

pub(crate) mod docs;
pub(crate) mod folder;
pub(crate) mod names;
mod source;

pub(crate) use self::source::{Declaration, ROOT, Sources, Todo, named};
