use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D, format = "typed($out) attr-dict")]
struct A {
    #[result]
    out: I32,
}

fn main() {}
