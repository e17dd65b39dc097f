use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Nop;

#[deny(unused_must_use)]
fn nop() {
    Nop::build();
}

fn main() {}
