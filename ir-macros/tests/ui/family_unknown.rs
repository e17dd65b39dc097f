use ir_core::prelude::*;

#[dialect]
struct D;

#[op(family = Binary)]
struct A;

fn main() {}
