//! Sums and products that keep the bits which do not fit.

use ir_core::prelude::*;

use crate::{Arith, BoolLike, IntegerLike};

/// The wrapped sum of two unsigned integers, and whether it wrapped.
#[op(
    dialect = Arith,
    name = "addui_extended",
    format = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
    traits(Pure, Commutative, Elementwise),
)]
pub struct AddUIExtended {
    #[operand]
    lhs: IntegerLike,
    #[operand(same_type = lhs)]
    rhs: IntegerLike,
    #[result(same_type = lhs, print_as = "sum")]
    sum: IntegerLike,
    #[result(print_as = "overflow")]
    overflow: BoolLike,
}

/// Declares ops that give the two halves of a product.
macro_rules! product_ops {
    ($($(#[doc = $doc:literal])* #[op($($args:tt)*)] pub struct $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[op(
            dialect = Arith,
            format = "$lhs `,` $rhs attr-dict `:` type($lhs)",
            traits(Pure, Commutative, Elementwise),
            $($args)*
        )]
        pub struct $name {
            #[operand]
            lhs: IntegerLike,
            #[operand(same_type = lhs)]
            rhs: IntegerLike,
            #[result(same_type = lhs, print_as = "low")]
            low: IntegerLike,
            #[result(same_type = lhs, print_as = "high")]
            high: IntegerLike,
        }
    )*};
}

product_ops! {
    /// Both halves of the product of two signed integers.
    #[op(name = "mulsi_extended")]
    pub struct MulSIExtended;

    /// Both halves of the product of two unsigned integers.
    #[op(name = "mului_extended")]
    pub struct MulUIExtended;
}
