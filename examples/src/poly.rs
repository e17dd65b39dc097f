//! Polynomials with integer coefficients: a type, an attribute, five ops with their meaning, a folder
//! and an interface.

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

/// A polynomial at run time: as many coefficients as its type has room for.
#[derive(Clone, Debug, PartialEq)]
pub struct Polynomial(pub Vec<i64>);

impl Object for Polynomial {
    fn to_attr(&self, _: Type) -> Option<Attr> {
        Some(Coefficients::new(&self.0).into())
    }
}

/// A polynomial that is known.
#[op(dialect = Poly, format = "$value attr-dict", traits(ConstantLike), evaluate = |value| {
    Polynomial(if value.values().is_empty() { vec![0] } else { value.values().to_vec() })
})]
pub struct Constant {
    #[attr]
    value: Coefficients,
    #[result(ty = u32::try_from(value.values().len().max(1) - 1).ok().map(PolyType::new))]
    result: PolyType,
}

/// The sum of two polynomials of one type.
#[op(dialect = Poly, traits(Pure, Commutative), evaluate = add, fold = add_zero)]
pub struct Add {
    #[operand]
    lhs: PolyType,
    #[operand(same_type = lhs)]
    rhs: PolyType,
    #[result(same_type = lhs)]
    sum: PolyType,
}

fn add(lhs: Polynomial, rhs: Polynomial) -> Polynomial {
    Polynomial(lhs.0.iter().zip(rhs.0).map(|(a, b)| a.wrapping_add(b)).collect())
}

fn add_zero(add: Add, ir: &mut Ir) -> Option<Value> {
    let rhs = add.rhs(ir).constant_of::<Coefficients>(ir)?;
    rhs.values().iter().all(|&coefficient| coefficient == 0).then(|| add.lhs(ir))
}

/// The product of two polynomials.
#[op(dialect = Poly, traits(Pure), evaluate = multiply)]
pub struct Mul {
    #[operand]
    lhs: PolyType,
    #[operand]
    rhs: PolyType,
    #[result(ty = lhs.degree().checked_add(rhs.degree()).map(PolyType::new))]
    product: PolyType,
}

fn multiply(lhs: Polynomial, rhs: Polynomial) -> Polynomial {
    let mut product = vec![0i64; lhs.0.len() + rhs.0.len() - 1];
    for (i, a) in lhs.0.iter().enumerate() {
        for (j, b) in rhs.0.iter().enumerate() {
            product[i + j] = product[i + j].wrapping_add(a.wrapping_mul(*b));
        }
    }
    Polynomial(product)
}

/// The value of a polynomial at a point. The arithmetic wraps.
#[op(
    dialect = Poly,
    format = "$poly `at` $point attr-dict `:` type($poly)",
    traits(Pure),
    evaluate = |poly: Polynomial, point: i64| {
        poly.0.iter().rfold(0i64, |sum, &next| sum.wrapping_mul(point).wrapping_add(next))
    },
)]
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

#[model]
impl Execute for Scope {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        machine.run(self.body(machine.ir()), Vec::new()).map(drop)
    }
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
