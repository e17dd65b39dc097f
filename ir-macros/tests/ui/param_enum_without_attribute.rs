use ir_core::prelude::*;

#[dialect]
struct D;

#[derive(Clone, Copy)]
enum Mode {
    Up,
}

#[ty(dialect = D)]
struct A {
    mode: Mode,
}

fn main() {}
