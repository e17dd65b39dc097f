use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "$input `,` $input attr-dict")]
struct Neg {
    #[operand]
    input: I32,
}

fn main() {}
