//! Dialects and tools written as a user would write them.
