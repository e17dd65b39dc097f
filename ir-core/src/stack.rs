//! Recursion over nesting that the input controls.

/// How deep regions, types, attributes, locations and affine expressions may each nest in text.
pub const MAX_DEPTH: usize = 1024;

/// Runs one level of a recursion, on a new stack segment if the current one is nearly full.
#[inline]
pub fn grow<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
