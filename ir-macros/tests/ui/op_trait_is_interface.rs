use ir_core::prelude::*;

#[dialect]
struct D;

#[op(dialect = D, traits(Pure, CallLike))]
struct A;

fn main() {}
