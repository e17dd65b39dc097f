use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Neg(AnyType);

fn main() {}
