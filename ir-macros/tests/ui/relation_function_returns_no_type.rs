use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Widen {
    #[operand]
    input: AnyInteger,
    #[result(ty = wider(input))]
    result: AnyInteger,
}

fn wider(input: IntegerType) -> u32 {
    input.width() * 2
}

fn main() {}
