//! Arithmetic on integers. An integer has no sign of its own: the op says how it reads the bits.

/// Declares ops that give an integer for two of the same type.
macro_rules! integer_ops {
    ($($(#[doc = $doc:literal])* #[op($($args:tt)*)] pub struct $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[op(dialect = Arith, format = "$lhs `,` $rhs attr-dict `:` type($result)", $($args)*)]
        pub struct $name {
            #[operand]
            lhs: IntegerLike,
            #[operand(same_type = lhs)]
            rhs: IntegerLike,
            #[result(same_type = lhs)]
            result: IntegerLike,
        }
    )*};
}

/// As `integer_ops!`, for ops that wrap unless their flags rule that out.
macro_rules! wrapping_ops {
    ($($(#[doc = $doc:literal])* #[op($($args:tt)*)] pub struct $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[op(
            dialect = Arith,
            format = "$lhs `,` $rhs (`overflow` `` $overflow_flags^)? attr-dict `:` type($result)",
            $($args)*
        )]
        pub struct $name {
            #[operand]
            lhs: IntegerLike,
            #[operand(same_type = lhs)]
            rhs: IntegerLike,
            #[attr(name = "overflowFlags", default = IntegerOverflowFlags::NONE)]
            overflow_flags: IntegerOverflowFlags,
            #[result(same_type = lhs)]
            result: IntegerLike,
        }
    )*};
}

/// As `integer_ops!`, for ops that drop a remainder unless they are marked `exact`.
macro_rules! truncating_ops {
    ($($(#[doc = $doc:literal])* #[op($($args:tt)*)] pub struct $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[op(
            dialect = Arith,
            format = "$lhs `,` $rhs (`exact` $is_exact^)? attr-dict `:` type($result)",
            $($args)*
        )]
        pub struct $name {
            #[operand]
            lhs: IntegerLike,
            #[operand(same_type = lhs)]
            rhs: IntegerLike,
            /// Whether the result is poison if there is a remainder.
            #[attr(name = "isExact")]
            is_exact: Unit,
            #[result(same_type = lhs)]
            result: IntegerLike,
        }
    )*};
}

mod bitwise;
mod division;
mod extended;
mod extremum;
mod product;
mod shift;
mod sum;

pub use self::bitwise::*;
pub use self::division::*;
pub use self::extended::*;
pub use self::extremum::*;
pub use self::product::*;
pub use self::shift::*;
pub use self::sum::*;
