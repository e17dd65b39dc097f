//! Integer ops with one result.

use ir_core::prelude::*;

use crate::{Arith, IntegerLike, IntegerOverflowFlags};

wrapping_ops! {
    /// The sum.
    #[op(name = "addi", traits(Pure, Commutative, Elementwise))]
    pub struct AddI;

    /// The difference.
    #[op(name = "subi", traits(Pure, Elementwise))]
    pub struct SubI;

    /// The product.
    #[op(name = "muli", traits(Pure, Commutative, Elementwise))]
    pub struct MulI;

    /// A left shift.
    #[op(name = "shli", traits(Pure, Elementwise))]
    pub struct ShLI;
}

truncating_ops! {
    /// The unsigned quotient.
    #[op(name = "divui", traits(NoMemoryEffect, Elementwise))]
    pub struct DivUI;

    /// The signed quotient.
    #[op(name = "divsi", traits(NoMemoryEffect, Elementwise))]
    pub struct DivSI;

    /// An unsigned right shift.
    #[op(name = "shrui", traits(Pure, Elementwise))]
    pub struct ShRUI;

    /// A signed right shift.
    #[op(name = "shrsi", traits(Pure, Elementwise))]
    pub struct ShRSI;
}

integer_ops! {
    /// The unsigned quotient, rounded up.
    #[op(name = "ceildivui", traits(NoMemoryEffect, Elementwise))]
    pub struct CeilDivUI;

    /// The signed quotient, rounded up.
    #[op(name = "ceildivsi", traits(NoMemoryEffect, Elementwise))]
    pub struct CeilDivSI;

    /// The signed quotient, rounded down.
    #[op(name = "floordivsi", traits(NoMemoryEffect, Elementwise))]
    pub struct FloorDivSI;

    /// The unsigned remainder.
    #[op(name = "remui", traits(NoMemoryEffect, Elementwise))]
    pub struct RemUI;

    /// The signed remainder.
    #[op(name = "remsi", traits(NoMemoryEffect, Elementwise))]
    pub struct RemSI;

    /// Bitwise and.
    #[op(name = "andi", traits(Pure, Commutative, Elementwise))]
    pub struct AndI;

    /// Bitwise or.
    #[op(name = "ori", traits(Pure, Commutative, Elementwise))]
    pub struct OrI;

    /// Bitwise exclusive or.
    #[op(name = "xori", traits(Pure, Commutative, Elementwise))]
    pub struct XOrI;

    /// The signed maximum.
    #[op(name = "maxsi", traits(Pure, Commutative, Elementwise))]
    pub struct MaxSI;

    /// The unsigned maximum.
    #[op(name = "maxui", traits(Pure, Commutative, Elementwise))]
    pub struct MaxUI;

    /// The signed minimum.
    #[op(name = "minsi", traits(Pure, Commutative, Elementwise))]
    pub struct MinSI;

    /// The unsigned minimum.
    #[op(name = "minui", traits(Pure, Commutative, Elementwise))]
    pub struct MinUI;
}
