//! Polynomials with integer coefficients: a type, an attribute, five ops, a folder and an interface.

use ir_core::prelude::*;

/// Polynomials of one variable.
#[dialect]
pub struct Poly;

/// A polynomial of at most this degree: `!poly.poly<2>`.
#[ty(dialect = Poly)]
pub struct PolyType {
    degree: u32,
}

/// Coefficients, from the constant term up: `#poly.coefficients<1, 0, 3>` is 1 + 3x².
#[attribute(dialect = Poly)]
pub struct Coefficients {
    values: Vec<i64>,
}

/// A polynomial that is known.
#[op(dialect = Poly, format = "$value attr-dict", traits(ConstantLike))]
pub struct Constant {
    #[attr]
    value: Coefficients,
    #[result(ty = u32::try_from(value.values().len().max(1) - 1).ok().map(PolyType::new))]
    result: PolyType,
}

/// The sum of two polynomials of one type.
#[op(dialect = Poly, traits(Pure, Commutative), fold = add_zero)]
pub struct Add {
    #[operand]
    lhs: PolyType,
    #[operand(same_type = lhs)]
    rhs: PolyType,
    #[result(same_type = lhs)]
    sum: PolyType,
}

fn add_zero(add: Add, ir: &mut Ir) -> Option<Value> {
    let rhs = add.rhs(ir).constant_of::<Coefficients>(ir)?;
    rhs.values().iter().all(|&coefficient| coefficient == 0).then(|| add.lhs(ir))
}

/// The product of two polynomials.
#[op(dialect = Poly, traits(Pure))]
pub struct Mul {
    #[operand]
    lhs: PolyType,
    #[operand]
    rhs: PolyType,
    #[result(ty = lhs.degree().checked_add(rhs.degree()).map(PolyType::new))]
    product: PolyType,
}

/// The value of a polynomial at a point. The arithmetic wraps.
#[op(dialect = Poly, format = "$poly `at` $point attr-dict `:` type($poly)", traits(Pure))]
pub struct Eval {
    #[operand]
    poly: PolyType,
    #[operand]
    point: I64,
    #[result]
    value: I64,
}

/// Runs the ops in it, whose values are not seen outside.
#[op(dialect = Poly, traits(RecursiveMemoryEffects))]
pub struct Scope {
    #[region(single_block, no_terminator, no_arguments)]
    body: Region,
}

/// What an op costs to run.
#[interface]
pub trait Cost {
    /// The number of multiplications.
    fn cost(&self, _ir: &Ir) -> u64 {
        0
    }
}

#[model]
impl Cost for Add {}

#[model]
impl Cost for Mul {
    fn cost(&self, ir: &Ir) -> u64 {
        let length = |poly: PolyType| u64::from(poly.degree()) + 1;
        length(self.lhs_type(ir)).saturating_mul(length(self.rhs_type(ir)))
    }
}
