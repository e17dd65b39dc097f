//! Exact integers of any width and floats of every format, as attributes hold and folders compute them.

mod arithmetic;
mod decimal;
mod float;
mod format;
mod int;
mod literal;
mod round;

pub use float::Float;
pub use format::FloatFormat;
pub use int::Int;
pub use literal::{LiteralError, MAX_DECIMAL_DIGITS};
pub use round::Rounding;
