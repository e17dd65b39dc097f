use ir_core::prelude::*;

#[dialect]
struct Demo;

#[attribute(dialect = Demo, integer = I32)]
enum Rounding {
    Up,
    Down,
}

fn main() {}
