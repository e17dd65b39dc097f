use ir_core::prelude::*;

#[dialect]
struct D;

#[family(dialect = D)]
struct F {
    #[operand(same_type = rsh)]
    lhs: I32,
    #[operand]
    rhs: I32,
}

#[op(family = F)]
struct A;

#[op(family = F)]
struct B;

fn main() {}
