use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, verify = check)]
struct Nop;

fn check(_: Nop) -> bool {
    true
}

fn main() {}
