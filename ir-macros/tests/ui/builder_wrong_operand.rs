use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Neg {
    #[operand]
    input: I32,
}

fn negate(rw: &mut Rewriter) {
    rw.create(Neg::build(1));
}

fn main() {}
