use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, fromat = "$input attr-dict")]
struct Neg {
    #[operand]
    input: I32,
}

fn input(neg: Neg, ir: &Ir) -> Value {
    neg.input(ir)
}

fn main() {}
