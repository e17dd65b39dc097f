//! The integration tests of `ir-core`.

mod numbers;
