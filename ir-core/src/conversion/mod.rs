//! Dialect conversion: rewrites the ops that a target does not allow, and their types with them.
//!
//! Patterns change the IR at once, and nothing is rolled back. Wherever a converted value meets an
//! unconverted one, an `unrealized_conversion_cast` keeps the types right. At the end, casts that undo
//! each other go, and the type converter's materializations replace the rest.

mod converter;
mod driver;
mod glue;
mod lowering;
mod pattern;
pub mod structural;
mod target;
mod types;

pub use self::converter::{Bound, Converter, FieldValues, Unconverted};
pub use self::driver::Conversion;
pub use self::lowering::{IR_CORE_LOWERINGS, LowerType, Lowering};
pub use self::pattern::{ConversionPattern, IntoConversionPattern};
pub use self::target::ConversionTarget;
pub use self::types::TypeConverter;
