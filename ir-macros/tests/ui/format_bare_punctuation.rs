use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "$input attr-dict : type($input)")]
struct Neg {
    #[operand]
    input: AnyType,
}

fn main() {}
