//! The integration tests of `ir-core`.

mod context;
mod ir;
mod language;
mod layers;
mod numbers;
mod properties;
mod random;
mod rewriting;
