use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Release {
    #[operand(free)]
    buffer: MemRef,
    #[result(view_of = buffer)]
    view: MemRef,
}

fn main() {}
