use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "$lhs `,` $rsh attr-dict")]
struct Add {
    #[operand]
    lhs: I32,
    #[operand]
    rhs: I32,
}

fn main() {}
