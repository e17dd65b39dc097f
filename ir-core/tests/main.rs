//! The integration tests of `ir-core`.

mod language;
mod numbers;
mod properties;
mod random;
mod rewriting;
