//! Links the standard dialects: a crate that nothing names is left out by the linker.

