use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "$input attr-dict `:` type($input)")]
struct Cast {
    #[operand]
    input: AnyType,
    #[result]
    result: AnyType,
}

fn main() {}
