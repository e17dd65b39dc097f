use ir_core::prelude::*;

#[dialect]
struct D;

#[derive(Clone, Copy)]
enum Mode {
    Up,
}

#[op(dialect = D, format = "$mode attr-dict")]
struct A {
    #[attr]
    mode: Mode,
}

fn main() {}
