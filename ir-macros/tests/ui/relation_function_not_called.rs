use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Widen {
    #[operand]
    input: AnyType,
    #[result(ty = wider)]
    result: AnyType,
}

fn main() {}
