use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "(`by` $step^)? attr-dict")]
struct Advance {
    #[operand]
    step: Index,
}

fn main() {}
