use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "(`by` $step)? attr-dict")]
struct Advance {
    #[operand]
    step: Option<Index>,
}

fn main() {}
