use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Repeat {
    #[attr]
    count: i64,
}

fn repeat(rw: &mut Rewriter) {
    rw.create(Repeat::build("twice"));
}

fn main() {}
