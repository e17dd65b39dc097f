use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D)]
struct A;

impl LoopLike for A {}

fn main() {}
