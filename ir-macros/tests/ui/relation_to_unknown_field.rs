use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Neg {
    #[operand]
    input: AnyType,
    #[result(same_type = inptu)]
    result: AnyType,
}

fn negate(rw: &mut Rewriter, value: Value) -> Neg {
    rw.create(Neg::build(value))
}

fn main() {}
